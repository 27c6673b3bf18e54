package postgres

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/core/service"
)

var _ service.Rewriter = (*Store)(nil)

// Rewrite implements service.Rewriter. The book keeps its row, so those who wait
// for its lock find the new book there.
func (s *Store) Rewrite(ctx context.Context, slug string, r service.Rewrite) error {
	return s.updateBook(ctx, slug, againstAll, func(tx bun.IDB, bookID int64) error {
		if err := allowSlowSource(ctx, tx); err != nil {
			return err
		}
		old, err := archiveOf(ctx, tx, slug)
		if err != nil {
			return err
		}
		// The old history is read from under a key that no book has, while the new one is written.
		aside := -bookID
		history := []any{(*commitRow)(nil), (*changeRow)(nil)}
		for _, model := range history {
			if _, err := tx.NewUpdate().Model(model).Set("book = ?", aside).Where("book = ?", bookID).Exec(ctx); err != nil {
				return err
			}
		}
		old.Commits = exportCommits(ctx, tx, aside)
		rewritten, err := r.Apply(old)
		if err != nil {
			return err
		}
		if err := deleteRows(ctx, tx, bookID, (*nodeRow)(nil)); err != nil {
			return err
		}
		if err := fillBook(ctx, tx, bookID, rewritten); err != nil {
			return err
		}
		for snapshot, err := range rewritten.Snapshots {
			if err != nil {
				return err
			}
			if err := replaceSnapshot(ctx, tx, bookID, snapshot); err != nil {
				return err
			}
		}
		return deleteRows(ctx, tx, aside, history...)
	})
}

func replaceSnapshot(ctx context.Context, tx bun.IDB, bookID int64, s service.Snapshot) error {
	_, err := tx.NewUpdate().Model((*snapshotRow)(nil)).Set("label = ?, bytes = ?", s.Label, s.Bytes).Where("book = ? AND at = ?", bookID, s.At).Exec(ctx)
	if err != nil {
		return err
	}
	if _, err := tx.NewDelete().Model((*chunkRow)(nil)).Where("book = ? AND at = ?", bookID, s.At).Exec(ctx); err != nil {
		return err
	}
	return insertChunks(ctx, tx, bookID, s)
}

// Scrub implements service.Rewriter. It frees the old rows, and renews the
// planner's samples of the tables' values. Their bytes stay until the space is used again.
func (s *Store) Scrub(ctx context.Context) error {
	s.vacuumBooks(ctx)
	return nil
}
