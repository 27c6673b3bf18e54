package sqlite

import (
	"cmp"
	"context"
	"math"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	commitColumns = "k.version, k.commit_id, k.at, k.tool, k.author"
	changeColumns = "c.action, c.at, c.node, c.before_state, c.after_state"
)

func commitOf(r row) service.Commit {
	return service.Commit{Version: book.Version{Number: r.int64(0), Commit: r.id(1)}, At: r.time(2), Tool: r.text(3), Author: r.text(4)}
}

// changeOf reads a row that starts with changeColumns.
func (c *conn) changeOf(r row) (book.Change, error) {
	change := book.Change{Action: book.Action(r.text(0)), At: r.time(1), Node: r.id(2)}
	var before, after error
	if change.Node == book.Root {
		change.SettingsBefore, before = decodeJSON[book.Settings](c, r.text(3))
		change.SettingsAfter, after = decodeJSON[book.Settings](c, r.text(4))
	} else {
		change.Before, before = decodeJSON[book.Node](c, r.text(3))
		change.After, after = decodeJSON[book.Node](c, r.text(4))
	}
	return change, cmp.Or(before, after)
}

// CommitAt implements service.Log.
func (s *Store) CommitAt(ctx context.Context, slug string, number int64) (commit service.Commit, err error) {
	err = s.glance(ctx, func(c *conn) error {
		commit, err = c.commitAt(ctx, slug, number)
		return err
	})
	return commit, err
}

func (c *conn) commitAt(ctx context.Context, slug string, number int64) (service.Commit, error) {
	r, err := c.one(ctx, "SELECT "+commitColumns+" FROM books b LEFT JOIN commits k ON k.book = b.book AND k.version = ? WHERE b.slug = ?", number, slug)
	switch {
	case err != nil:
		return service.Commit{}, err
	case r == nil:
		return service.Commit{}, errNoBook(slug)
	case r[0] == nil:
		return service.Commit{}, fault.NotFound.Errorf("book '%s' has no version %d", slug, number)
	}
	return commitOf(r), nil
}

// History implements service.Log.
func (s *Store) History(ctx context.Context, slug string, q service.HistoryQuery) (page service.HistoryPage, err error) {
	err = s.read(ctx, func(c *conn) error {
		page, err = c.history(ctx, slug, q)
		return err
	})
	return page, err
}

// history needs a transaction.
func (c *conn) history(ctx context.Context, slug string, q service.HistoryQuery) (service.HistoryPage, error) {
	b, err := c.book(ctx, slug)
	if err != nil {
		return service.HistoryPage{}, err
	}
	matches, args := matching(b.key, q)
	page := service.HistoryPage{Total: b.entries}
	if q.Node != book.Root || q.Since != 0 || q.Until != 0 || q.FromVersion != 0 || q.ToVersion != 0 {
		r, err := c.one(ctx, "SELECT count(*) FROM "+matches, args...)
		if err != nil {
			return service.HistoryPage{}, err
		}
		page.Total = r.int(0)
	}

	order := "version, seq"
	if q.NewestFirst {
		order = "version DESC, at DESC, seq"
	}
	if q.Limit <= 0 {
		q.Limit = -1
	}
	// The page is chosen in the index alone, so no state is read to be sorted or
	// skipped, and CROSS JOIN keeps its order. A bare parameter as the limit would
	// have SQLite plan each call anew.
	err = c.query(ctx, func(r row) error {
		change, err := c.changeOf(r)
		page.Entries = append(page.Entries, service.Entry{Change: change, Version: r.int64(5), Tool: r.text(6), Author: r.text(7)})
		return err
	}, `SELECT `+changeColumns+`, k.version, k.tool, k.author
		FROM (SELECT seq FROM `+matches+` ORDER BY `+order+` LIMIT ? + 0 OFFSET ? + 0) page
		CROSS JOIN changes c ON c.seq = page.seq
		CROSS JOIN commits k ON k.book = c.book AND k.version = c.version`,
		append(args, q.Limit, q.Offset)...)
	return page, err
}

// matching returns the table and conditions that select a query's changes.
func matching(key int64, q service.HistoryQuery) (string, []any) {
	const bounds = "book = ? AND version BETWEEN ? AND ? AND at BETWEEN ? AND ?"
	args := []any{
		key, cmp.Or(q.FromVersion, math.MinInt64), cmp.Or(q.ToVersion, math.MaxInt64),
		cmp.Or(q.Since, math.MinInt64), cmp.Or(q.Until, math.MaxInt64),
	}
	if q.Node == book.Root {
		return "changes INDEXED BY changes_by_version WHERE " + bounds, args
	}
	return "changes INDEXED BY changes_by_node WHERE " + bounds + " AND node = ?", append(args, q.Node)
}
