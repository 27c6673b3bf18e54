// Package service holds the use cases that need a store, and the ports that a
// store implements. Every read goes through Open and every edit through Write.
package service

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Options tune a Service. The zero value is ready to use.
type Options struct {
	// CacheBytes bounds the books kept in memory, by default to 512 MiB. Books
	// in use and the one used last stay, whatever their size.
	CacheBytes int
	// Clock defaults to time.Now.
	Clock func() time.Time
	// Embeddings, if they have a model, add meaning to searches.
	Embeddings Embeddings
}

const defaultCacheBytes = 512 << 20

// Service serves the books of one store. It is safe for concurrent use, and any
// number of services, in any number of processes, may share a store.
type Service struct {
	store Store
	cache *cache
	clock func() time.Time
	// embedder is nil without a model.
	embedder *embedder
}

// New returns a service over store.
func New(store Store, options Options) *Service {
	s := &Service{store: store, cache: newCache(cmp.Or(options.CacheBytes, defaultCacheBytes)), clock: options.Clock}
	if s.clock == nil {
		s.clock = time.Now
	}
	s.embedder = newEmbedder(options.Embeddings, s.clock)
	return s
}

// Now returns the time by the service's clock.
func (s *Service) Now() book.Time { return book.TimeOf(s.clock()) }

// Open returns the current version of a book: it holds every write that any
// process had acknowledged when Open was called. A warm book costs one small query.
func (s *Service) Open(ctx context.Context, slug string) (*book.Book, error) {
	if err := s.checkRead(ctx, slug); err != nil {
		return nil, err
	}
	warm := s.cache.acquire(slug)
	defer s.cache.release(warm)
	b, err := warm.current(ctx, s.store)
	s.embedder.notice(b)
	return b, s.explainMissing(ctx, slug, err)
}

// current catches the cached book up with the log.
func (w *warmBook) current(ctx context.Context, log Log) (*book.Book, error) {
	have := w.book.Load()
	if have == nil {
		// Callers that arrive together share one load.
		if err := w.loading.take(ctx); err != nil {
			return nil, err
		}
		defer w.loading.give()
		have = w.book.Load()
	}
	return w.catchUp(ctx, log, have)
}

func (w *warmBook) catchUp(ctx context.Context, log Log, have *book.Book) (*book.Book, error) {
	delta, err := log.CatchUp(ctx, w.slug, versionOf(have))
	if errors.Is(err, fault.NotFound) {
		w.book.CompareAndSwap(have, nil)
	}
	if err != nil {
		return nil, err
	}
	return w.advance(have, delta)
}

// advance applies what the store answered for have, which may be nil.
func (w *warmBook) advance(have *book.Book, delta Delta) (next *book.Book, err error) {
	switch {
	case delta.Whole || have == nil:
		next, err = book.Build(delta.Head, delta.Nodes)
	case delta.Head.Version == have.Version():
		return have, nil
	default:
		next, err = have.Advance(delta.Head, delta.Changes)
	}
	if err != nil {
		w.book.CompareAndSwap(have, nil)
		return nil, fault.Unavailable.Errorf("book '%s' is damaged in the store; restore the database from a backup: %w", w.slug, err)
	}
	w.publish(have, next)
	return next, nil
}
