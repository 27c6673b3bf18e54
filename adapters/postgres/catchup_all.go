package postgres

import (
	"context"
	"maps"
	"slices"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

var _ service.BatchLog = (*Store)(nil)

// What is loaded at once: the smallest books first, while they fit.
const (
	mostNodesOfOne  = 20_000
	mostBytesAtOnce = 32 << 20
	// fewBehind books are cheaper to follow by their changes, two round trips each.
	fewBehind = 3
)

// CatchUpAll implements service.BatchLog, in two round trips at most.
func (s *Store) CatchUpAll(ctx context.Context, have map[string]book.Version) (map[string]service.Delta, error) {
	return read(s, func(db bun.IDB) (map[string]service.Delta, error) {
		if len(have) == 0 {
			return nil, nil
		}
		var rows []*bookRow
		if err := db.NewSelect().Model(&rows).Where("slug IN (?)", bun.List(slices.Collect(maps.Keys(have)))).Scan(ctx); err != nil {
			return nil, err
		}
		deltas := map[string]service.Delta{}
		var wanted, behind []*bookRow
		for _, row := range rows {
			switch known := have[row.Slug]; {
			case known == row.head().Version:
				deltas[row.Slug] = service.Delta{Head: row.head()}
			case row.NodeCount > mostNodesOfOne:
			case known.Number > 0:
				behind = append(behind, row)
			default:
				wanted = append(wanted, row)
			}
		}
		if len(behind) > fewBehind {
			wanted = append(wanted, behind...)
		}
		return deltas, loadTogether(ctx, db, wanted, deltas)
	})
}

// selectSmallBooks needs no transaction, since it passes over a book that has left its commit.
const selectSmallBooks = `SELECT id FROM (
	SELECT id, sum(size) OVER (ORDER BY size, id) AS total FROM (
		SELECT b.id, (SELECT sum(200 + octet_length(body) + coalesce(octet_length(details), 0)) FROM outline_nodes WHERE book = b.id) AS size
		FROM (VALUES ?) AS seen (id, commit_id) JOIN outline_books b ON b.id = seen.id AND b.commit_id = seen.commit_id::uuid
	) sized) summed WHERE total <= ?`

// loadTogether adds to deltas each of the books that it could read whole.
func loadTogether(ctx context.Context, db bun.IDB, books []*bookRow, deltas map[string]service.Delta) error {
	if len(books) == 0 {
		return nil
	}
	seen := make([]bun.TupleValues, len(books))
	for i, row := range books {
		seen[i] = bun.Tuple([]any{row.ID, row.CommitID})
	}
	var rows []*nodeRow
	err := db.NewSelect().Model(&rows).Where("book IN ("+selectSmallBooks+")", bun.List(seen), mostBytesAtOnce).Scan(ctx)
	if err != nil {
		return err
	}
	nodes := map[int64][]*book.Node{}
	for _, row := range rows {
		if n, err := row.node(); err == nil { // else its book comes up short
			nodes[row.Book] = append(nodes[row.Book], n)
		}
	}
	for _, row := range books {
		if len(nodes[row.ID]) == row.NodeCount {
			deltas[row.Slug] = service.Delta{Head: row.head(), Whole: true, Nodes: nodes[row.ID]}
		}
	}
	return nil
}
