package search

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

// The finalists of a book are read word by word and earn bonuses, each a share
// of the weight of the terms concerned. Bonuses only add, so the finalists stay
// ahead of the rest and no page of the ranking depends on another.
const (
	finalists = 50

	proximityShare = 0.25 // next to another term; half as much one word further, and so on
	spellingShare  = 0.1  // in the very form that was typed
	namingShare    = 0.5  // a title that is the query
	linkShare      = 0.1  // linked with another finalist: of the lower of their scores

	mostWordsRead = 10_000
	mostLinksRead = 64
)

func (c *corpus) refine(p *plan, best []candidate) {
	defer c.mark(p)()
	typed := make([]wordID, len(p.terms))
	for i := range p.terms {
		typed[i] = c.wordIDs[p.terms[i].spelling]
	}
	linked := c.linkedScores(best)
	for i, finalist := range best {
		best[i].score += c.wording(p, finalist.doc, typed) + namingShare*c.naming(p, finalist.doc) + linkShare*linked[i]
	}
	slices.SortFunc(best, c.compare)
}

// wording rewards terms that stand close together, and those spelled as typed.
func (c *corpus) wording(p *plan, d docID, typed []wordID) (bonus float32) {
	var closeness [maxTerms]float32
	var asTyped termSet
	position, last, lastPosition := 0, noTerm, 0
	for w, overlay := range tokens(c.texts[c.docs[d].text].stream) {
		if position > mostWordsRead {
			break
		}
		if w == gap {
			last = noTerm
		} else if !overlay && !c.words[w].common {
			position++
		}
		i := c.termOf(w)
		if i == noTerm {
			continue
		}
		if w == typed[i] {
			asTyped |= 1 << i
		}
		if p.terms[i].kind == words.Character { // Its pairs speak for it.
			continue
		}
		if last != noTerm && last != i && position > lastPosition {
			gain := min(p.terms[i].weight, p.terms[last].weight) / float32(position-lastPosition)
			closeness[i], closeness[last] = max(closeness[i], gain), max(closeness[last], gain)
		}
		last, lastPosition = i, position
	}
	for _, gain := range closeness[:len(p.terms)] {
		bonus += proximityShare * gain
	}
	return bonus + spellingShare*p.weightOf(asTyped)
}

// naming is the weight of the terms in a doc's title, scaled by how much of the
// query they are and by how much of the title.
func (c *corpus) naming(p *plan, d docID) float32 {
	inTitle := p.weightOf(c.rows[c.ofDoc[d].row].inTitle)
	if inTitle == 0 {
		return 0
	}
	var matching, all float32
	for w := range tokens(c.texts[c.docs[d].text].stream) {
		if w == gap {
			break
		}
		if c.termOf(w) != noTerm {
			matching++
		} else if c.words[w].common {
			continue
		}
		all++
	}
	return inTitle * inTitle / p.weightOf(1<<len(p.terms)-1) * matching / all
}

// linkedScores returns, for each finalist, the best that it shares with one that it is linked to or from.
func (c *corpus) linkedScores(best []candidate) (shared [finalists]float32) {
	for from, source := range best {
		links := c.docs[source.doc].node.Links
		for _, link := range links[:min(len(links), mostLinksRead)] {
			target := c.ids[link.Target]
			if to := slices.IndexFunc(best, func(other candidate) bool { return other.doc == target }); to >= 0 && to != from {
				lower := min(source.score, best[to].score)
				shared[from], shared[to] = max(shared[from], lower), max(shared[to], lower)
			}
		}
	}
	return shared
}
