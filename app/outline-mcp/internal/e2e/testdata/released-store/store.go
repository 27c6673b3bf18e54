// Package memory is a store that lives as long as its process, for tests and
// for embedding.
package memory

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Store keeps books in memory. Several services may share one.
type Store struct {
	writing sync.Mutex // held for a whole write or exclusive turn
	mu      sync.RWMutex
	books   map[string]*shelved
}

var _ service.Store = (*Store)(nil)

type shelved struct {
	info      service.BookInfo
	nodes     map[book.ID]*book.Node
	commits   []service.Commit // commits[i] made version i+1
	entries   []service.Entry
	byNode    map[book.ID][]int // indexes into entries
	snapshots []service.Snapshot
}

// New returns an empty store.
func New() *Store { return &Store{books: map[string]*shelved{}} }

func (s *Store) with(ctx context.Context, lock sync.Locker, slug string, fn func(*shelved) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	lock.Lock()
	defer lock.Unlock()
	b := s.books[slug]
	if b == nil {
		return fault.NotFound.Errorf("book '%s' not found", slug)
	}
	return fn(b)
}

func (s *Store) read(ctx context.Context, slug string, fn func(*shelved) error) error {
	return s.with(ctx, s.mu.RLocker(), slug, fn)
}

func (s *Store) write(ctx context.Context, slug string, fn func(*shelved) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.with(ctx, &s.mu, slug, fn)
}

// Books implements service.Shelf.
func (s *Store) Books(ctx context.Context) (books []service.BookInfo, err error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, b := range s.books {
		books = append(books, b.info)
	}
	return books, ctx.Err()
}

func (b *shelved) usage() service.Usage {
	return service.Usage{Version: b.info.Version, Nodes: len(b.nodes), Entries: len(b.entries), Snapshots: len(b.snapshots)}
}

// Usage implements service.Shelf.
func (s *Store) Usage(ctx context.Context, slug string) (usage service.Usage, err error) {
	err = s.read(ctx, slug, func(b *shelved) error {
		usage = b.usage()
		return nil
	})
	return usage, err
}

// Delete implements service.Shelf.
func (s *Store) Delete(ctx context.Context, slug string, seen service.Usage) error {
	return s.write(ctx, slug, func(b *shelved) error {
		if b.usage() != seen {
			return service.ErrStale
		}
		delete(s.books, slug)
		return nil
	})
}

// Locate implements service.Shelf.
func (s *Store) Locate(ctx context.Context, first, last book.ID) (slugs []string, err error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for slug, b := range s.books {
		for id := range b.nodes {
			if id.Compare(first) >= 0 && id.Compare(last) <= 0 {
				slugs = append(slugs, slug)
				break
			}
		}
	}
	return slugs, ctx.Err()
}

// Export implements service.Transfer.
func (s *Store) Export(ctx context.Context, slug string, fn func(service.Archive) error) error {
	var archive service.Archive
	err := s.read(ctx, slug, func(b *shelved) (err error) {
		archive.Commits, archive.Snapshots = service.Each(b.commits), service.Each(slices.Clone(b.snapshots))
		archive.Book, err = book.Build(b.info.Head, slices.Collect(maps.Values(b.nodes)))
		return err
	})
	if err != nil {
		return err
	}
	return fn(archive)
}

// Install implements service.Transfer.
func (s *Store) Install(ctx context.Context, a service.Archive, replace bool) error {
	b := &shelved{info: service.InfoOf(a.Book), nodes: map[book.ID]*book.Node{}, byNode: map[book.ID][]int{}}
	for n := range a.Book.Nodes() {
		b.nodes[n.ID] = n
	}
	for c, err := range a.Commits {
		if err != nil {
			return err
		}
		b.record(c)
	}
	for snapshot, err := range a.Snapshots {
		if err != nil {
			return err
		}
		b.snapshots = append(b.snapshots, snapshot)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.books[b.info.Slug] != nil && !replace {
		return fault.Conflict.Errorf("book '%s' already exists", b.info.Slug)
	}
	s.books[b.info.Slug] = b
	return nil
}
