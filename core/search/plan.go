package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

// termSet has a bit for each term of a plan.
type termSet uint64

// one returns 1 if the set has term i, else 0.
func (s termSet) one(i int) float32 { return float32(int32(s >> (i & (maxTerms - 1)) & 1)) }

const noTerm = -1

// How much of its weight a term keeps when it is less than a word of the query.
const (
	pieceShare   = 0.5 // a part of a name, one character of a run, or another form of a word
	standInShare = 0.5 // a guess at a word that no node holds
)

// maxTerms is how many terms count: of a longer query, the weightiest.
const maxTerms = 64

// term is a distinct stem of the query.
type term struct {
	queryWord
	stem string
	// stems are those that count as the term: its own, or its stand-ins.
	stems  []string
	texts  int // that hold it, in all books
	weight float32
	// otherForms is set for a term that holds the other forms of a word which occurs as typed too.
	otherForms bool
}

// plan is a request weighed against all the books that are searched.
type plan struct {
	terms       []term
	phrases     []phrase
	loose       bool
	corrections []Correction
	// The mean lengths of a title and a body.
	title, body float32
	blend       blend
}

// census counts a collection of books for the terms of one query.
type census struct {
	nodes int
	total lengths
	// texts has, for each term's stem, how many hold it.
	texts map[string]int
}

func (s *census) add(source Source, terms []term) {
	if s.texts == nil {
		s.texts = map[string]int{}
	}
	source.read(func(c *corpus) {
		s.nodes += c.book.Len()
		s.total.title += c.lengths.title
		s.total.body += c.lengths.body
		for _, t := range terms {
			s.texts[t.stem] += int(c.stemSpelled(t.stem).texts)
		}
	})
}

func termsOf(r request) (terms []term) {
	for _, w := range r.words {
		stem := words.Stem(w.spelling)
		if !slices.ContainsFunc(terms, func(t term) bool { return t.stem == stem }) {
			terms = append(terms, term{queryWord: w, stem: stem, stems: []string{stem}})
		}
	}
	return terms
}

func newPlan(r request, sources []Source) *plan {
	p := &plan{terms: termsOf(r), phrases: r.phrases, loose: r.loose}
	if len(p.terms) == 0 {
		return p
	}
	counted := r.among
	if counted == nil {
		counted = &census{}
		for _, source := range sources {
			counted.add(source, p.terms)
		}
	}
	for i := range p.terms {
		p.terms[i].texts = counted.texts[p.terms[i].stem]
	}
	p.title = float32(counted.total.title+1) / float32(counted.nodes+1)
	p.body = float32(counted.total.body+1) / float32(counted.nodes+1)
	p.addOtherForms(sources)
	p.weigh(sources, counted.nodes)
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
	if t.kind == words.Part || t.kind == words.Character || t.otherForms {
		return pieceShare
	}
	return 1
}

func (p *plan) weightOf(terms termSet) (weight float32) {
	for ; terms != 0; terms &= terms - 1 {
		weight += p.terms[bits.TrailingZeros64(uint64(terms))].weight
	}
	return weight
}

// mark notes on each stem of the plan which term it counts as, until unmark is called.
func (c *corpus) mark(p *plan) (unmark func()) {
	var marked []*stem
	for i := range p.terms {
		for _, spelling := range p.terms[i].stems {
			if s := c.stemSpelled(spelling); s.texts > 0 {
				s.term = uint8(i + 1)
				marked = append(marked, s)
			}
		}
	}
	return func() {
		for _, s := range marked {
			s.term = 0
		}
	}
}

// termOf returns the marked term that a word counts as, or noTerm.
func (c *corpus) termOf(w wordID) int { return int(c.stems[c.words[w].stem].term) - 1 }
