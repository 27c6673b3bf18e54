package service

import (
	"container/list"
	"context"
	"sync"
	"sync/atomic"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// warmBook is what the service keeps of one book between calls.
type warmBook struct {
	slug    string
	book    atomic.Pointer[book.Book]
	indexes indexes
	loading turn
	writing turn // writers of one process queue here rather than race in the store

	// Guarded by the cache's mutex.
	users  int
	weight int
	place  *list.Element
}

// publish offers next, derived from base, to later callers. Any version will do
// for them, since each catches up; the newest is merely cheapest.
func (w *warmBook) publish(base, next *book.Book) {
	for !w.book.CompareAndSwap(base, next) {
		if base = w.book.Load(); base != nil && base.Version().Number >= next.Version().Number {
			return
		}
	}
}

// turn is a mutex whose waiters give up with their context.
type turn chan struct{}

func (t turn) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (t turn) give() { <-t }

// cache keeps the most recently used books within a bound in bytes.
type cache struct {
	mu     sync.Mutex
	bound  int
	weight int
	books  map[string]*warmBook
	recent list.List // of *warmBook, most recent first
}

func newCache(bound int) *cache { return &cache{bound: bound, books: map[string]*warmBook{}} }

// acquire returns a slug's entry, which stays until it is released.
func (c *cache) acquire(slug string) *warmBook {
	c.mu.Lock()
	defer c.mu.Unlock()
	w := c.books[slug]
	if w == nil {
		w = &warmBook{slug: slug, loading: make(turn, 1), writing: make(turn, 1)}
		w.place = c.recent.PushBack(w)
		c.books[slug] = w
	}
	w.users++
	return w
}

func (c *cache) release(w *warmBook) {
	c.mu.Lock()
	defer c.mu.Unlock()
	w.users--
	b := w.book.Load()
	if b == nil {
		if w.users == 0 {
			c.evict(w)
		}
		return
	}
	weight := b.Weight() + w.indexes.weight()
	c.weight += weight - w.weight
	w.weight = weight
	c.recent.MoveToFront(w.place)
	for place := c.recent.Back(); c.weight > c.bound && place != w.place; {
		oldest, _ := place.Value.(*warmBook)
		place = place.Prev()
		if oldest.users == 0 {
			c.evict(oldest)
		}
	}
}

func (c *cache) evict(w *warmBook) {
	c.weight -= w.weight
	c.recent.Remove(w.place)
	delete(c.books, w.slug)
}

// warmFirst moves the books that are in the cache to the front of a list.
func (c *cache) warmFirst(books []BookInfo) []BookInfo {
	c.mu.Lock()
	defer c.mu.Unlock()
	var warm, cold []BookInfo
	for _, info := range books {
		if c.books[info.Slug] != nil {
			warm = append(warm, info)
		} else {
			cold = append(cold, info)
		}
	}
	return append(warm, cold...)
}

// peek returns the cached version of a book, or nil, without counting as a use.
func (c *cache) peek(slug string) *book.Book {
	c.mu.Lock()
	defer c.mu.Unlock()
	if w := c.books[slug]; w != nil {
		return w.book.Load()
	}
	return nil
}
