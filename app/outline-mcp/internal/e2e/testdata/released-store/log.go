package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// CatchUp implements service.Log.
func (s *Store) CatchUp(ctx context.Context, slug string, have book.Version) (delta service.Delta, err error) {
	err = s.read(ctx, slug, func(b *shelved) error {
		delta.Head = b.info.Head
		if c, found := b.commitAt(have.Number); !found || c.Version != have {
			delta.Whole, delta.Nodes = true, slices.Collect(maps.Values(b.nodes))
			return nil
		}
		for _, c := range b.commits[have.Number:] {
			delta.Changes = append(delta.Changes, c.Changes...)
		}
		return nil
	})
	return delta, err
}

func (b *shelved) commitAt(number int64) (service.Commit, bool) {
	if number < 1 || number > int64(len(b.commits)) {
		return service.Commit{}, false
	}
	return b.commits[number-1], true
}

// CommitAt implements service.Log.
func (s *Store) CommitAt(ctx context.Context, slug string, number int64) (c service.Commit, err error) {
	err = s.read(ctx, slug, func(b *shelved) error {
		var found bool
		if c, found = b.commitAt(number); !found {
			return fault.NotFound.Errorf("book '%s' has no version %d", slug, number)
		}
		c.Changes = nil
		return nil
	})
	return c, err
}

// Commit implements service.Log.
func (s *Store) Commit(ctx context.Context, base book.Version, head service.BookInfo, c service.Commit) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return heldStore{s}.Commit(ctx, base, head, c)
}

// Exclusively implements service.Locker.
func (s *Store) Exclusively(ctx context.Context, slug string, fn func(service.Log) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if _, err := s.Usage(ctx, slug); err != nil {
		return err
	}
	return fn(heldStore{s})
}

// heldStore is the store as seen by the holder of its write lock.
type heldStore struct{ *Store }

func (s heldStore) Commit(ctx context.Context, base book.Version, head service.BookInfo, c service.Commit) error {
	return s.with(ctx, &s.mu, head.Slug, func(b *shelved) error {
		if b.info.Version != base {
			return service.ErrStale
		}
		b.info = head
		for _, change := range c.Changes {
			if change.After == nil {
				delete(b.nodes, change.Node)
			} else {
				b.nodes[change.Node] = change.After
			}
		}
		b.record(c)
		return nil
	})
}

func (b *shelved) record(c service.Commit) {
	b.commits = append(b.commits, c)
	for _, change := range c.Changes {
		b.byNode[change.Node] = append(b.byNode[change.Node], len(b.entries))
		b.entries = append(b.entries, service.Entry{Change: change, Version: c.Version.Number, Tool: c.Tool, Author: c.Author})
	}
}

// History implements service.Log.
func (s *Store) History(ctx context.Context, slug string, q service.HistoryQuery) (service.HistoryPage, error) {
	var matches []service.Entry
	consider := func(e service.Entry) {
		if within(e.At, q.Since, q.Until) && within(e.Version, q.FromVersion, q.ToVersion) {
			matches = append(matches, e)
		}
	}
	err := s.read(ctx, slug, func(b *shelved) error {
		if q.Node != book.Root {
			for _, at := range b.byNode[q.Node] {
				consider(b.entries[at])
			}
			return nil
		}
		for _, e := range b.entries {
			consider(e)
		}
		return nil
	})
	if q.NewestFirst {
		slices.SortStableFunc(matches, func(a, b service.Entry) int {
			return cmp.Or(cmp.Compare(b.Version, a.Version), cmp.Compare(b.At, a.At))
		})
	}
	page := service.HistoryPage{Entries: matches[min(q.Offset, len(matches)):], Total: len(matches)}
	if q.Limit > 0 {
		page.Entries = page.Entries[:min(q.Limit, len(page.Entries))]
	}
	return page, err
}

func within[N ~int64](value, low, high N) bool {
	return (low == 0 || value >= low) && (high == 0 || value <= high)
}
