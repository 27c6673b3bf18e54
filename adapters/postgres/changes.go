package postgres

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	changeColumns = "at, ordinal, node, action, before, after, settings_before, settings_after"
	changesTarget = "outline_changes (book, version, " + changeColumns + ")"
)

// changeRow is a row of outline_changes, where "" is NULL. A small commit sends it as JSON.
type changeRow struct {
	At             book.Time   `json:"at"`
	Ordinal        int         `json:"ordinal"`
	Node           string      `json:"node,omitempty"`
	Action         book.Action `json:"action"`
	Before         string      `json:"before,omitempty"`
	After          string      `json:"after,omitempty"`
	SettingsBefore string      `json:"settings_before,omitempty"`
	SettingsAfter  string      `json:"settings_after,omitempty"`
}

func changeRowOf(ordinal int, c book.Change) (changeRow, error) {
	r := changeRow{At: c.At, Ordinal: ordinal, Node: uuid{c.Node}.optional(), Action: c.Action}
	var errs [4]error
	r.Before, errs[0] = encode(c.Before)
	r.After, errs[1] = encode(c.After)
	r.SettingsBefore, errs[2] = encode(c.SettingsBefore)
	r.SettingsAfter, errs[3] = encode(c.SettingsAfter)
	return r, cmp.Or(errs[:]...)
}

func (r *changeRow) change() (book.Change, error) {
	c := book.Change{Action: r.Action, At: r.At}
	var errs [5]error
	c.Before, errs[0] = decode[book.Node](r.Before)
	c.After, errs[1] = decode[book.Node](r.After)
	c.SettingsBefore, errs[2] = decode[book.Settings](r.SettingsBefore)
	c.SettingsAfter, errs[3] = decode[book.Settings](r.SettingsAfter)
	if r.Node != "" {
		errs[4] = c.Node.UnmarshalText([]byte(r.Node))
	}
	return c, cmp.Or(errs[:]...)
}

func copyChanges(ctx context.Context, w *pool.Copier, bookID int64, c service.Commit) error {
	for ordinal, change := range c.Changes {
		r, err := changeRowOf(ordinal, change)
		if err != nil {
			return err
		}
		w.Int(bookID).Int(c.Version.Number).Int(int64(r.At)).Int(int64(ordinal)).OptionalText(r.Node).Text(string(r.Action)).
			OptionalText(r.Before).OptionalText(r.After).OptionalText(r.SettingsBefore).OptionalText(r.SettingsAfter)
		if err := w.EndRow(ctx); err != nil {
			return err
		}
	}
	return nil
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
	return value, decodeInto([]byte(text), value)
}

func decodeInto(text []byte, value any) error {
	if err := json.Unmarshal(text, value); err != nil {
		return fault.Unavailable.Errorf("a row in PostgreSQL is damaged; restore the database from a backup: %w", err)
	}
	return nil
}
