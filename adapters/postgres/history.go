package postgres

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const selectCommit = `
	SELECT c.* FROM outline_books b
	LEFT JOIN LATERAL (SELECT ` + commitColumns + ` FROM outline_commits WHERE book = b.id AND version = $2 OFFSET 0) c ON true
	WHERE slug = $1`

// CommitAt implements service.Log.
func (s *Store) CommitAt(ctx context.Context, slug string, number int64) (service.Commit, error) {
	return read(ctx, s, func(c *pool.Conn) (service.Commit, error) { return logOn{c}.CommitAt(ctx, slug, number) })
}

func (l logOn) CommitAt(ctx context.Context, slug string, number int64) (service.Commit, error) {
	rows, err := selectOfBook[commitRow](ctx, l.conn, selectCommit, slug, number)
	if err != nil {
		return service.Commit{}, err
	}
	if rows[0].Version == 0 {
		return service.Commit{}, fault.NotFound.Errorf("book '%s' has no version %d", slug, number)
	}
	return rows[0].commit(), nil
}

// selectHistory gives the total with each entry of the page, or once if there is
// none. Its verbs take the count, the filter and the order.
const selectHistory = `
	SELECT b.total, c.*, made.tool, made.author
	FROM (SELECT id, %[1]s AS total FROM outline_books b WHERE slug = $1 OFFSET 0) b
	LEFT JOIN LATERAL (
		SELECT version, ` + changeColumns + ` FROM outline_changes WHERE %[2]s ORDER BY %[3]s OFFSET $6 LIMIT $7
	) c ON true
	LEFT JOIN LATERAL (SELECT tool, author FROM outline_commits WHERE book = b.id AND version = c.version OFFSET 0) made ON true
	ORDER BY %[3]s`

type entryRow struct {
	changeRow
	Total   int
	Version int64
	Tool    string
	Author  string
}

// History implements service.Log.
func (s *Store) History(ctx context.Context, slug string, q service.HistoryQuery) (service.HistoryPage, error) {
	return read(ctx, s, func(c *pool.Conn) (service.HistoryPage, error) { return logOn{c}.History(ctx, slug, q) })
}

func (l logOn) History(ctx context.Context, slug string, q service.HistoryQuery) (service.HistoryPage, error) {
	query, args := historyQuery(q)
	rows, err := selectOfBook[entryRow](ctx, l.conn, query, slug, args...)
	if err != nil {
		return service.HistoryPage{}, err
	}
	page := service.HistoryPage{Total: rows[0].Total}
	for i, row := range rows {
		if row.Version == 0 {
			break
		}
		change, err := row.change()
		if err != nil {
			return service.HistoryPage{}, err
		}
		page.Entries = append(page.Entries, service.Entry{Change: change, Version: row.Version, Tool: row.Tool, Author: row.Author})
		rows[i] = entryRow{} // a long history need not be held twice
	}
	return page, nil
}

// historyQuery returns one of a few fixed statements, and its arguments from $2 on.
func historyQuery(q service.HistoryQuery) (query string, args []any) {
	args = []any{
		q.FromVersion, cmp.Or(q.ToVersion, math.MaxInt64),
		cmp.Or(int64(q.Since), math.MinInt64), cmp.Or(int64(q.Until), math.MaxInt64),
		max(q.Offset, 0), cmp.Or(int64(max(q.Limit, 0)), math.MaxInt64),
	}
	filter := "book = b.id AND version BETWEEN $2 AND $3 AND at BETWEEN $4 AND $5"
	if q.Node != book.Root {
		// The sums leave the planner only the node's index, whatever its statistics.
		filter = "node = $8 AND book + 0 = b.id AND version + 0 BETWEEN $2 AND $3 AND at + 0 BETWEEN $4 AND $5"
		args = append(args, q.Node.String())
	}
	count := "(SELECT count(*) FROM outline_changes WHERE " + filter + ")"
	if q.Node == book.Root && q.Since == 0 && q.Until == 0 && q.FromVersion == 0 && q.ToVersion == 0 {
		count = "change_count"
	}
	order := "version DESC, at DESC, ordinal"
	if !q.NewestFirst {
		// Only the primary key has this order, so the other index must not look better.
		order, filter = "version, ordinal", strings.Replace(filter, "at BETWEEN", "at + 0 BETWEEN", 1)
	}
	return fmt.Sprintf(selectHistory, count, filter, order), args
}
