package postgres

import (
	"context"
	"database/sql"
	"errors"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// claimSnapshot gives no row if another process took the same key first.
const claimSnapshot = `
INSERT INTO outline_snapshots (book, at, bytes, label)
SELECT ?0, greatest(?1, max(at) + 1), ?2, ?3 FROM outline_snapshots WHERE book = ?0
ON CONFLICT DO NOTHING RETURNING at`

// SaveSnapshot implements service.Snapshots. The book's writers do not wait for it.
func (s *Store) SaveSnapshot(ctx context.Context, slug string, snapshot service.Snapshot) (at book.Time, err error) {
	err = s.updateBook(ctx, slug, againstRemoval, func(tx bun.IDB, bookID int64) error {
		at, err = saveSnapshot(ctx, tx, bookID, snapshot)
		return err
	})
	return at, err
}

func saveSnapshot(ctx context.Context, tx bun.IDB, bookID int64, s service.Snapshot) (book.Time, error) {
	var claimed []book.Time
	for len(claimed) == 0 {
		if err := tx.NewRaw(claimSnapshot, bookID, s.At, s.Bytes, s.Label).Scan(ctx, &claimed); err != nil {
			return 0, err
		}
	}
	s.At = claimed[0]
	return s.At, insertChunks(ctx, tx, bookID, s)
}

func insertChunks(ctx context.Context, tx bun.IDB, bookID int64, s service.Snapshot) error {
	chunks := inserter[chunkRow]{tx: tx}
	for ordinal, chunk := range s.Chunks {
		row := chunkRow{Book: bookID, At: s.At, Ordinal: ordinal, Content: append([]byte{}, chunk...)} // nil would be NULL
		if err := chunks.add(ctx, row, len(chunk)); err != nil {
			return err
		}
	}
	return chunks.flush(ctx)
}

// Snapshots implements service.Snapshots.
func (s *Store) Snapshots(ctx context.Context, slug string) ([]service.SnapshotInfo, error) {
	return readBook(ctx, s, slug, func(db bun.IDB, bookID int64) ([]service.SnapshotInfo, error) { return listSnapshots(ctx, db, bookID) })
}

func listSnapshots(ctx context.Context, db bun.IDB, bookID int64) (infos []service.SnapshotInfo, err error) {
	var rows []snapshotRow
	err = db.NewSelect().Model(&rows).Where("book = ?", bookID).Order("at").Scan(ctx)
	for _, row := range rows {
		infos = append(infos, row.info())
	}
	return infos, err
}

// LoadSnapshot implements service.Snapshots.
func (s *Store) LoadSnapshot(ctx context.Context, slug string, at book.Time) (service.Snapshot, error) {
	return readBook(ctx, s, slug, func(db bun.IDB, bookID int64) (service.Snapshot, error) {
		row, err := findSnapshot(ctx, db, slug, bookID, at)
		if err != nil {
			return service.Snapshot{}, err
		}
		return loadChunks(ctx, db, bookID, row.info())
	})
}

func findSnapshot(ctx context.Context, db bun.IDB, slug string, bookID int64, at book.Time) (row snapshotRow, err error) {
	err = db.NewSelect().Model(&row).Where("book = ? AND at = ?", bookID, at).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		err = errNoSnapshot(slug, at)
	}
	return row, err
}

func loadChunks(ctx context.Context, db bun.IDB, bookID int64, info service.SnapshotInfo) (service.Snapshot, error) {
	var rows []chunkRow
	err := db.NewSelect().Model(&rows).Where("book = ? AND at = ?", bookID, info.At).Order("ordinal").Scan(ctx)
	snapshot := service.Snapshot{SnapshotInfo: info}
	for _, row := range rows {
		snapshot.Chunks = append(snapshot.Chunks, row.Content)
	}
	return snapshot, err
}

// LabelSnapshot implements service.Snapshots.
func (s *Store) LabelSnapshot(ctx context.Context, slug string, at book.Time, label string) error {
	return s.alterSnapshot(ctx, slug, at, func(tx bun.IDB, bookID int64) (sql.Result, error) {
		return tx.NewUpdate().Model((*snapshotRow)(nil)).Set("label = ?", label).Where("book = ? AND at = ?", bookID, at).Exec(ctx)
	})
}

// DeleteSnapshot implements service.Snapshots.
func (s *Store) DeleteSnapshot(ctx context.Context, slug string, at book.Time) error {
	return s.alterSnapshot(ctx, slug, at, func(tx bun.IDB, bookID int64) (sql.Result, error) {
		return tx.NewDelete().Model((*snapshotRow)(nil)).Where("book = ? AND at = ?", bookID, at).Exec(ctx)
	})
}

func (s *Store) alterSnapshot(ctx context.Context, slug string, at book.Time, alter func(tx bun.IDB, bookID int64) (sql.Result, error)) error {
	return s.updateBook(ctx, slug, againstRemoval, func(tx bun.IDB, bookID int64) error {
		result, err := alter(tx, bookID)
		if err != nil {
			return err
		}
		altered, err := result.RowsAffected()
		if err == nil && altered == 0 {
			return errNoSnapshot(slug, at)
		}
		return err
	})
}

func errNoSnapshot(slug string, at book.Time) error {
	return fault.NotFound.Errorf("book '%s' has no snapshot %d", slug, int64(at))
}
