package folders

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// CatchUp implements service.Log.
func (r *Router) CatchUp(ctx context.Context, slug string, have book.Version) (service.Delta, error) {
	store, err := r.Behind(ctx, slug)
	if err != nil {
		return service.Delta{}, err
	}
	return store.CatchUp(ctx, slug, have)
}

// Commit implements service.Log.
func (r *Router) Commit(ctx context.Context, base book.Version, head service.BookInfo, c service.Commit) error {
	store, err := r.Behind(ctx, head.Slug)
	if err != nil {
		return err
	}
	return store.Commit(ctx, base, head, c)
}

// Exclusively implements service.Locker.
func (r *Router) Exclusively(ctx context.Context, slug string, fn func(service.Log) error) error {
	store, err := r.Behind(ctx, slug)
	if err != nil {
		return err
	}
	return store.Exclusively(ctx, slug, fn)
}

// Usage implements service.Shelf.
func (r *Router) Usage(ctx context.Context, slug string) (service.Usage, error) {
	store, err := r.Behind(ctx, slug)
	if err != nil {
		return service.Usage{}, err
	}
	return store.Usage(ctx, slug)
}

// Delete implements service.Shelf.
func (r *Router) Delete(ctx context.Context, slug string, seen service.Usage) error {
	store, err := r.Behind(ctx, slug)
	if err != nil {
		return err
	}
	return store.Delete(ctx, slug, seen)
}

// CommitAt implements service.Log.
func (r *Router) CommitAt(ctx context.Context, slug string, number int64) (service.Commit, error) {
	store, err := r.Behind(ctx, slug)
	if err != nil {
		return service.Commit{}, err
	}
	return store.CommitAt(ctx, slug, number)
}

// History implements service.Log.
func (r *Router) History(ctx context.Context, slug string, q service.HistoryQuery) (service.HistoryPage, error) {
	store, err := r.Behind(ctx, slug)
	if err != nil {
		return service.HistoryPage{}, err
	}
	return store.History(ctx, slug, q)
}

// SaveSnapshot implements service.Snapshots.
func (r *Router) SaveSnapshot(ctx context.Context, slug string, snapshot service.Snapshot) (book.Time, error) {
	store, err := r.Behind(ctx, slug)
	if err != nil {
		return 0, err
	}
	return store.SaveSnapshot(ctx, slug, snapshot)
}

// Snapshots implements service.Snapshots.
func (r *Router) Snapshots(ctx context.Context, slug string) ([]service.SnapshotInfo, error) {
	store, err := r.Behind(ctx, slug)
	if err != nil {
		return nil, err
	}
	return store.Snapshots(ctx, slug)
}

// LoadSnapshot implements service.Snapshots.
func (r *Router) LoadSnapshot(ctx context.Context, slug string, at book.Time) (service.Snapshot, error) {
	store, err := r.Behind(ctx, slug)
	if err != nil {
		return service.Snapshot{}, err
	}
	return store.LoadSnapshot(ctx, slug, at)
}

// LabelSnapshot implements service.Snapshots.
func (r *Router) LabelSnapshot(ctx context.Context, slug string, at book.Time, label string) error {
	store, err := r.Behind(ctx, slug)
	if err != nil {
		return err
	}
	return store.LabelSnapshot(ctx, slug, at, label)
}

// DeleteSnapshot implements service.Snapshots.
func (r *Router) DeleteSnapshot(ctx context.Context, slug string, at book.Time) error {
	store, err := r.Behind(ctx, slug)
	if err != nil {
		return err
	}
	return store.DeleteSnapshot(ctx, slug, at)
}

// Export implements service.Transfer.
func (r *Router) Export(ctx context.Context, slug string, fn func(service.Archive) error) error {
	store, err := r.Behind(ctx, slug)
	if err != nil {
		return err
	}
	return store.Export(ctx, slug, fn)
}

// Install implements service.Transfer.
func (r *Router) Install(ctx context.Context, a service.Archive, replace bool) error {
	store, err := r.Behind(ctx, a.Book.Slug())
	if err != nil {
		return err
	}
	return store.Install(ctx, a, replace)
}
