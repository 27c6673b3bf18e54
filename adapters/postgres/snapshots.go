package postgres

import (
	"context"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// claimSnapshot gives no row if another process took the same key first.
const claimSnapshot = `
	INSERT INTO outline_snapshots (book, at, bytes, label)
	SELECT $1, greatest($2, max(at) + 1), $3, $4 FROM outline_snapshots WHERE book = $1
	ON CONFLICT DO NOTHING RETURNING at`

// SaveSnapshot implements service.Snapshots. The book's writers do not wait for it.
func (s *Store) SaveSnapshot(ctx context.Context, slug string, snapshot service.Snapshot) (at book.Time, err error) {
	err = s.pool.Update(ctx, func(c *pool.Conn) error {
		row, err := findBook(ctx, c, slug, againstRemoval)
		if err == nil {
			at, err = saveSnapshot(ctx, c, row.ID, snapshot)
		}
		return err
	})
	return at, err
}

func saveSnapshot(ctx context.Context, c *pool.Conn, bookID int64, s service.Snapshot) (at book.Time, err error) {
	var claimed []int64
	for len(claimed) == 0 {
		if claimed, err = pool.Select[int64](ctx, c, claimSnapshot, bookID, int64(s.At), s.Bytes, s.Label); err != nil {
			return 0, err
		}
	}
	w := c.Copier("outline_snapshot_chunks (book, at, ordinal, content)")
	for ordinal, chunk := range s.Chunks {
		if err := w.Int(bookID).Int(claimed[0]).Int(int64(ordinal)).Bytes(chunk).EndRow(ctx); err != nil {
			return 0, err
		}
	}
	return book.Time(claimed[0]), w.Flush(ctx)
}

const selectSnapshots = "SELECT at, bytes, label FROM outline_snapshots WHERE book = $1"

// Snapshots implements service.Snapshots.
func (s *Store) Snapshots(ctx context.Context, slug string) ([]service.SnapshotInfo, error) {
	return view(ctx, s, slug, func(c *pool.Conn, bookID int64) ([]service.SnapshotInfo, error) { return listSnapshots(ctx, c, bookID) })
}

func listSnapshots(ctx context.Context, c *pool.Conn, bookID int64) (infos []service.SnapshotInfo, err error) {
	rows, err := pool.Select[snapshotRow](ctx, c, selectSnapshots+" ORDER BY at", bookID)
	for _, row := range rows {
		infos = append(infos, row.info())
	}
	return infos, err
}

// LoadSnapshot implements service.Snapshots.
func (s *Store) LoadSnapshot(ctx context.Context, slug string, at book.Time) (service.Snapshot, error) {
	return view(ctx, s, slug, func(c *pool.Conn, bookID int64) (service.Snapshot, error) {
		rows, err := pool.Select[snapshotRow](ctx, c, selectSnapshots+" AND at = $2", bookID, int64(at))
		if err != nil {
			return service.Snapshot{}, err
		}
		if len(rows) == 0 {
			return service.Snapshot{}, errNoSnapshot(slug, at)
		}
		return loadChunks(ctx, c, bookID, rows[0].info())
	})
}

const selectChunks = "SELECT content FROM outline_snapshot_chunks WHERE book = $1 AND at = $2 ORDER BY ordinal"

func loadChunks(ctx context.Context, c *pool.Conn, bookID int64, info service.SnapshotInfo) (service.Snapshot, error) {
	snapshot := service.Snapshot{SnapshotInfo: info}
	var chunk []byte
	err := c.Each(ctx, selectChunks, []any{bookID, int64(info.At)}, []any{&chunk}, func() error {
		snapshot.Chunks = append(snapshot.Chunks, chunk)
		return nil
	})
	return snapshot, err
}

// LabelSnapshot implements service.Snapshots.
func (s *Store) LabelSnapshot(ctx context.Context, slug string, at book.Time, label string) error {
	return s.alterSnapshot(ctx, slug, at, "UPDATE outline_snapshots SET label = $3", label)
}

// DeleteSnapshot implements service.Snapshots.
func (s *Store) DeleteSnapshot(ctx context.Context, slug string, at book.Time) error {
	return s.alterSnapshot(ctx, slug, at, "DELETE FROM outline_snapshots")
}

func (s *Store) alterSnapshot(ctx context.Context, slug string, at book.Time, statement string, args ...any) error {
	return s.pool.Update(ctx, func(c *pool.Conn) error {
		row, err := findBook(ctx, c, slug, againstRemoval)
		if err != nil {
			return err
		}
		altered, err := pool.Select[int64](ctx, c, statement+" WHERE book = $1 AND at = $2 RETURNING at", append([]any{row.ID, int64(at)}, args...)...)
		if err == nil && len(altered) == 0 {
			return errNoSnapshot(slug, at)
		}
		return err
	})
}

// view runs queries that are safe to repeat, on one state of a book.
func view[T any](ctx context.Context, s *Store, slug string, queries func(c *pool.Conn, bookID int64) (T, error)) (T, error) {
	return read(ctx, s, func(c *pool.Conn) (result T, err error) {
		err = c.View(ctx, func(c *pool.Conn) error {
			row, err := findBook(ctx, c, slug, unlocked)
			if err == nil {
				result, err = queries(c, row.ID)
			}
			return err
		})
		return result, err
	})
}

func errNoSnapshot(slug string, at book.Time) error {
	return fault.NotFound.Errorf("book '%s' has no snapshot %d", slug, int64(at))
}
