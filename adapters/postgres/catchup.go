package postgres

import (
	"context"
	"errors"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/database"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/compact"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// logOn is the log as seen through the pool, or through one transaction.
type logOn struct {
	db     bun.IDB
	schema int
}

// CatchUp implements service.Log.
func (s *Store) CatchUp(ctx context.Context, slug string, have book.Version) (service.Delta, error) {
	return read(s, func(db bun.IDB) (service.Delta, error) { return logOn{db, s.schema}.CatchUp(ctx, slug, have) })
}

func (l logOn) CatchUp(ctx context.Context, slug string, have book.Version) (service.Delta, error) {
	if have.Number > 0 {
		row, err := findBook(ctx, l.db, slug, unlocked)
		if err != nil {
			return service.Delta{}, err
		}
		delta := service.Delta{Head: row.head()}
		if delta.Head.Version == have {
			return delta, nil
		}
		delta.Changes, err = changesSince(ctx, l.db, row, have)
		if err != nil || len(delta.Changes) > 0 {
			return delta, err
		}
	}
	var delta service.Delta
	err := database.View(ctx, l.db, func(tx bun.IDB) error {
		row, nodes, err := loadBook(ctx, tx, slug)
		if err != nil {
			return err
		}
		delta = service.Delta{Head: row.head(), Whole: true, Nodes: nodes}
		return nil
	})
	return delta, err
}

// changesSince returns the changes that lead from have to head. There are none
// unless both commits are in the book's past, and loading it would cost more.
func changesSince(ctx context.Context, db bun.IDB, head *bookRow, have book.Version) ([]book.Change, error) {
	const alwaysWorthIt = 1000
	const commitID = "(SELECT id FROM outline_commits WHERE book = ? AND version = ? AND change_count >= ?) = ?"
	oldestUseful := head.EntryCount - int64(head.NodeCount) - alwaysWorthIt
	var rows []changeRow
	err := db.NewSelect().Model(&rows).Column("node", "version", "after", "delta").
		Where("book = ? AND version > ? AND version <= ?", head.ID, have.Number, head.Version).
		Where(commitID, head.ID, have.Number, oldestUseful, uuid{have.Commit}).
		Where(commitID, head.ID, head.Version, 0, head.CommitID).
		Order("version", "ordinal").Scan(ctx)
	if err != nil {
		return nil, err
	}
	states := make([]compact.Row, len(rows))
	for i := range rows {
		states[i] = rows[i].states()
	}
	states, err = compact.ExpandAfter(states, spansOf(ctx, db, head.Slug))
	if errors.Is(err, compact.ErrBroken) { // as when the book was replaced just now
		return nil, nil
	}
	changes := make([]book.Change, len(states))
	for i := 0; err == nil && i < len(states); i++ {
		changes[i].Node = states[i].Node
		changes[i].After, err = decode[book.Node](states[i].After)
	}
	return changes, err
}
