package service

import (
	"context"
	"errors"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Located is a node with the book that holds it.
type Located struct {
	Book *book.Book
	Node *book.Node
}

// Locate finds an id or id prefix in all books, archived ones too, sorted by slug.
func (s *Service) Locate(ctx context.Context, ref string) (found []Located, err error) {
	parsed := book.ParseReference(ref)
	prefix := parsed.Prefix
	if parsed.Slug != "" && !Sees(ctx, parsed.Slug) {
		return nil, s.explainMissing(ctx, parsed.Slug, fault.NotFound)
	}
	if !prefix.Valid() {
		return nil, fault.Invalid.Errorf("%s is not an id: give a UUID or 8 or more of its first digits. Use search to find a title.", book.Quote(ref))
	}
	first, last := prefix.Range()
	slugs, err := s.store.Locate(ctx, first, last)
	if err != nil {
		return nil, err
	}
	slices.Sort(slugs)
	for _, slug := range slugs {
		b, err := s.Open(ctx, slug)
		if errors.Is(err, fault.NotFound) {
			continue // deleted meanwhile
		}
		if err != nil {
			return nil, err
		}
		for _, n := range b.WithPrefix(prefix) {
			found = append(found, Located{b, n})
		}
	}
	return found, nil
}

// Resolve is Book.Resolve, with a refusal that names the other book if an id is there.
func (s *Service) Resolve(ctx context.Context, b *book.Book, ref string) (*book.Node, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err // part of a title is slow to find, and a call may give thousands
	}
	n, err := b.Resolve(ref)
	if err != nil {
		return nil, s.explainElsewhere(ctx, b.Slug(), &unresolved{ref, err})
	}
	return n, nil
}

// History returns one page of a book's changes.
func (s *Service) History(ctx context.Context, slug string, q HistoryQuery) (HistoryPage, error) {
	if q.Until != 0 && q.Since > q.Until {
		return HistoryPage{}, fault.Invalid.Errorf("since (%s) is after until (%s): swap them", q.Since, q.Until)
	}
	if err := s.checkRead(ctx, slug); err != nil {
		return HistoryPage{}, err
	}
	page, err := s.store.History(ctx, slug, q)
	return page, s.explainMissing(ctx, slug, err)
}
