package search

import (
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

// phrase is quoted text. Its words must follow each other in one field, unstemmed.
type phrase struct {
	// joined is the words with nothing between them, so that "JavaScript tips"
	// and "javascript tips" are the same phrase although only one has parts.
	joined string
	// stems are those that a node with the phrase is sure to have.
	stems []string
}

func newPhrase(quoted []queryWord) (p phrase) {
	count := 0
	for _, w := range quoted {
		if !w.kind.Overlays() {
			if count++; count > maxPhraseWords {
				break
			}
			p.joined += w.spelling
		}
		if w.kind != words.Part && w.kind != words.Name {
			p.stems = append(p.stems, words.Stem(w.spelling))
		}
	}
	return p
}

// requiredTerms returns the terms without which a node cannot hold the phrases.
func (p *plan) requiredTerms() (required termSet) {
	for i, t := range p.terms {
		if slices.ContainsFunc(p.phrases, func(ph phrase) bool { return slices.Contains(ph.stems, t.stem) }) {
			required |= 1 << i
		}
	}
	return required
}

// holds reports whether a doc has every phrase.
func (c *corpus) holds(d docID, phrases []phrase) bool {
	c.stems = c.stems[:0]
	for w, overlay := range c.texts[c.docs[d].text].tokens() {
		if !overlay {
			c.stems = append(c.stems, w)
		}
	}
	return !slices.ContainsFunc(phrases, func(p phrase) bool { return !c.spells(c.stems, p.joined) })
}

// spells reports whether some consecutive words join up to want.
func (c *corpus) spells(sequence []wordID, want string) bool {
	for start := range sequence {
		rest := want
		for _, w := range sequence[start:] {
			var follows bool
			if rest, follows = strings.CutPrefix(rest, c.words[w].spelling); !follows || w == gap {
				break
			}
			if rest == "" {
				return true
			}
		}
	}
	return false
}
