package memory

import (
	"context"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// SaveSnapshot implements service.Snapshots.
func (s *Store) SaveSnapshot(ctx context.Context, slug string, snapshot service.Snapshot) (book.Time, error) {
	err := s.write(ctx, slug, func(b *shelved) error {
		if len(b.snapshots) > 0 {
			snapshot.At = max(snapshot.At, b.snapshots[len(b.snapshots)-1].At+1)
		}
		b.snapshots = append(b.snapshots, snapshot)
		return nil
	})
	return snapshot.At, err
}

// Snapshots implements service.Snapshots.
func (s *Store) Snapshots(ctx context.Context, slug string) (infos []service.SnapshotInfo, err error) {
	err = s.read(ctx, slug, func(b *shelved) error {
		for _, snapshot := range b.snapshots {
			infos = append(infos, snapshot.SnapshotInfo)
		}
		return nil
	})
	return infos, err
}

// onSnapshot narrows a visit of a book to the snapshot with that key.
func onSnapshot(at book.Time, fn func(b *shelved, index int)) func(*shelved) error {
	return func(b *shelved) error {
		index := slices.IndexFunc(b.snapshots, func(s service.Snapshot) bool { return s.At == at })
		if index < 0 {
			return fault.NotFound.Errorf("book '%s' has no snapshot %d", b.info.Slug, int64(at))
		}
		fn(b, index)
		return nil
	}
}

// LoadSnapshot implements service.Snapshots.
func (s *Store) LoadSnapshot(ctx context.Context, slug string, at book.Time) (snapshot service.Snapshot, err error) {
	err = s.read(ctx, slug, onSnapshot(at, func(b *shelved, index int) { snapshot = b.snapshots[index] }))
	return snapshot, err
}

// LabelSnapshot implements service.Snapshots.
func (s *Store) LabelSnapshot(ctx context.Context, slug string, at book.Time, label string) error {
	return s.write(ctx, slug, onSnapshot(at, func(b *shelved, index int) { b.snapshots[index].Label = label }))
}

// DeleteSnapshot implements service.Snapshots.
func (s *Store) DeleteSnapshot(ctx context.Context, slug string, at book.Time) error {
	return s.write(ctx, slug, onSnapshot(at, func(b *shelved, index int) { b.snapshots = slices.Delete(b.snapshots, index, index+1) }))
}
