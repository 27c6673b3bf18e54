package sqlite

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/compact"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const commitColumns = "k.version, k.id, k.at, k.tool, k.author"

func commitOf(r row) service.Commit {
	return service.Commit{Version: book.Version{Number: r.int64(0), Commit: r.id(1)}, At: r.time(2), Tool: r.text(3), Author: r.text(4)}
}

// CommitAt implements service.Log.
func (s *Store) CommitAt(ctx context.Context, slug string, number int64) (service.Commit, error) {
	return s.latest().commitAt(ctx, slug, number)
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
	columns := changeColumns
	if q.PlacesOnly {
		columns = placeColumns
	}
	// The page is chosen in the index alone, so no state is read to be sorted or
	// skipped, and CROSS JOIN keeps its order. A bare parameter as the limit would
	// have SQLite plan each call anew.
	states := compact.Page{Query: q}
	err = c.query(ctx, func(r row) error {
		page.Entries = append(page.Entries, service.Entry{Change: changeOf(r), Version: r.int64(3), Tool: r.text(7), Author: r.text(8)})
		if err := states.Add(statesOf(r)); err != nil || !states.Full() {
			return err
		}
		return errEnough
	}, `SELECT `+columns+`, k.tool, k.author
		FROM (SELECT seq FROM `+matches+` ORDER BY `+order+` LIMIT ? + 0 OFFSET ? + 0) page
		CROSS JOIN changes c ON c.seq = page.seq
		CROSS JOIN commits k ON k.book = c.book AND k.version = c.version`,
		append(args, q.Limit, q.Offset)...)
	if errors.Is(err, compact.ErrCut) {
		q.PlacesOnly = false
		return c.history(ctx, slug, q)
	}
	if err == nil {
		err = compact.Expand(states.Rows, c.spansOf(ctx, slug))
	}
	for i := 0; err == nil && i < len(page.Entries); i++ {
		err = c.decodeStates(&page.Entries[i].Change, states.Rows[i])
		states.Rows[i] = compact.Row{} // a long history need not be held twice
	}
	return page, c.explainBroken(err)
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
