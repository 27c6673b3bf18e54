package service

import (
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/search"
)

// Search ranks the nodes of a book that Open returned, with the index that the
// service keeps warm for it. It asks no model: Compare gives q.Meaning.
func (s *Service) Search(b *book.Book, q search.Query) search.Results {
	warm := s.cache.acquire(b.Slug())
	defer s.cache.release(warm)
	return warm.indexes.text.Search(b, q)
}

// SimilarTitle returns another active node of b whose title is nearly the same
// as n's, or nil.
func (s *Service) SimilarTitle(b *book.Book, n *book.Node) *book.Node {
	warm := s.cache.acquire(b.Slug())
	defer s.cache.release(warm)
	return warm.indexes.titles.Similar(b, n)
}
