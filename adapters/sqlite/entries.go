package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/compact"
)

const (
	changeColumns = "c.action, c.at, c.node, c.version, c.earlier_state, c.after_state, c.delta"
	deltaHeader   = "substr(c.delta, 1, instr(c.delta, char(10)))"
)

// placeColumns stand in for changeColumns where compact.Row.Places will do.
var placeColumns = fmt.Sprintf("c.action, c.at, c.node, c.version, substr(c.earlier_state, 1, %[1]d), substr(c.after_state, 1, %[1]d), %s", compact.PlaceChars, deltaHeader)

// statesOf reads a row that starts with changeColumns.
func statesOf(r row) compact.Row {
	return compact.Row{Node: r.id(2), Version: r.int64(3), Before: r.text(4), After: r.text(5), Delta: r.text(6)}
}

// changeOf reads such a row, but for its states.
func changeOf(r row) book.Change {
	return book.Change{Action: book.Action(r.text(0)), At: r.time(1), Node: r.id(2)}
}

// decodeStates completes a change with expanded states.
func (c *conn) decodeStates(change *book.Change, states compact.Row) error {
	var before, after error
	if change.Node == book.Root {
		change.SettingsBefore, before = decodeJSON[book.Settings](c, states.Before)
		change.SettingsAfter, after = decodeJSON[book.Settings](c, states.After)
	} else {
		change.Before, before = decodeJSON[book.Node](c, states.Before)
		change.After, after = decodeJSON[book.Node](c, states.After)
	}
	return cmp.Or(before, after)
}

// putChange appends an entry to a book's history.
func (c *conn) putChange(ctx context.Context, key, version int64, change book.Change) error {
	before, after, err := encodeStates(change.Before, change.After)
	if change.Node == book.Root {
		before, after, err = encodeStates(change.SettingsBefore, change.SettingsAfter)
	}
	if err != nil {
		return err
	}
	states := compact.Row{Node: change.Node, Version: version, Before: before, After: after}
	var previous compact.Row
	if states.NeedsPrevious() {
		if previous, err = c.latestEntry(ctx, key, change.Node); err != nil {
			return err
		}
	}
	states = states.Compact(previous)
	return c.exec(ctx, "INSERT INTO changes (book, version, at, action, node, after_state, earlier_state, delta) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		key, version, change.At, string(change.Action), orNull(change.Node), textOrNull(states.After), textOrNull(states.Before), textOrNull(states.Delta))
}

func encodeStates[T any](before, after *T) (beforeJSON, afterJSON string, err error) {
	beforeJSON, beforeErr := encodeJSON(before)
	afterJSON, afterErr := encodeJSON(after)
	return beforeJSON, afterJSON, cmp.Or(beforeErr, afterErr)
}

func (c *conn) latestEntry(ctx context.Context, key int64, node book.ID) (compact.Row, error) {
	r, err := c.one(ctx, "SELECT c.version, "+deltaHeader+" FROM changes c INDEXED BY changes_by_node WHERE book = ? AND node = ? ORDER BY version DESC LIMIT 1", key, node)
	if r == nil {
		return compact.Row{}, err
	}
	return compact.Row{Version: r.int64(0), Delta: r.text(1)}, err
}

// spansOf returns the loader of a book's entries.
func (c *conn) spansOf(ctx context.Context, slug string) compact.Loader {
	return func(spans []compact.Span, each func(compact.Row) error) error {
		for _, span := range spans {
			err := c.query(ctx, func(r row) error {
				return each(compact.Row{Node: span.Node, Version: r.int64(0), After: r.text(1), Delta: r.text(2)})
			}, `SELECT version, after_state, delta FROM changes INDEXED BY changes_by_node
				WHERE book = (SELECT book FROM books WHERE slug = ?) AND node = ? AND version BETWEEN ? AND ? ORDER BY version, seq`,
				slug, span.Node, span.From, span.To)
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// explainBroken words an error of package compact.
func (c *conn) explainBroken(err error) error {
	if errors.Is(err, compact.ErrBroken) {
		return errDamaged(c.path, err)
	}
	return err
}
