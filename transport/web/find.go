package web

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/search"
)

// rankedHits bounds the ranking, whose tail holds only one word of many, so that
// literal matches still reach the first page.
const rankedHits = 100

// tier says why a node was found. Tiers are listed in this order.
type tier int

const (
	byReference tier = iota
	byRank
	bySubstring
)

type hit struct {
	search.Hit
	tier tier
}

// findings are all that a query finds, each node once.
type findings struct {
	hits []hit
	// ranking is the ranked search behind the hits of tier byRank.
	ranking search.Results
	// hidden counts the retired nodes that were found and left out.
	hidden int

	showRetired bool
	seen        map[shelfID]bool
}

// shelfID names a node on the whole shelf: a copied book keeps its ids.
type shelfID struct {
	slug string
	id   book.ID
}

func (v *view) find(ctx context.Context, books []*book.Book, text string, showRetired bool) (*findings, error) {
	f := &findings{showRetired: showRetired, seen: map[shelfID]bool{}}
	ref := book.ParseReference(text)
	for _, b := range books {
		named := b.WithPrefix(ref.Prefix)
		if n := b.AtNumber(markedNumber(text)); n != nil {
			named = append(named, n)
		}
		for _, n := range named {
			f.add(search.Hit{Book: b, Node: n}, byReference, b.Retired(n.ID))
		}
	}
	if err := v.rank(ctx, f, books, text); err != nil {
		return nil, err
	}
	for _, b := range books {
		v.countHidden(f, b, text)
		for found := range b.Query(book.Query{Scope: book.Scope{IncludeRetired: true}, Text: text}) {
			f.add(search.Hit{Book: b, Node: found.Node}, bySubstring, found.Retired)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (v *view) rank(ctx context.Context, f *findings, books []*book.Book, text string) (err error) {
	q := search.Query{Text: text, IncludeRetired: f.showRetired, Limit: rankedHits}
	if len(books) == 1 {
		f.ranking = v.service.Search(books[0], q)
	} else {
		f.ranking, err = v.service.SearchShelf(ctx, q)
	}
	for _, h := range f.ranking.Hits {
		f.add(h, byRank, false)
	}
	return err
}

// countHidden adds the retired nodes that the ranking would list if it showed them.
func (v *view) countHidden(f *findings, b *book.Book, text string) {
	if f.showRetired || b.Totals(book.Root).Live == b.Len() {
		return
	}
	for _, h := range v.service.Search(b, search.Query{Text: text, IncludeRetired: true, Limit: rankedHits}).Hits {
		if b.Retired(h.Node.ID) {
			f.add(h, byRank, true)
		}
	}
}

func (f *findings) add(h search.Hit, why tier, retired bool) {
	key := shelfID{h.Book.Slug(), h.Node.ID}
	switch {
	case f.seen[key]:
	case retired && !f.showRetired:
		f.hidden++
	default:
		f.hits = append(f.hits, hit{h, why})
	}
	f.seen[key] = true
}

// markedNumber returns the toc number in "#2-3" or "§2-3". Bare digits are words to search for.
func markedNumber(text string) string {
	if strings.HasPrefix(text, "#") || strings.HasPrefix(text, "§") {
		return book.ParseReference(text).Number
	}
	return ""
}

// piece is part of a snippet.
type piece struct {
	Text   string
	Marked bool
}

func pieces(text string, marks []search.Span) (split []piece) {
	at := 0
	for _, mark := range marks {
		split = append(split, piece{text[at:mark.Start], false}, piece{text[mark.Start:mark.End], true})
		at = mark.End
	}
	if at < len(text) {
		split = append(split, piece{text[at:], false})
	}
	return split
}

// firstMatch finds part in text in any letter case.
func firstMatch(text, part string) []search.Span {
	lower := strings.ToLower(text)
	at := strings.Index(lower, strings.ToLower(part))
	if at < 0 {
		return nil
	}
	// Lowering keeps the count of characters, though not that of bytes.
	chars, from := []rune(text), utf8.RuneCountInString(lower[:at])
	start := len(string(chars[:from]))
	return []search.Span{{Start: start, End: start + len(string(chars[from:from+utf8.RuneCountInString(part)]))}}
}
