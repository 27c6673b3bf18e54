package service

import (
	"context"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/search"
)

// Reason says why Find lists a node. Nodes are listed in this order.
type Reason int

// The reasons.
const (
	ByReference Reason = iota // its id, or a toc number written #2-3
	ByRank
	BySubstring
)

// Found is a node that Find lists. Only one found ByRank has a score and a snippet.
type Found struct {
	search.Hit
	Reason Reason
}

// Findings are all that a text finds, each node once.
type Findings struct {
	Hits []Found
	// Ranking is the search behind the hits ByRank.
	Ranking search.Results
	// Hidden counts the retired nodes that were found and left out.
	Hidden int
}

// rankedHits bounds the ranking, whose tail holds only one word of many, so that
// literal matches still come early.
const rankedHits = 100

// Find looks for a text in every way that a person may mean it, in the books of
// BooksToWorkOn. With retired it lists retired nodes and archived books too.
func (s *Service) Find(ctx context.Context, in BookChoice, text string, retired bool) (Findings, error) {
	f := finder{showRetired: retired, seen: map[nodeOnShelf]bool{}}
	var named, literal []search.Hit
	q := search.Query{Text: text, IncludeRetired: retired, Limit: rankedHits}
	ranking, err := s.searchBooks(ctx, in, q, func(source search.Source) {
		named = append(named, referencedBy(source.Book, text)...)
		literal = append(literal, holding(source.Book, text)...)
		f.countHidden(source, text)
	})
	if err != nil {
		return Findings{}, err
	}
	f.Ranking = ranking
	f.addAll(bySlug(named), ByReference)
	f.addAll(ranking.Hits, ByRank)
	f.addAll(bySlug(literal), BySubstring)
	return f.Findings, nil
}

func bySlug(hits []search.Hit) []search.Hit {
	slices.SortStableFunc(hits, func(a, b search.Hit) int { return strings.Compare(a.Book.Slug(), b.Book.Slug()) })
	return hits
}

// NumberedBy returns the node that "#2-3" or "§2-3" names, or nil. Bare digits are words to search for.
func NumberedBy(b *book.Book, text string) *book.Node {
	if !strings.HasPrefix(text, "#") && !strings.HasPrefix(text, "§") {
		return nil
	}
	return b.AtNumber(book.ParseReference(text).Number)
}

type finder struct {
	Findings
	showRetired bool
	seen        map[nodeOnShelf]bool
}

// nodeOnShelf has the slug because a copied book keeps its ids.
type nodeOnShelf struct {
	slug string
	id   book.ID
}

func referencedBy(b *book.Book, text string) (hits []search.Hit) {
	for _, n := range b.WithPrefix(book.ParseReference(text).Prefix) {
		hits = append(hits, search.Hit{Book: b, Node: n})
	}
	if n := NumberedBy(b, text); n != nil {
		hits = append(hits, search.Hit{Book: b, Node: n})
	}
	return hits
}

func holding(b *book.Book, text string) (hits []search.Hit) {
	for found := range b.Query(book.Query{Scope: book.Scope{IncludeRetired: true}, Text: text}) {
		hits = append(hits, search.Hit{Book: b, Node: found.Node})
	}
	return hits
}

// countHidden counts the retired nodes that the ranking would list if it showed them.
func (f *finder) countHidden(source search.Source, text string) {
	b := source.Book
	if f.showRetired || b.Totals(book.Root).Live == b.Len() {
		return
	}
	for _, hit := range source.Index.Search(b, search.Query{Text: text, IncludeRetired: true, Limit: rankedHits}).Hits {
		if b.Retired(hit.Node.ID) {
			f.add(hit, ByRank)
		}
	}
}

func (f *finder) addAll(hits []search.Hit, why Reason) {
	for _, hit := range hits {
		f.add(hit, why)
	}
}

func (f *finder) add(hit search.Hit, why Reason) {
	key := nodeOnShelf{hit.Book.Slug(), hit.Node.ID}
	switch {
	case f.seen[key]:
	case !f.showRetired && hit.Book.Retired(hit.Node.ID):
		f.Hidden++
	default:
		f.Hits = append(f.Hits, Found{hit, why})
	}
	f.seen[key] = true
}
