package postgres

import (
	"context"
	"database/sql"
	"errors"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/compact"
)

// Adding 0 to the book keeps the planner to the index on the node.
const (
	selectLatestEntries = `
SELECT c.* FROM outline_books b, unnest(?::uuid[]) wanted, LATERAL (
	SELECT node, version, split_part(delta, E'\n', 1) AS delta FROM outline_changes
	WHERE node = wanted AND book + 0 = b.id ORDER BY version DESC LIMIT 1
) c WHERE b.slug = ?`

	selectSpans = `
SELECT c.node, c.version, c.after, c.delta FROM outline_books b, unnest(?::uuid[], ?::bigint[], ?::bigint[]) span (node, first, last), LATERAL (
	SELECT * FROM outline_changes WHERE node = span.node AND version BETWEEN span.first AND span.last AND book + 0 = b.id OFFSET 0
) c WHERE b.slug = ? ORDER BY c.node, c.version, c.ordinal`
)

// compactRows brings the rows of a commit into the form to store. Only an edit of
// a large node costs a query.
func compactRows(ctx context.Context, db bun.IDB, slug string, rows []changeRow) error {
	var nodes []string
	for i := range rows {
		if rows[i].states().NeedsPrevious() {
			nodes = append(nodes, rows[i].Node.String())
		}
	}
	var latest []changeRow
	if len(nodes) > 0 {
		if err := db.NewRaw(selectLatestEntries, pgdialect.Array(nodes), slug).Scan(ctx, &latest); err != nil {
			return err
		}
	}
	previous := map[book.ID]compact.Row{}
	for i := range latest {
		previous[latest[i].Node.ID] = latest[i].states()
	}
	for i := range rows {
		rows[i].setStates(rows[i].states().Compact(previous[rows[i].Node.ID]))
	}
	return nil
}

// spansOf returns the loader of a book's entries.
func spansOf(ctx context.Context, db bun.IDB, slug string) compact.Loader {
	return func(spans []compact.Span, each func(compact.Row) error) error {
		nodes, from, to := make([]string, len(spans)), make([]int64, len(spans)), make([]int64, len(spans))
		for i, span := range spans {
			nodes[i], from[i], to[i] = span.Node.String(), span.From, span.To
		}
		rows, err := db.QueryContext(ctx, selectSpans, pgdialect.Array(nodes), pgdialect.Array(from), pgdialect.Array(to), slug)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var node uuid
			var version int64
			var after, delta sql.NullString
			if err := rows.Scan(&node, &version, &after, &delta); err != nil {
				return err
			}
			if err := each(compact.Row{Node: node.ID, Version: version, After: after.String, Delta: delta.String}); err != nil {
				return err
			}
		}
		return rows.Err()
	}
}

// explainBroken words an error of package compact.
func explainBroken(err error) error {
	if errors.Is(err, compact.ErrBroken) {
		return errDamaged(err)
	}
	return err
}
