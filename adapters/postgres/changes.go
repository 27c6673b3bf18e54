package postgres

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/compact"
)

// changeRow holds its states as JSON.
type changeRow struct {
	bun.BaseModel `bun:"table:outline_changes"`

	Book, Version                 int64
	At                            book.Time
	Ordinal                       int
	Node                          uuid `bun:"type:uuid,nullzero"`
	Action                        book.Action
	Before, After, Delta          string `bun:",nullzero"`
	SettingsBefore, SettingsAfter string `bun:",nullzero"`
}

func changeRowOf(bookID, version int64, ordinal int, c book.Change) (changeRow, error) {
	r := changeRow{Book: bookID, Version: version, At: c.At, Ordinal: ordinal, Node: uuid{c.Node}, Action: c.Action}
	var errs [4]error
	r.Before, errs[0] = encode(c.Before)
	r.After, errs[1] = encode(c.After)
	r.SettingsBefore, errs[2] = encode(c.SettingsBefore)
	r.SettingsAfter, errs[3] = encode(c.SettingsAfter)
	return r, cmp.Or(errs[:]...)
}

func (r *changeRow) states() compact.Row {
	return compact.Row{Node: r.Node.ID, Version: r.Version, Before: r.Before, After: r.After, Delta: r.Delta}
}

func (r *changeRow) setStates(states compact.Row) {
	r.Before, r.After, r.Delta = states.Before, states.After, states.Delta
}

// change decodes a row whose states are expanded.
func (r *changeRow) change() (book.Change, error) {
	c := book.Change{Action: r.Action, At: r.At, Node: r.Node.ID}
	var errs [4]error
	c.Before, errs[0] = decode[book.Node](r.Before)
	c.After, errs[1] = decode[book.Node](r.After)
	c.SettingsBefore, errs[2] = decode[book.Settings](r.SettingsBefore)
	c.SettingsAfter, errs[3] = decode[book.Settings](r.SettingsAfter)
	return c, cmp.Or(errs[:]...)
}

// encode returns a value as JSON, or "" for nil.
func encode[T any](value *T) (string, error) {
	if value == nil {
		return "", nil
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "", fmt.Errorf("encode a row: %w", err)
	}
	return strings.TrimSuffix(text.String(), "\n"), nil
}

// decode is the inverse of encode.
func decode[T any](text string) (*T, error) {
	if text == "" {
		return nil, nil
	}
	value := new(T)
	return value, decodeInto(text, value)
}

func decodeInto(text string, value any) error {
	if err := json.Unmarshal([]byte(text), value); err != nil {
		return errDamaged(err)
	}
	return nil
}
