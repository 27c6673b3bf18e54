package sqlite

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const selectSnapshots = "SELECT at, label, bytes FROM snapshots WHERE book = ?"

func snapshotInfoOf(r row) service.SnapshotInfo {
	return service.SnapshotInfo{At: r.time(0), Label: r.text(1), Bytes: r.int64(2)}
}

// SaveSnapshot implements service.Snapshots.
func (s *Store) SaveSnapshot(ctx context.Context, slug string, snapshot service.Snapshot) (book.Time, error) {
	err := s.write(ctx, onBook(ctx, slug, func(c *conn, b shelved) error {
		latest, err := c.one(ctx, selectSnapshots+" ORDER BY at DESC LIMIT 1", b.key)
		if err != nil {
			return err
		}
		if latest != nil {
			snapshot.At = max(snapshot.At, latest.time(0)+1)
		}
		return c.putSnapshot(ctx, b.key, snapshot)
	}))
	return snapshot.At, err
}

func (c *conn) putSnapshot(ctx context.Context, key int64, s service.Snapshot) error {
	if err := c.exec(ctx, "INSERT INTO snapshots (book, at, label, bytes) VALUES (?, ?, ?, ?)", key, s.At, s.Label, s.Bytes); err != nil {
		return err
	}
	for i, chunk := range s.Chunks {
		if err := c.exec(ctx, "INSERT INTO snapshot_chunks (book, at, chunk, data) VALUES (?, ?, ?, coalesce(?, x''))", key, s.At, i, chunk); err != nil {
			return err
		}
	}
	return nil
}

// Snapshots implements service.Snapshots.
func (s *Store) Snapshots(ctx context.Context, slug string) (infos []service.SnapshotInfo, err error) {
	err = s.read(ctx, onBook(ctx, slug, func(c *conn, b shelved) error {
		return c.query(ctx, func(r row) error {
			infos = append(infos, snapshotInfoOf(r))
			return nil
		}, selectSnapshots+" ORDER BY at", b.key)
	}))
	return infos, err
}

// onSnapshot narrows a visit of the database to one snapshot.
func onSnapshot(ctx context.Context, slug string, at book.Time, fn func(c *conn, key int64, info service.SnapshotInfo) error) func(*conn) error {
	return onBook(ctx, slug, func(c *conn, b shelved) error {
		r, err := c.one(ctx, selectSnapshots+" AND at = ?", b.key, at)
		if err != nil {
			return err
		}
		if r == nil {
			return fault.NotFound.Errorf("book '%s' has no snapshot %d", slug, int64(at))
		}
		return fn(c, b.key, snapshotInfoOf(r))
	})
}

// LoadSnapshot implements service.Snapshots.
func (s *Store) LoadSnapshot(ctx context.Context, slug string, at book.Time) (snapshot service.Snapshot, err error) {
	err = s.read(ctx, onSnapshot(ctx, slug, at, func(c *conn, key int64, info service.SnapshotInfo) error {
		snapshot, err = c.snapshot(ctx, key, info)
		return err
	}))
	return snapshot, err
}

func (c *conn) snapshot(ctx context.Context, key int64, info service.SnapshotInfo) (service.Snapshot, error) {
	s := service.Snapshot{SnapshotInfo: info}
	err := c.query(ctx, func(r row) error {
		s.Chunks = append(s.Chunks, column[[]byte](r, 0))
		return nil
	}, "SELECT data FROM snapshot_chunks WHERE book = ? AND at = ? ORDER BY chunk", key, info.At)
	return s, err
}

// LabelSnapshot implements service.Snapshots.
func (s *Store) LabelSnapshot(ctx context.Context, slug string, at book.Time, label string) error {
	return s.write(ctx, onSnapshot(ctx, slug, at, func(c *conn, key int64, _ service.SnapshotInfo) error {
		return c.exec(ctx, "UPDATE snapshots SET label = ? WHERE book = ? AND at = ?", label, key, at)
	}))
}

// DeleteSnapshot implements service.Snapshots.
func (s *Store) DeleteSnapshot(ctx context.Context, slug string, at book.Time) error {
	return s.write(ctx, onSnapshot(ctx, slug, at, func(c *conn, key int64, _ service.SnapshotInfo) error {
		return c.exec(ctx, "DELETE FROM snapshots WHERE book = ? AND at = ?", key, at)
	}))
}
