package postgres

import (
	"context"
	"errors"
	"iter"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/compact"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Install implements service.Transfer.
func (s *Store) Install(ctx context.Context, a service.Archive, replace bool) error {
	return s.update(ctx, func(tx bun.IDB) error {
		if err := allowSlowSource(ctx, tx); err != nil {
			return err
		}
		bookID, err := claimSlug(ctx, tx, bookRowOf(service.InfoOf(a.Book)), replace)
		if err != nil {
			return err
		}
		if err := fillBook(ctx, tx, bookID, a); err != nil {
			return err
		}
		for snapshot, err := range a.Snapshots {
			if err != nil {
				return err
			}
			if _, err := saveSnapshot(ctx, tx, bookID, snapshot); err != nil {
				return err
			}
		}
		return nil
	})
}

// allowSlowSource lets a transaction idle while an archive is read.
func allowSlowSource(ctx context.Context, tx bun.IDB) error {
	_, err := tx.ExecContext(ctx, "SET LOCAL idle_in_transaction_session_timeout = '15min'")
	return err
}

// fillBook gives a locked book, which has neither, the nodes and history of an archive.
func fillBook(ctx context.Context, tx bun.IDB, bookID int64, a service.Archive) (err error) {
	row := bookRowOf(service.InfoOf(a.Book))
	row.ID = bookID
	if err := insertNodes(ctx, tx, bookID, a.Book); err != nil {
		return err
	}
	if row.EntryCount, err = insertHistory(ctx, tx, bookID, a.Commits); err != nil {
		return err
	}
	_, err = tx.NewUpdate().Model(row).WherePK().Exec(ctx)
	return err
}

// claimSlug returns the id of a locked book that holds nothing. A replaced book
// keeps its row, so that those who wait for its lock find the new book there.
func claimSlug(ctx context.Context, tx bun.IDB, row *bookRow, replace bool) (int64, error) {
	for {
		var inserted []int64
		err := tx.NewInsert().Model(row).On("CONFLICT (slug) DO NOTHING").Returning("id").Scan(ctx, &inserted)
		switch {
		case err != nil:
			return 0, err
		case len(inserted) > 0:
			return inserted[0], nil
		case !replace:
			return 0, fault.Conflict.Errorf("book '%s' already exists", row.Slug)
		}
		old, err := findBook(ctx, tx, row.Slug, againstAll)
		if errors.Is(err, fault.NotFound) {
			continue // it was deleted just now
		}
		if err != nil {
			return 0, err
		}
		return old.ID, emptyBook(ctx, tx, old.ID)
	}
}

func insertNodes(ctx context.Context, tx bun.IDB, bookID int64, b *book.Book) error {
	nodes := inserter[nodeRow]{tx: tx}
	for n := range b.Nodes() {
		row, err := nodeRowOf(bookID, n)
		if err != nil {
			return err
		}
		if err := nodes.add(ctx, row, len(row.Body)+len(row.Details)); err != nil {
			return err
		}
	}
	return nodes.flush(ctx)
}

func insertHistory(ctx context.Context, tx bun.IDB, bookID int64, history iter.Seq2[service.Commit, error]) (changeCount int64, err error) {
	commits, changes := inserter[commitRow]{tx: tx}, inserter[changeRow]{tx: tx}
	var series compact.Series
	for commit, err := range history {
		if err != nil {
			return 0, err
		}
		changeCount += int64(len(commit.Changes))
		if err := commits.add(ctx, commitRowOf(bookID, commit, changeCount), 0); err != nil {
			return 0, err
		}
		for ordinal, change := range commit.Changes {
			row, err := changeRowOf(bookID, commit.Version.Number, ordinal, change)
			if err != nil {
				return 0, err
			}
			row.setStates(series.Compact(row.states()))
			if err := changes.add(ctx, row, len(row.Before)+len(row.After)+len(row.Delta)); err != nil {
				return 0, err
			}
		}
	}
	if err := commits.flush(ctx); err != nil {
		return 0, err
	}
	return changeCount, changes.flush(ctx)
}

// inserter sends rows in statements of a bounded size.
type inserter[Row any] struct {
	tx    bun.IDB
	rows  []Row
	bytes int
}

func (i *inserter[Row]) add(ctx context.Context, row Row, bytes int) error {
	const mostRows, mostBytes = 1000, 2 << 20
	i.rows = append(i.rows, row)
	i.bytes += bytes
	if len(i.rows) < mostRows && i.bytes < mostBytes {
		return nil
	}
	return i.flush(ctx)
}

func (i *inserter[Row]) flush(ctx context.Context) error {
	if len(i.rows) == 0 {
		return nil
	}
	_, err := i.tx.NewInsert().Model(&i.rows).Returning("NULL").Exec(ctx)
	i.rows, i.bytes = i.rows[:0], 0
	return err
}
