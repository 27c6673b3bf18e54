package service

import (
	"context"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/search"
)

// SearchShelf ranks the nodes of all books together. Archived books count only
// with q.IncludeRetired.
func (s *Service) SearchShelf(ctx context.Context, q search.Query) (search.Results, error) {
	return s.searchBooks(ctx, BookChoice{}, q, func(search.Source) {})
}

// searchBooks ranks the books of BooksToWorkOn, and shows each to visit once, in any order.
func (s *Service) searchBooks(ctx context.Context, in BookChoice, q search.Query, visit func(search.Source)) (search.Results, error) {
	var held heldBooks
	defer held.release(s.cache)
	var turns *search.Turns
	err := s.eachSource(ctx, in, q.IncludeRetired, func(source search.Source) {
		visit(source)
		if turns == nil && held.take(s.cache, source) {
			return
		}
		if turns == nil {
			turns = search.InTurns(q)
			for _, earlier := range held.sources {
				turns.Count(earlier)
			}
			held.release(s.cache)
		}
		turns.Count(source)
	})
	if err != nil {
		return search.Results{}, err
	}
	if turns == nil {
		slices.SortFunc(held.sources, func(a, b search.Source) int { return strings.Compare(a.Book.Slug(), b.Book.Slug()) })
		return s.across(ctx, held.sources, q), nil
	}
	err = s.eachSource(ctx, in, q.IncludeRetired, func(source search.Source) {
		turns.Rank(source, s.Compare(ctx, q.Text, source.Book))
	})
	return turns.Results(), err
}

// eachSource begins with the books that are in the cache. In any fixed order, a
// shelf just larger than the cache would evict each book before its turn.
func (s *Service) eachSource(ctx context.Context, in BookChoice, archived bool, use func(search.Source)) error {
	for b, err := range s.booksInOrder(ctx, in, archived, s.cache.warmFirst) {
		if err != nil {
			return err
		}
		warm := s.cache.acquire(b.Slug())
		use(search.Source{Index: &warm.indexes.text, Book: b})
		s.cache.release(warm)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}

// heldBooks stay in the cache until they have been ranked together.
type heldBooks struct {
	sources []search.Source
	warm    []*warmBook
	weight  int
}

// take reports false for a book that does not fit beside the others.
func (h *heldBooks) take(c *cache, source search.Source) bool {
	source.Index.Prepare(source.Book)
	h.weight += source.Book.Weight() + source.Index.Weight()
	if h.weight > c.bound && len(h.sources) > 0 {
		return false
	}
	h.sources = append(h.sources, source)
	h.warm = append(h.warm, c.acquire(source.Book.Slug()))
	return true
}

func (h *heldBooks) release(c *cache) {
	for _, warm := range h.warm {
		c.release(warm)
	}
	*h = heldBooks{}
}
