package folders

import (
	"context"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Books implements service.Shelf.
func (s *Store) Books(ctx context.Context) ([]service.BookInfo, error) {
	mirror, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	books, err := mirror.Books(ctx)
	// The folder may also have been opened under other slugs.
	return slices.DeleteFunc(books, func(b service.BookInfo) bool { return b.Slug != s.files.Slug }), err
}

// Locate implements service.Shelf.
func (s *Store) Locate(ctx context.Context, first, last book.ID) ([]string, error) {
	mirror, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	slugs, err := mirror.Locate(ctx, first, last)
	return slices.DeleteFunc(slugs, func(slug string) bool { return slug != s.files.Slug }), err
}

// Usage implements service.Shelf. It refuses as Delete does, so that a dry run tells the truth.
func (s *Store) Usage(context.Context, string) (service.Usage, error) {
	return service.Usage{}, s.errKeptAsFiles()
}

// Delete implements service.Shelf. It always refuses.
func (s *Store) Delete(context.Context, string, service.Usage) error { return s.errKeptAsFiles() }

// Install implements service.Transfer. It always refuses.
func (s *Store) Install(_ context.Context, _ service.Archive, replace bool) error {
	if replace {
		return s.errKeptAsFiles()
	}
	return fault.Conflict.Errorf("book '%s' already exists, as %s", s.files.Slug, s.files.Name)
}

func (s *Store) errKeptAsFiles() error {
	return fault.Forbidden.Errorf("book '%s' is kept as files, in %s, and is never deleted or replaced as a whole. To be rid of it, take it out of the layers and delete the files.",
		s.files.Slug, s.files.Name)
}

// durable returns the mirror on disk, caught up, for what must outlast the process.
func (s *Store) durable(ctx context.Context) (mirror service.Store, err error) {
	err = s.locked(ctx, func(l *lockedLog) error {
		mirror = l.mirror
		_, err := l.follow(ctx)
		return err
	})
	return mirror, err
}

// CommitAt implements service.Log.
func (s *Store) CommitAt(ctx context.Context, slug string, number int64) (service.Commit, error) {
	mirror, err := s.current(ctx)
	if err != nil {
		return service.Commit{}, err
	}
	return mirror.CommitAt(ctx, slug, number)
}

// History implements service.Log.
func (s *Store) History(ctx context.Context, slug string, q service.HistoryQuery) (service.HistoryPage, error) {
	mirror, err := s.current(ctx)
	if err != nil {
		return service.HistoryPage{}, err
	}
	return mirror.History(ctx, slug, q)
}

// SaveSnapshot implements service.Snapshots.
func (s *Store) SaveSnapshot(ctx context.Context, slug string, snapshot service.Snapshot) (book.Time, error) {
	mirror, err := s.durable(ctx)
	if err != nil {
		return 0, err
	}
	return mirror.SaveSnapshot(ctx, slug, snapshot)
}

// Snapshots implements service.Snapshots.
func (s *Store) Snapshots(ctx context.Context, slug string) ([]service.SnapshotInfo, error) {
	mirror, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	return mirror.Snapshots(ctx, slug)
}

// LoadSnapshot implements service.Snapshots.
func (s *Store) LoadSnapshot(ctx context.Context, slug string, at book.Time) (service.Snapshot, error) {
	mirror, err := s.current(ctx)
	if err != nil {
		return service.Snapshot{}, err
	}
	return mirror.LoadSnapshot(ctx, slug, at)
}

// LabelSnapshot implements service.Snapshots.
func (s *Store) LabelSnapshot(ctx context.Context, slug string, at book.Time, label string) error {
	mirror, err := s.durable(ctx)
	if err != nil {
		return err
	}
	return mirror.LabelSnapshot(ctx, slug, at, label)
}

// DeleteSnapshot implements service.Snapshots.
func (s *Store) DeleteSnapshot(ctx context.Context, slug string, at book.Time) error {
	mirror, err := s.durable(ctx)
	if err != nil {
		return err
	}
	return mirror.DeleteSnapshot(ctx, slug, at)
}

// Export implements service.Transfer.
func (s *Store) Export(ctx context.Context, slug string, fn func(service.Archive) error) error {
	mirror, err := s.current(ctx)
	if err != nil {
		return err
	}
	return mirror.Export(ctx, slug, fn)
}
