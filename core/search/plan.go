package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

// termSet has a bit for each term of a plan.
type termSet uint64

const (
	maxTerms       = 64 // of a longer query, the weightiest count
	maxCorrections = 8  // words of a query that fall back
	maxStandIns    = 16 // for one such word
	minPrefixChars = 3
	minTypoChars   = 4
)

// term is a distinct stem of the query.
type term struct {
	queryWord
	stem string
	// stems are those that count as the term: its own, or its stand-ins.
	stems  []string
	texts  int // that hold it, in all books
	weight float32
}

// plan is a request weighed against all the books that are searched.
type plan struct {
	terms       []term
	phrases     []phrase
	loose       bool
	corrections []Correction
	// The mean lengths of a title and a body.
	title, body float32
}

func newPlan(r request, sources []Source) *plan {
	p := &plan{phrases: r.phrases, loose: r.loose}
	for _, w := range r.words {
		stem := words.Stem(w.spelling)
		if !slices.ContainsFunc(p.terms, func(t term) bool { return t.stem == stem }) {
			p.terms = append(p.terms, term{queryWord: w, stem: stem, stems: []string{stem}})
		}
	}
	if len(p.terms) == 0 {
		return p
	}
	var nodes int
	var total lengths
	for _, source := range sources {
		source.read(func(c *corpus) {
			nodes += c.book.Len()
			total.title += c.lengths.title
			total.body += c.lengths.body
			for i := range p.terms {
				p.terms[i].texts += int(c.lookUp(p.terms[i].stem).texts)
			}
		})
	}
	p.title = float32(total.title+1) / float32(nodes+1)
	p.body = float32(total.body+1) / float32(nodes+1)
	p.weigh(sources, nodes)
	return p
}

// weigh gives each term its weight, and keeps the weightiest of those that occur.
func (p *plan) weigh(sources []Source, nodes int) {
	attempts := 0
	for i := range p.terms {
		t := &p.terms[i]
		share := t.share()
		if t.texts == 0 && t.mayFallBack() && attempts < maxCorrections {
			attempts++
			share *= standInShare
			if tried := t.fallBack(sources); len(tried) > 0 {
				p.corrections = append(p.corrections, Correction{t.spelling, tried})
			}
		}
		texts := float64(min(t.texts, nodes))
		t.weight = share * float32(math.Log1p((float64(nodes)-texts+0.5)/(texts+0.5)))
	}
	p.terms = slices.DeleteFunc(p.terms, func(t term) bool { return t.texts == 0 })
	if len(p.terms) > maxTerms {
		slices.SortStableFunc(p.terms, func(a, b term) int { return cmp.Compare(b.weight, a.weight) })
		p.terms = p.terms[:maxTerms]
	}
}

// share is how much of its full weight a term has.
func (t *term) share() float32 {
	if t.kind == words.Part || t.kind == words.Character {
		return pieceShare
	}
	return 1
}

func (t *term) mayFallBack() bool {
	return (t.kind == words.Word || t.kind == words.Name) && !t.quoted && !t.common &&
		utf8.RuneCountInString(t.spelling) >= minPrefixChars && strings.ContainsFunc(t.spelling, unicode.IsLetter)
}

// fallBack lets the words that the term begins stand in for it, or else those
// that it is a slip for. It returns them, the most used first.
func (t *term) fallBack(sources []Source) (tried []string) {
	found := standIns(sources, func(c *corpus) []string { return c.beginning(t.spelling) })
	if len(found) == 0 && utf8.RuneCountInString(t.spelling) >= minTypoChars {
		found = standIns(sources, func(c *corpus) []string { return c.near(t.spelling) })
	}
	t.stems = nil
	for _, s := range found {
		t.stems = append(t.stems, s.stem)
		t.texts += s.texts
		tried = append(tried, s.spelling)
	}
	return tried
}

type standIn struct {
	spelling, stem string
	texts          int
}

// standIns returns the most used of the spellings that find names, one for each stem.
func standIns(sources []Source, find func(*corpus) []string) (found []standIn) {
	for _, source := range sources {
		source.read(func(c *corpus) {
			for _, spelling := range find(c) {
				if w := c.lookUp(spelling); !w.common {
					found = append(found, standIn{spelling: spelling, stem: c.words[w.stem].spelling})
				}
			}
		})
	}
	slices.SortFunc(found, func(a, b standIn) int {
		return cmp.Or(strings.Compare(a.stem, b.stem), strings.Compare(a.spelling, b.spelling))
	})
	found = slices.CompactFunc(found, func(a, b standIn) bool { return a.stem == b.stem })
	for _, source := range sources {
		source.read(func(c *corpus) {
			for i := range found {
				found[i].texts += int(c.lookUp(found[i].stem).texts)
			}
		})
	}
	slices.SortStableFunc(found, func(a, b standIn) int { return cmp.Compare(b.texts, a.texts) })
	return found[:min(len(found), maxStandIns)]
}

// mark notes on each stem of the plan which terms it counts as, until unmark is called.
func (c *corpus) mark(p *plan) (unmark func()) {
	each := func(change func(stem *word, as termSet)) {
		for i := range p.terms {
			for _, stem := range p.terms[i].stems {
				if id, known := c.spelled[stem]; known {
					change(&c.words[id], 1<<i)
				}
			}
		}
	}
	each(func(stem *word, as termSet) { stem.terms |= as })
	return func() { each(func(stem *word, _ termSet) { stem.terms = 0 }) }
}

// termsOf returns the marked terms that a word counts as.
func (c *corpus) termsOf(w wordID) termSet { return c.words[c.words[w].stem].terms }
