package search

import (
	"cmp"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// titleCover is how much of a short prompt a word covers when it is in the title.
const titleCover = 1.5

// promptMatch is a node with some words of the prompt.
type promptMatch struct {
	node  *book.Node
	score float64
	// covered is the weight of those words.
	covered float64
}

// layerMatches are all the nodes of a book that have a word of the prompt, best first.
type layerMatches struct {
	book *book.Book
	plan *promptPlan
	all  []*promptMatch
}

func matchLayers(sources []Source, prompt string) (layers []layerMatches) {
	typed := promptWords(prompt)
	for _, source := range sources {
		source = source.forWords(typed)
		terms := withOtherForms(source, typed)
		layer := layerMatches{book: source.Book}
		source.read(func(c *corpus) {
			layer.plan = c.newPromptPlan(terms)
			layer.all = c.scorePrompt(layer.plan)
		})
		slices.SortFunc(layer.all, func(a, b *promptMatch) int {
			if a.score == b.score {
				return a.node.ID.Compare(b.node.ID)
			}
			return cmp.Compare(b.score, a.score)
		})
		layers = append(layers, layer)
	}
	return layers
}

func (l layerMatches) best(keep func(*book.Book, *book.Node) bool, limit int) (best []*promptMatch) {
	for _, m := range l.all {
		if len(best) < limit && keep(l.book, m.node) {
			best = append(best, m)
		}
	}
	return best
}

// scorePrompt scores each node that has a word of the prompt by BM25, and draws it toward the best of its section.
func (c *corpus) scorePrompt(p *promptPlan) (all []*promptMatch) {
	byText := make([]*promptMatch, len(c.texts))
	for _, t := range p.terms {
		for id, found := range t.occurrences {
			text := &c.texts[id]
			if byText[id] == nil {
				byText[id] = &promptMatch{node: c.docs[text.doc].node}
				all = append(all, byText[id])
			}
			m := byText[id]
			length := 1 - lengthShare + lengthShare*float64(text.title+text.body)/p.usualLength
			count := float64(inTitle*found.title+found.body) / length
			m.score += t.weight * count * (saturation + 1) / (count + saturation)
			if found.title > 0 {
				m.covered += t.weight * titleCover
			} else {
				m.covered += t.weight
			}
		}
	}
	bestUnder := map[book.ID]float64{}
	for _, m := range all {
		bestUnder[m.node.Parent] = max(bestUnder[m.node.Parent], m.score)
	}
	for _, m := range all {
		m.score = (m.score + sectionShare*bestUnder[m.node.Parent]) / (1 + sectionShare)
	}
	return all
}
