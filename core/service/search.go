package service

import (
	"context"
	"errors"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/search"
)

// Search ranks the nodes of a book that Open returned, with the index that the
// service keeps warm for it.
func (s *Service) Search(b *book.Book, q search.Query) search.Results {
	warm := s.cache.acquire(b.Slug())
	defer s.cache.release(warm)
	return warm.indexes.text.Search(b, q)
}

// SearchShelf ranks the nodes of all books together. Archived books count only
// with q.IncludeRetired.
func (s *Service) SearchShelf(ctx context.Context, q search.Query) (search.Results, error) {
	shelf, err := s.Shelf(ctx)
	if err != nil {
		return search.Results{}, err
	}
	var sources []search.Source
	for _, info := range shelf {
		if info.Archived && !q.IncludeRetired {
			continue
		}
		warm := s.cache.acquire(info.Slug)
		defer s.cache.release(warm) // Every book stays in use until the ranking is done.
		b := warm.book.Load()
		// The shelf has just named the current version, which saves a query for each warm book.
		if b == nil || b.Version() != info.Version {
			b, err = warm.current(ctx, s.store)
		}
		switch {
		case errors.Is(err, fault.NotFound): // deleted meanwhile
			err = nil
		case err != nil:
			return search.Results{}, err
		default:
			sources = append(sources, search.Source{Index: &warm.indexes.text, Book: b})
		}
	}
	return search.Across(sources, q), nil
}

// SimilarTitle returns another active node of b whose title is nearly the same
// as n's, or nil.
func (s *Service) SimilarTitle(b *book.Book, n *book.Node) *book.Node {
	warm := s.cache.acquire(b.Slug())
	defer s.cache.release(warm)
	return warm.indexes.titles.Similar(b, n)
}
