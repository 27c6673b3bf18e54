package search

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

// A node's score by words is measured against the weight of the whole query, the
// words that no node has included, and its similarity is added to that. So words
// decide where a node has most of them, and meaning where none has.
const (
	// meaningShare is what a similarity of 1 is worth, in whole queries.
	meaningShare = 4.0 / 3
	// A node that shares no word is a hit from this similarity, and so many of a book at most.
	leastSimilarity = 0.2
	mostWordless    = 25
)

// Prepare brings the index to a version of a book ahead of a search.
func (x *Index) Prepare(b *book.Book) { Source{Index: x, Book: b}.read(func(*corpus) {}) }

// blend is how a plan weighs meaning. The zero value ranks by words alone.
type blend struct {
	// whole is the score of a node that has each word of the query once.
	whole float32
	typed termSet
	// best is the highest similarity in all books.
	best float32
	// names are the terms that are spelled as code is, and single is set when the query is one word or name.
	names  termSet
	single bool
	text   string
}

func newBlend(p *plan, r request, sources []Source, q Query) (b blend) {
	var nodes, embedded int
	for _, source := range sources {
		nodes += source.Book.Len()
		for _, m := range q.Meaning.Matches[source.Book] {
			b.best = max(b.best, m.Similarity)
			embedded++
		}
	}
	if embedded == 0 {
		return blend{}
	}
	stems := map[string]bool{}
	for _, w := range r.words {
		stems[words.Stem(w.spelling)] = true
	}
	b.typed = p.typedTerms()
	absent := max(0, min(len(stems), maxTerms)-bits.OnesCount64(uint64(b.typed)))
	rarest := float32(math.Log1p((float64(nodes) - 0.5) / 1.5))
	b.whole = p.weightOf(b.typed) + float32(absent)*rarest
	b.text = strings.TrimSpace(q.Text)
	b.single = absent == 0 && len(p.corrections) == 0 && !strings.ContainsFunc(b.text, unicode.IsSpace)
	for i, t := range p.terms {
		if t.kind == words.Name && len(t.stems) == 1 && t.stems[0] == t.stem {
			b.names |= 1 << i
		}
	}
	return b
}

// typedTerms leaves out those that only add other forms of a word.
func (p *plan) typedTerms() (typed termSet) {
	for i, t := range p.terms {
		if !t.otherForms {
			typed |= 1 << i
		}
	}
	return typed
}

// nearness is a comparison's matches, by doc.
type nearness struct {
	*corpus
	plan    *plan
	matches []meaning.Match
	// ofDoc holds an index into matches plus one, or 0 for a doc with no vector.
	ofDoc []int32
	// nearest are the hits that hold no word of the query.
	nearest []candidate
}

// nearnessOf returns nil when words alone rank.
func (c *corpus) nearnessOf(p *plan, q Query) *nearness {
	if p.blend.whole == 0 {
		return nil
	}
	n := &nearness{corpus: c, plan: p, matches: q.Meaning.Matches[c.book], ofDoc: make([]int32, len(c.docs))}
	c.lastMatched = append(c.lastMatched, make([]docID, max(0, len(n.matches)-len(c.lastMatched)))...)
	for i, m := range n.matches {
		if c.docs[c.lastMatched[i]].node != m.Node {
			c.lastMatched[i] = c.ids[m.Node.ID]
		}
		n.ofDoc[c.lastMatched[i]] = int32(i + 1)
	}
	return n
}

// match is the zero value for a doc with no vector.
func (n *nearness) match(d docID) meaning.Match {
	if n == nil || n.ofDoc[d] == 0 {
		return meaning.Match{}
	}
	return n.matches[n.ofDoc[d]-1]
}

// gain is what meaning adds to a hit by words.
func (n *nearness) gain(r *row) float32 {
	if n == nil {
		return 0
	}
	b, m := &n.plan.blend, n.match(r.doc)
	switch {
	case n.isNamed(r):
		m.Similarity = b.best // so that nothing passes it for its meaning
	case m.Node == nil:
		m.Similarity = b.best * min(1, r.score/b.whole) // taken to be as near as its words are
	}
	return meaningShare * b.whole * m.Similarity
}

// isNamed reports whether the query names a doc: by its title, or by a name in it.
func (n *nearness) isNamed(r *row) bool {
	b := &n.plan.blend
	if b.single && r.terms&b.typed == b.typed || b.names != 0 && r.terms&b.names == b.names {
		return true
	}
	return r.inTitle&b.typed == b.typed && strings.EqualFold(n.docs[r.doc].node.Title, b.text)
}

// wordless returns the nearest docs in scope that hold no word of the query.
func (n *nearness) wordless(in *scope) []candidate {
	if n == nil {
		return nil
	}
	nearest := n.newLeaders(mostWordless, len(n.matches))
	for d := docID(1); int(d) < len(n.docs); d++ {
		similarity := n.match(d).Similarity
		score := meaningShare * n.plan.blend.whole * similarity
		if similarity >= leastSimilarity && score >= nearest.last.score && n.corpus.ofDoc[d].row == 0 && !in.hides(d) && in.admits(&row{doc: d}) {
			nearest.offer(candidate{d, score})
		}
	}
	n.nearest = nearest.sorted()
	return n.nearest
}

func (n *nearness) isWordless(d docID) bool {
	return n != nil && slices.ContainsFunc(n.nearest, func(c candidate) bool { return c.doc == d })
}
