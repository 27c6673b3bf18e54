package search

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

const (
	// everydayShare is how much of its weight an everyday word keeps.
	everydayShare = 0.25
	// unwrittenNodes steady the weights in a small book, where two of three nodes do not make a word common.
	unwrittenNodes = 10
	// noteLength is the words of a note on one fact. A longer text holds more
	// words by chance, even in a book where all are long.
	noteLength = 40
)

// promptPlan is a prompt weighed against one book.
type promptPlan struct {
	terms []promptTerm
	// words counts the terms by their shares, and weight adds their weights. Both include those that no node has.
	words, weight float64
	// subject is the weight that the terms lost for being frequent in this book, everyday words aside.
	subject     float64
	usualLength float64
}

// promptTerm is a word of the prompt in all its forms.
type promptTerm struct {
	occurrences map[textID]lengths
	weight      float64
}

// promptWords takes quotes as punctuation, and guesses at no misspelt word.
func promptWords(prompt string) (terms []term) {
	for _, w := range telling(scanWords(new(words.Scanner), bothEnds(prompt), false)) {
		stem := words.Stem(w.spelling)
		if !w.common && !slices.ContainsFunc(terms, func(t term) bool { return t.stem == stem }) {
			terms = append(terms, term{queryWord: w, stem: stem, stems: []string{stem}, texts: 1})
		}
	}
	return terms
}

// bothEnds bounds a long prompt. The request may come before a pasted log, or after it.
func bothEnds(prompt string) string {
	if len(prompt) <= maxQueryBytes {
		return prompt
	}
	const half = maxQueryBytes / 2
	return strings.ToValidUTF8(prompt[:half]+"\n"+prompt[len(prompt)-half:], " ")
}

// withOtherForms gives each term the stems of its other forms in a book.
func withOtherForms(source Source, typed []term) []term {
	p := plan{terms: slices.Clone(typed)}
	p.addOtherForms([]Source{source})
	terms := p.terms[:len(typed)]
	for _, forms := range p.terms[len(typed):] {
		t := &terms[slices.IndexFunc(terms, func(t term) bool { return t.stem == forms.stem })]
		t.stems = slices.Concat(t.stems, forms.stems)
	}
	return terms
}

func (c *corpus) newPromptPlan(terms []term) *promptPlan {
	nodes := c.book.Len()
	rarity := func(texts int) float64 {
		return math.Log1p((float64(nodes+unwrittenNodes-texts) + 0.5) / (float64(texts) + 0.5))
	}
	meanLength := float64(c.lengths.title+c.lengths.body+1) / float64(nodes+1)
	p := &promptPlan{usualLength: min(meanLength, noteLength)}
	for _, t := range terms {
		occurrences := c.occurrences(t.stems)
		share := t.shareOfWord()
		everyday := words.Everyday(t.stem)
		if everyday {
			share *= everydayShare
		}
		weight := share * rarity(max(1, len(occurrences))) / rarity(1)
		p.terms = append(p.terms, promptTerm{occurrences, weight})
		p.words += share
		p.weight += weight
		if !everyday {
			p.subject += share - weight
		}
	}
	return p
}

// shareOfWord keeps a word of an unspaced script from counting once for each of its pairs.
func (t *term) shareOfWord() float64 {
	const pairsInSpeltWord = 3 // of kana, Hangul or Thai letters; two Han characters often are a word
	switch {
	case t.kind == words.Character:
		return pieceShare * pieceShare
	case t.kind == words.Pair && strings.ContainsFunc(t.spelling, func(r rune) bool { return !unicode.Is(unicode.Han, r) }):
		return 1.0 / pairsInSpeltWord
	}
	return float64(t.share())
}

// occurrences counts any of the stems in each live text.
func (c *corpus) occurrences(stems []string) map[textID]lengths {
	counts := make(map[textID]lengths, c.stemSpelled(stems[0]).texts)
	for _, stem := range stems {
		for _, posting := range c.stemSpelled(stem).postings {
			id := posting.text()
			if c.texts[id].doc != top {
				before := counts[id]
				counts[id] = lengths{before.title + posting.inTitle(), before.body + posting.inBody()}
			}
		}
	}
	return counts
}
