package search

import (
	"math/bits"
)

var (
	saturation   float32 = 1.2
	lengthShare  float32 = 0.6
	titleWeight  float32 = 2
	pieceShare   float32 = 0.5
	standInShare float32 = 0.5
	siblingShare float32 = 0.4
	parentShare  float32 = 0.5
	sectionShare float32 = 0.3
)

// tally is what a running query knows of a doc. Between queries all are zero.
type tally struct {
	own        float32
	terms      termSet
	inChildren termSet
}

// rank returns the best want docs in order, and how many match in all.
func (c *corpus) rank(p *plan, q Query, want int) (best []candidate, matches int) {
	in, exists := c.scopeOf(q)
	if !exists {
		return nil, 0
	}
	defer c.clearTallies()
	c.tallyTerms(p)
	required := p.requiredTerms()
	leaders := c.newLeaders(want)
	for _, d := range c.matched {
		t := &c.tallies[d]
		if t.terms&required == required && !in.hides(d) && in.admits(d) && (len(p.phrases) == 0 || c.holds(d, p.phrases)) {
			matches++
			leaders.offer(candidate{d, t.own + c.context(p, d)})
		}
	}
	return leaders.sorted(), matches
}

// tallyTerms scores each doc's own text by BM25.
func (c *corpus) tallyTerms(p *plan) {
	c.tallies = append(c.tallies, make([]tally, len(c.docs)-len(c.tallies))...)
	for i, term := range p.terms {
		bit := termSet(1) << i
		for _, stem := range term.stems {
			for _, posting := range c.lookUp(stem).postings {
				text := &c.texts[posting.text()]
				t := &c.tallies[text.doc]
				if text.doc == top || t.terms&bit != 0 {
					continue
				}
				if t.terms == 0 {
					c.matched = append(c.matched, text.doc)
				}
				count := titleWeight*float32(posting.inTitle()) + float32(posting.inBody())
				length := (text.title + text.body) / (p.title + p.body)
				t.own += term.weight * count * (saturation + 1) / (count + saturation*(1-lengthShare+lengthShare*length))
				t.terms |= bit
			}
		}
	}
	for _, d := range c.matched {
		c.tallies[c.docs[d].parent].inChildren |= c.tallies[d].terms
	}
}

func (c *corpus) clearTallies() {
	for _, d := range c.matched {
		c.tallies[d], c.tallies[c.docs[d].parent] = tally{}, tally{}
	}
	c.matched = c.matched[:0]
}

// context scores the terms that a doc lacks and its surroundings have.
func (c *corpus) context(p *plan, d docID) float32 {
	doc := &c.docs[d]
	lacks := ^c.tallies[d].terms
	parent := &c.tallies[doc.parent]
	return parentShare*p.weightOf(lacks&parent.terms) +
		siblingShare*p.weightOf(lacks&(c.tallies[doc.previous].terms|c.tallies[doc.next].terms)) +
		sectionShare*p.weightOf(lacks&parent.inChildren)
}

func (p *plan) weightOf(terms termSet) (weight float32) {
	for ; terms != 0; terms &= terms - 1 {
		weight += p.terms[bits.TrailingZeros64(uint64(terms))].weight
	}
	return weight
}
