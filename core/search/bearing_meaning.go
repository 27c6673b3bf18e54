package search

import (
	"cmp"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/meaning"
)

// A note's nearness to a prompt is its similarity, and a share of how much
// nearer its section is than its book as a whole.
const (
	sectionNearness = 0.5
	// nearnessInWords is what a nearness of 1 is worth, in words that only one node has.
	nearnessInWords = 8
	// enoughNearness, in the nearest hit with its share of the runners-up, is as strong as enough evidence in words.
	enoughNearness, nearRunnersUp = 0.4, 2
	// mostOverMean bounds what a note counts for that is little nearer than all others,
	// as it is to any prompt in a language that the model barely reads.
	mostOverMean = 2
	// nearTailShare is how much of the best score the last hit must have.
	nearTailShare = 0.4
)

// BearingWithMeaning is BearingOn with the prompt's comparison. Words and meaning
// each give half of the Strength, so that either can make up for the other.
func BearingWithMeaning(sources []Source, prompt string, near meaning.Comparison, keep func(*book.Book, *book.Node) bool, limit int) Bearing {
	layers := matchLayers(sources, prompt)
	byWords := weighLayers(layers, keep, limit)
	if !slices.ContainsFunc(sources, func(s Source) bool { return len(near.Matches[s.Book]) > 0 }) {
		return byWords
	}
	var bearing Bearing
	var nearness []float64
	for _, n := range rankLayers(layers, near) {
		if len(bearing.Hits) == limit || len(bearing.Hits) > 0 && n.Score < nearTailShare*bearing.Hits[0].Score {
			break
		}
		if keep(n.Book, n.Node) {
			bearing.Hits = append(bearing.Hits, n.Hit)
			nearness = append(nearness, n.evidence)
		}
	}
	bearing.Strength = (byWords.Strength + nearStrength(nearness)) / 2
	if len(byWords.Hits) > 0 && !hasVector(near, byWords.Hits[0]) {
		bearing.Strength = max(bearing.Strength, byWords.Strength)
	}
	return bearing
}

// rankLayers puts the best first, and lets the earlier layer win among near-equal notes.
func rankLayers(layers []layerMatches, near meaning.Comparison) (ranked []nearNote) {
	matchedLayers := 0
	for _, layer := range layers {
		notes := layer.withMeaning(near.Matches[layer.book])
		for _, n := range notes {
			n.Score *= layerShare(matchedLayers)
			ranked = append(ranked, n)
		}
		matchedLayers += min(1, len(notes))
	}
	slices.SortStableFunc(ranked, func(a, b nearNote) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Node.ID.Compare(b.Node.ID)) })
	return ranked
}

func nearStrength(nearness []float64) (strength float64) {
	slices.SortFunc(nearness, func(a, b float64) int { return cmp.Compare(b, a) })
	share := 1.0
	for _, n := range nearness[:min(len(nearness), 1+nearRunnersUp)] {
		strength += share * n / enoughNearness
		share = runnerUpShare
	}
	return strength
}

type nearNote struct {
	Hit
	nearness float64
	// evidence is the nearness, bounded by mostOverMean.
	evidence float64
}

// nearNotes scores each embedded note of a book by meaning alone.
func nearNotes(b *book.Book, matches []meaning.Match) []nearNote {
	type total struct{ similarity, notes float64 }
	sections := map[book.ID]total{}
	var mean float64
	for _, m := range matches {
		section := sections[m.Node.Parent]
		sections[m.Node.Parent] = total{section.similarity + float64(m.Similarity), section.notes + 1}
		mean += float64(m.Similarity) / float64(len(matches)+unwrittenNodes)
	}
	notes := make([]nearNote, len(matches))
	for i, m := range matches {
		section, similarity := sections[m.Node.Parent], float64(m.Similarity)
		nearness := similarity + sectionNearness*(section.similarity-mean*section.notes)/(section.notes+1)
		hit := Hit{Book: b, Node: m.Node, Score: nearnessInWords * nearness, Similarity: similarity, ByMeaning: true}
		notes[i] = nearNote{hit, nearness, max(0, min(nearness, mostOverMean*(nearness-mean)))}
	}
	return notes
}

// withMeaning scores a layer's nodes by words and meaning. One with no vector is
// taken to be as near as its words are. One with no word must be near.
func (l layerMatches) withMeaning(matches []meaning.Match) []nearNote {
	notes := nearNotes(l.book, matches)
	places := make(map[book.ID]int, len(notes))
	for i, n := range notes {
		places[n.Node.ID] = i
	}
	for _, m := range l.all {
		if i, embedded := places[m.node.ID]; embedded {
			notes[i].Score += m.score
			notes[i].ByMeaning = false
		} else {
			notes = append(notes, nearNote{Hit: Hit{Book: l.book, Node: m.node, Score: 2 * m.score}})
		}
	}
	return slices.DeleteFunc(notes, func(n nearNote) bool { return n.ByMeaning && n.nearness < leastSimilarity })
}

func hasVector(near meaning.Comparison, hit Hit) bool {
	return slices.ContainsFunc(near.Matches[hit.Book], func(m meaning.Match) bool { return m.Node.ID == hit.Node.ID })
}
