package search

import (
	"bytes"
	"slices"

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

// sought is a phrase as one corpus looks for it.
type sought struct {
	joined []byte
	first  []wordID // the words that it can start with
}

func (c *corpus) seek(p phrase) sought {
	s := sought{joined: []byte(p.joined)}
	for length := 1; length <= min(len(s.joined), words.MaxBytes); length++ {
		if w := c.wordIDs[string(s.joined[:length])]; w != gap {
			s.first = append(s.first, w)
		}
	}
	return s
}

// holds reports whether a doc has every phrase.
func (c *corpus) holds(d docID, phrases []sought) bool {
	c.sequence = c.sequence[:0]
	for w, overlay := range tokens(c.texts[c.docs[d].text].stream) {
		if !overlay {
			c.sequence = append(c.sequence, w)
		}
	}
	return !slices.ContainsFunc(phrases, func(s sought) bool { return !c.occurs(s, c.sequence) })
}

func (c *corpus) occurs(s sought, sequence []wordID) bool {
	for start, w := range sequence {
		if slices.Contains(s.first, w) && c.spells(sequence[start:], s.joined) {
			return true
		}
	}
	return false
}

// spells reports whether the first few words of sequence join up to want.
func (c *corpus) spells(sequence []wordID, want []byte) bool {
	for _, w := range sequence {
		var follows bool
		if want, follows = bytes.CutPrefix(want, []byte(c.words[w].spelling)); !follows || w == gap {
			return false
		}
		if len(want) == 0 {
			return true
		}
	}
	return false
}
