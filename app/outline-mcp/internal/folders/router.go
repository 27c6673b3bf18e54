package folders

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Listed is a folder book that a router should serve.
type Listed struct {
	markdown.BookFolderOptions
	// Spare is set for one that gives way to a stored book of its slug. Any other hides that book.
	Spare bool
}

// Router is the main store with the folder books beside it.
type Router struct {
	main   service.Store
	listed func() []Listed

	mu     sync.Mutex
	opened map[markdown.BookFolderOptions]*Store
}

var (
	_ service.Store  = (*Router)(nil)
	_ service.Router = (*Router)(nil)
)

// NewRouter asks listed for the folders at every call, since a checkout may change them.
func NewRouter(main service.Store, listed func() []Listed) *Router {
	return &Router{main: main, listed: listed, opened: map[markdown.BookFolderOptions]*Store{}}
}

// Close releases the folders' mirrors, and leaves the main store open.
func (r *Router) Close() (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, store := range r.opened {
		err = errors.Join(err, store.Close())
	}
	return err
}

// Behind implements service.Router.
func (r *Router) Behind(ctx context.Context, slug string) (service.Store, error) {
	if slug == "" {
		return r.main, nil
	}
	named, err := r.inForce(ctx, slices.DeleteFunc(r.listed(), func(l Listed) bool { return l.Slug != slug }))
	if err != nil || len(named) == 0 {
		return r.main, err
	}
	return r.Open(named[0].BookFolderOptions)
}

// Folders returns the folder books that are on the shelf, or would be if they opened.
func (r *Router) Folders(ctx context.Context) ([]Listed, error) { return r.inForce(ctx, r.listed()) }

func (r *Router) inForce(ctx context.Context, listed []Listed) ([]Listed, error) {
	if !slices.ContainsFunc(listed, func(l Listed) bool { return l.Spare }) {
		return listed, nil
	}
	stored, err := r.main.Books(ctx)
	return slices.DeleteFunc(listed, func(l Listed) bool {
		return l.Spare && slices.ContainsFunc(stored, func(b service.BookInfo) bool { return b.Slug == l.Slug })
	}), err
}

// Open returns the store of one folder, which the router keeps and closes.
func (r *Router) Open(options markdown.BookFolderOptions) (*Store, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if store := r.opened[options]; store != nil {
		return store, nil
	}
	store, err := Open(options)
	if err == nil {
		r.opened[options] = store
	}
	return store, err
}

// Books implements service.Shelf.
func (r *Router) Books(ctx context.Context) ([]service.BookInfo, error) {
	slugOf := func(b service.BookInfo) string { return b.Slug }
	return gather(ctx, r, slugOf, func(store service.Store) ([]service.BookInfo, error) { return store.Books(ctx) })
}

// Locate implements service.Shelf.
func (r *Router) Locate(ctx context.Context, first, last book.ID) ([]string, error) {
	slugOf := func(slug string) string { return slug }
	return gather(ctx, r, slugOf, func(store service.Store) ([]string, error) { return store.Locate(ctx, first, last) })
}

// gather asks every store. A folder that does not open spoils no other book: it
// is left out, and says why when it is asked for by name.
func gather[T any](ctx context.Context, r *Router, slugOf func(T) string, ask func(service.Store) ([]T, error)) ([]T, error) {
	all, err := ask(r.main)
	if err != nil {
		return nil, err
	}
	listed, err := r.Folders(ctx)
	if err != nil {
		return nil, err
	}
	for _, folder := range listed {
		all = slices.DeleteFunc(all, func(item T) bool { return slugOf(item) == folder.Slug })
		store, err := r.Open(folder.BookFolderOptions)
		if err != nil {
			continue
		}
		if items, err := ask(store); err == nil {
			all = append(all, items...)
		}
	}
	return all, ctx.Err()
}
