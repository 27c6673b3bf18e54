package search

import (
	"cmp"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// A prompt is no query: most of its words are not about any note, and often
// none is. So nodes are scored in a unit that is the same in a book of any size:
// 1 is a word that only this node has, once.
const (
	// Further nodes that match suggest that the prompt is about the book's subject.
	runnersUp, runnerUpShare = 4, 0.25
	// So do its words that many nodes have, and that are no everyday words.
	subjectShare = 0.5
	// tailShare is how much of the best score the last hit must have.
	tailShare = 1.0 / 3
	// leastWords is the shortest prompt that gets a note: one word that is no everyday one, less rounding.
	leastWords = 0.99
	// severalWords are two such words, which seldom meet in a node by chance.
	severalWords = 1.99
)

// Bearing is how the nodes of some books bear on a prompt.
type Bearing struct {
	// Hits are best first, and have no snippets. A Score of 1 is one word that no other node has.
	Hits []Hit
	// Strength is 1 or more when the hits are unlikely to be chance.
	Strength float64
}

// BearingOn ranks the nodes that keep accepts for a prompt, and returns at most
// limit. The sources are layers. Each is weighed by its own words, so that a large
// one changes no score in another, and the earlier wins among near-equal hits.
func BearingOn(sources []Source, prompt string, keep func(*book.Book, *book.Node) bool, limit int) Bearing {
	return weighLayers(matchLayers(sources, prompt), keep, limit)
}

func weighLayers(layers []layerMatches, keep func(*book.Book, *book.Node) bool, limit int) Bearing {
	var bearing Bearing
	var nodes, matchedLayers int
	for _, layer := range layers {
		nodes += layer.book.Len()
		p, found := layer.plan, layer.best(keep, max(limit, 1+runnersUp))
		if len(found) == 0 {
			continue
		}
		share := layerShare(matchedLayers)
		matchedLayers++
		bearing.Strength = max(bearing.Strength, p.evidence(found)/enoughEvidence(nodes))
		if p.isCovered(found, share) {
			bearing.Strength = max(bearing.Strength, 1)
		}
		for _, m := range found {
			bearing.Hits = append(bearing.Hits, Hit{Book: layer.book, Node: m.node, Score: share * m.score})
		}
	}
	slices.SortStableFunc(bearing.Hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	bearing.Hits = withoutTail(bearing.Hits[:min(limit, len(bearing.Hits))])
	return bearing
}

func withoutTail(hits []Hit) []Hit {
	if len(hits) == 0 {
		return nil
	}
	least := tailShare * hits[0].Score
	return slices.DeleteFunc(hits, func(h Hit) bool { return h.Score < least })
}

// layerShare is how much of its score a hit keeps when so many layers with hits come before its own.
func layerShare(earlier int) float64 {
	const least = 0.6
	return least + (1-least)/float64(1+earlier)
}

// enoughEvidence grows with the books, since more nodes hold more words by
// chance. It levels off once they hold nearly every word.
func enoughEvidence(nodes int) float64 {
	const least, most, nodesAtHalf = 1.5, 3.7, 46
	return max(least, most*float64(nodes)/float64(nodes+nodesAtHalf))
}

func (p *promptPlan) evidence(found []*promptMatch) float64 {
	evidence := found[0].score + subjectShare*p.subject
	for _, m := range found[1:min(1+runnersUp, len(found))] {
		evidence += runnerUpShare * m.score
	}
	return evidence
}

// isCovered lets a prompt count that is too short for enough evidence, if a node has all
// of it. One word is easily had by chance, so that takes the best node, and more in a later layer.
func (p *promptPlan) isCovered(found []*promptMatch, share float64) bool {
	if p.words < severalWords {
		return p.words >= leastWords && share*found[0].covered >= p.weight
	}
	best := found[:min(1+runnersUp, len(found))]
	return slices.ContainsFunc(best, func(m *promptMatch) bool { return m.covered >= p.weight })
}
