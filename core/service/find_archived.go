package service

import (
	"context"
	"errors"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/search"
)

// CountInArchivedBooks counts the nodes of archived books that hold a text or
// its words, which Find passes over unless asked. It asks no model.
func (s *Service) CountInArchivedBooks(ctx context.Context, text string) (count int, err error) {
	shelf, err := s.Shelf(ctx)
	if err != nil {
		return 0, err
	}
	for _, info := range shelf {
		if !info.Archived {
			continue
		}
		b, err := s.Open(ctx, info.Slug)
		if errors.Is(err, fault.NotFound) {
			continue // deleted meanwhile
		}
		if err != nil {
			return 0, err
		}
		found := map[*book.Node]bool{}
		for _, hit := range s.Search(b, search.Query{Text: text, IncludeRetired: true, Limit: rankedHits}).Hits {
			found[hit.Node] = true
		}
		for holder := range b.Query(book.Query{Scope: book.Scope{IncludeRetired: true}, Text: text}) {
			found[holder.Node] = true
		}
		for _, n := range b.WithPrefix(book.ParseReference(text).Prefix) {
			found[n] = true
		}
		count += len(found)
	}
	return count, nil
}
