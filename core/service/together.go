package service

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// BatchLog is the ability of a store, which must be a pointer, to answer for many
// books in a few round trips. storetest.RunBatchLog checks it.
type BatchLog interface {
	// CatchUpAll is CatchUp for the versions that have gives by slug. It may leave
	// out any book, and leaves out those that are missing, damaged or large.
	CatchUpAll(ctx context.Context, have map[string]book.Version) (map[string]Delta, error)
}

// openTogether returns, by slug, the current versions of those books that the store
// gives at once. The caller opens the others one by one, which reports any failure.
func (s *Service) openTogether(ctx context.Context, slugs []string) map[string]*book.Book {
	opened := map[string]*book.Book{}
	log, able := Ability[BatchLog](ctx, s.store, "")
	if !able {
		return opened
	}
	cached, have := map[string]*book.Book{}, map[string]book.Version{}
	for _, slug := range slugs {
		if book.CheckSlug(slug) != nil || !Sees(ctx, slug) {
			continue
		}
		if keeper, _ := Ability[BatchLog](ctx, s.store, slug); keeper == log {
			cached[slug] = s.cache.peek(slug)
			have[slug] = versionOf(cached[slug])
		}
	}
	if len(have) == 0 || len(slugs) == 1 && cached[slugs[0]] != nil {
		return opened // CatchUp does that as quickly
	}
	deltas, _ := log.CatchUpAll(ctx, have)
	for slug, delta := range deltas {
		warm := s.cache.acquire(slug)
		if b, err := warm.advance(cached[slug], delta); err == nil {
			opened[slug] = b
		}
		s.cache.release(warm)
	}
	return opened
}

func (s *Service) isCached(info BookInfo) bool {
	return versionOf(s.cache.peek(info.Slug)) == info.Version
}

func (s *Service) notCached(shelf []BookInfo) (slugs []string) {
	for _, info := range shelf {
		if !s.isCached(info) {
			slugs = append(slugs, info.Slug)
		}
	}
	return slugs
}

// versionOf returns the zero value for no book.
func versionOf(b *book.Book) book.Version {
	if b == nil {
		return book.Version{}
	}
	return b.Version()
}
