package postgres

import (
	"context"
	"errors"
	"iter"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Install implements service.Transfer.
func (s *Store) Install(ctx context.Context, a service.Archive, replace bool) error {
	return s.pool.Update(ctx, func(c *pool.Conn) (err error) {
		// The transaction idles while the archive's source is read, which may be slow.
		if err := c.Script(ctx, "SET LOCAL idle_in_transaction_session_timeout = '15min'"); err != nil {
			return err
		}
		row := bookRowOf(service.InfoOf(a.Book))
		if row.ID, err = claimSlug(ctx, c, row, replace); err != nil {
			return err
		}
		if err := copyNodes(ctx, c, row.ID, a.Book.Nodes()); err != nil {
			return err
		}
		if row.ChangeCount, err = copyHistory(ctx, c, row.ID, a.Commits); err != nil {
			return err
		}
		for snapshot, err := range a.Snapshots {
			if err == nil {
				_, err = saveSnapshot(ctx, c, row.ID, snapshot)
			}
			if err != nil {
				return err
			}
		}
		return c.Run(ctx, func(ctx context.Context, db *bun.DB) error {
			_, err := db.NewUpdate().Model(row).WherePK().Exec(ctx)
			return err
		})
	})
}

// claimSlug returns the id of a locked book that holds nothing. A replaced book
// keeps its row, so that those who wait for its lock find the new book there.
func claimSlug(ctx context.Context, c *pool.Conn, row *bookRow, replace bool) (int64, error) {
	for {
		var inserted []int64
		err := c.Run(ctx, func(ctx context.Context, db *bun.DB) error {
			return db.NewInsert().Model(row).On("CONFLICT (slug) DO NOTHING").Returning("id").Scan(ctx, &inserted)
		})
		switch {
		case err != nil:
			return 0, err
		case len(inserted) > 0:
			return inserted[0], nil
		case !replace:
			return 0, fault.Conflict.Errorf("book '%s' already exists", row.Slug)
		}
		old, err := findBook(ctx, c, row.Slug, againstAll)
		if errors.Is(err, fault.NotFound) {
			continue // it was deleted just now
		}
		if err != nil {
			return 0, err
		}
		return old.ID, c.Exec(ctx, emptyBook, old.ID)
	}
}

func copyHistory(ctx context.Context, c *pool.Conn, bookID int64, history iter.Seq2[service.Commit, error]) (changeCount int64, err error) {
	commits, changes := c.Copier(commitsTarget), c.Copier(changesTarget)
	for commit, err := range history {
		if err != nil {
			return 0, err
		}
		changeCount += int64(len(commit.Changes))
		if err := copyCommit(ctx, commits, bookID, commit, changeCount); err != nil {
			return 0, err
		}
		if err := copyChanges(ctx, changes, bookID, commit); err != nil {
			return 0, err
		}
	}
	if err := commits.Flush(ctx); err != nil {
		return 0, err
	}
	return changeCount, changes.Flush(ctx)
}
