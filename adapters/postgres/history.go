package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/database"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/compact"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// CommitAt implements service.Log.
func (s *Store) CommitAt(ctx context.Context, slug string, number int64) (service.Commit, error) {
	return read(s, func(db bun.IDB) (service.Commit, error) { return logOn{db, s.schema}.CommitAt(ctx, slug, number) })
}

func (l logOn) CommitAt(ctx context.Context, slug string, number int64) (service.Commit, error) {
	var row commitRow
	err := l.db.NewSelect().Model(&row).Where("book = (SELECT id FROM outline_books WHERE slug = ?) AND version = ?", slug, number).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.NotFound.Errorf("book '%s' has no version %d", slug, number)
	}
	return row.commit(), err
}

// selectHistory gives the total with each entry of the page, or once if there is
// none. It takes the entry's columns, the count, the slug, the page and its order.
const selectHistory = `
SELECT b.total, ?, made.tool, made.author
FROM (SELECT id, ? AS total FROM outline_books b WHERE slug = ? OFFSET 0) b
LEFT JOIN LATERAL (?) c ON true
LEFT JOIN LATERAL (SELECT tool, author FROM outline_commits WHERE book = b.id AND version = c.version OFFSET 0) made ON true
ORDER BY ?`

// placeColumns stand in for all of c where compact.Row.Places will do.
var placeColumns = fmt.Sprintf(`c.version, c.at, c.ordinal, c.node, c.action, c.settings_before, c.settings_after,
	substr(c.before, 1, %[1]d) AS before, substr(c.after, 1, %[1]d) AS after, split_part(c.delta, E'\n', 1) AS delta`, compact.PlaceChars)

type entryRow struct {
	changeRow
	Total        int
	Tool, Author string
}

// History implements service.Log.
func (s *Store) History(ctx context.Context, slug string, q service.HistoryQuery) (service.HistoryPage, error) {
	return read(s, func(db bun.IDB) (service.HistoryPage, error) { return logOn{db, s.schema}.History(ctx, slug, q) })
}

func (l logOn) History(ctx context.Context, slug string, q service.HistoryQuery) (service.HistoryPage, error) {
	page, err := l.history(ctx, slug, q)
	if errors.Is(err, compact.ErrCut) {
		q.PlacesOnly = false
		return l.History(ctx, slug, q)
	}
	if errors.Is(err, compact.ErrBroken) { // the book may have been replaced between two queries
		err = database.View(ctx, l.db, func(tx bun.IDB) (err error) {
			page, err = logOn{tx, l.schema}.history(ctx, slug, q)
			return err
		})
	}
	return page, explainBroken(err)
}

func (l logOn) history(ctx context.Context, slug string, q service.HistoryQuery) (service.HistoryPage, error) {
	states := compact.Page{Query: q}
	rows, err := l.selectEntries(ctx, slug, &states)
	if err != nil {
		return service.HistoryPage{}, err
	}
	if len(rows) == 0 {
		return service.HistoryPage{}, errNoBook(slug)
	}
	if err := compact.Expand(states.Rows, spansOf(ctx, l.db, slug)); err != nil {
		return service.HistoryPage{}, err
	}
	page := service.HistoryPage{Total: rows[0].Total}
	for i, row := range rows {
		if row.Version == 0 {
			break
		}
		row.setStates(states.Rows[i])
		change, err := row.change()
		if err != nil {
			return service.HistoryPage{}, err
		}
		page.Entries = append(page.Entries, service.Entry{Change: change, Version: row.Version, Tool: row.Tool, Author: row.Author})
		states.Rows[i] = compact.Row{} // a long history need not be held twice
	}
	return page, nil
}

// selectEntries returns the rows of a page, whose states it moves to states.
func (l logOn) selectEntries(ctx context.Context, slug string, states *compact.Page) (entries []entryRow, err error) {
	q, columns, order := states.Query, "c.*", "version, ordinal"
	if q.PlacesOnly {
		columns = placeColumns
	}
	if q.NewestFirst {
		order = "version DESC, at DESC, ordinal"
	}
	count := bun.SafeQuery("(?)", l.changesMatching(q).ColumnExpr("count(*)"))
	if q.Node == book.Root && q.Since == 0 && q.Until == 0 && q.FromVersion == 0 && q.ToVersion == 0 {
		count = bun.SafeQuery("entry_count")
	}
	selectPage := l.changesMatching(q).OrderExpr(order).Offset(int64(max(q.Offset, 0))).Limit(int64(max(q.Limit, 0)))

	rows, err := l.db.QueryContext(ctx, selectHistory, bun.Safe(columns), count, slug, selectPage, bun.Safe(order))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for !states.Full() && rows.Next() {
		var row entryRow
		if err := selectPage.DB().ScanRow(ctx, rows, &row); err != nil {
			return nil, err
		}
		if err := states.Add(row.states()); err != nil {
			return nil, err
		}
		row.setStates(compact.Row{})
		entries = append(entries, row)
	}
	return entries, rows.Err()
}

// changesMatching selects changes of the book b. Adding 0 to a column keeps the
// planner from choosing an index for it, whatever its statistics say.
func (l logOn) changesMatching(q service.HistoryQuery) *bun.SelectQuery {
	query := l.db.NewSelect().Model((*changeRow)(nil))
	version, at := "version", "at"
	if q.Node == book.Root {
		query.Where("book = b.id")
	} else {
		query.Where("node = ? AND book + 0 = b.id", uuid{q.Node})
		version = "version + 0"
	}
	if q.Node != book.Root || !q.NewestFirst {
		at = "at + 0"
	}
	if q.FromVersion != 0 || q.ToVersion != 0 {
		query.Where(version+" BETWEEN ? AND ?", q.FromVersion, cmp.Or(q.ToVersion, math.MaxInt64))
	}
	if q.Since != 0 || q.Until != 0 {
		query.Where(at+" BETWEEN ? AND ?", cmp.Or(q.Since, -math.MaxInt64), cmp.Or(q.Until, math.MaxInt64))
	}
	return query
}
