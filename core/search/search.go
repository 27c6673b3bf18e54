// Package search finds and ranks the nodes of books by their words and,
// given a comparison, by their meaning. It needs no store:
// an Index follows whichever version of a book it is given.
package search

import (
	"cmp"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/meaning"
)

// DefaultLimit is the number of hits that a Query with no Limit returns.
const DefaultLimit = 10

// Query says what to look for, and where.
type Query struct {
	// Text is plain words, a whole question too. A "quoted phrase" must occur in
	// each hit. No text is an error.
	Text string
	// Root, if set, is searched with its descendants.
	Root book.ID
	// Filter holds properties that each hit must have.
	Filter map[string]string
	// IncludeRetired is implied when Root itself is retired.
	IncludeRetired bool
	// Offset and Limit choose a page of the ranking, which they never change.
	Offset, Limit int
	// Layered puts the hits of an earlier source before near-equal ones of a later.
	Layered bool
	// Meaning, unless it is the zero value, is Text compared with the books' notes.
	Meaning meaning.Comparison

	// among, unless nil, counts the collection that the searched books are part of.
	among *census
}

// paged fills in the page that a query leaves open.
func (q Query) paged() Query {
	q.Offset = max(0, q.Offset)
	if q.Limit <= 0 {
		q.Limit = DefaultLimit
	}
	return q
}

// Results are one page of a ranking.
type Results struct {
	Hits []Hit
	// Matches counts the hits of all pages.
	Matches int
	// Corrections name the words that no node holds, and what stood in for them.
	Corrections []Correction
	// Unquoted is set when no node held the phrases that were quoted within a
	// longer query, so that their words were taken one by one.
	Unquoted bool
	// Notice is that of the query's Meaning.
	Notice string
}

// Correction is a folded word of the query and the words that it begins, or else
// those that are one letter away from it.
type Correction struct {
	Word  string
	Tried []string
}

// Hit is a node that holds at least one word of the query, or is near it in meaning.
type Hit struct {
	Book *book.Book
	Node *book.Node
	// Score orders the hits of one search, and means nothing beyond it.
	Score float64
	// Snippet is the passage of the body, or of a property, that matches
	// best, on one line. If only the title matches it is the start of the body.
	// Where meaning counts for more than words, it is from the nearest passage.
	Snippet string
	// Marks are the matching words in Snippet, in order and without overlap.
	Marks []Span
	// Similarity is the node's meaning.Match, or 0 without one.
	Similarity float64
	// ByMeaning is set for a hit that shares no word with the query. Its snippet
	// is the start of its nearest passage.
	ByMeaning bool
}

// SupersededBy returns the first node, not retired, that has a "supersedes" link to the hit, or nil.
func (h Hit) SupersededBy() *book.Node { return h.Book.SupersededBy(h.Node.ID) }

// Span is a range of bytes.
type Span struct{ Start, End int }

// Source is a version of a book with the index that follows that book.
type Source struct {
	Index *Index
	Book  *book.Book
}

// Search ranks the nodes of b, first bringing the index to that version. The
// results depend on b alone, never on the versions that the index saw before.
func (x *Index) Search(b *book.Book, q Query) Results { return Across([]Source{{x, b}}, q) }

// Across ranks the nodes of several books as one collection: a word weighs the
// same in all of them, so their scores compare. Ties keep the order of sources.
func Across(sources []Source, q Query) Results {
	q = q.paged()
	r := parse(q.Text)
	r.among = q.among
	p := newPlan(r, sources)
	p.blend = newBlend(p, r, sources, q)
	results := Results{Corrections: p.corrections, Notice: q.Meaning.Notice}
	if len(p.terms) == 0 && p.blend.whole == 0 {
		return results
	}
	found, matches := p.rankAll(sources, q)
	if matches == 0 && len(p.phrases) > 0 && p.loose {
		p.phrases = nil
		found, matches = p.rankAll(sources, q)
		results.Unquoted = matches > 0
	}
	results.Matches = matches
	found = found[min(q.Offset, len(found)):]
	for _, f := range found[:min(q.Limit, len(found))] {
		hit := Hit{Book: f.source.Book, Node: f.node, Score: f.score, Similarity: float64(f.match.Similarity), ByMeaning: f.wordless}
		if f.wordless {
			hit.Snippet, _ = excerpt(f.node.Body[f.match.Start:], nil, 0)
		} else {
			f.source.read(func(c *corpus) { hit.Snippet, hit.Marks = c.snippet(f.node, p, f.match) })
		}
		results.Hits = append(results.Hits, hit)
	}
	return results
}

// ranked is a hit before its snippet is made.
type ranked struct {
	source   Source
	node     *book.Node
	score    float64
	match    meaning.Match
	wordless bool
}

// rankAll returns, best first, at least the hits up to the end of the page.
func (p *plan) rankAll(sources []Source, q Query) (found []ranked, matches int) {
	matchedLayers := 0
	for _, source := range sources {
		share := layerShare(matchedLayers)
		source.read(func(c *corpus) {
			want := min(q.Offset, c.book.Len()) + min(q.Limit, c.book.Len())
			near := c.nearnessOf(p, q)
			best, count := c.rank(p, q, near, want)
			matches += count
			if q.Layered && count > 0 {
				matchedLayers++
			}
			for _, candidate := range best {
				found = append(found, ranked{source, c.docs[candidate.doc].node, share * float64(candidate.score), near.match(candidate.doc), near.isWordless(candidate.doc)})
			}
		})
	}
	slices.SortStableFunc(found, func(a, b ranked) int { return cmp.Compare(b.score, a.score) })
	return found, matches
}
