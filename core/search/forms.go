package search

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

// maxInflected is how many words of a query are looked for in other forms, since each passes over the vocabulary.
const maxInflected = 16

// addOtherForms adds a term for the other forms of each word that has some. A
// word that no node holds is replaced by them.
func (p *plan) addOtherForms(sources []Source) {
	for i := range min(len(p.terms), maxInflected) {
		typed := p.terms[i]
		if typed.kind != words.Word || typed.quoted || typed.common {
			continue
		}
		found := standIns(sources, func(c *corpus) []standIn { return c.standInsOf(c.formsOf(typed.spelling), nil) })
		forms := term{queryWord: typed.queryWord, stem: typed.stem, texts: typed.texts, otherForms: typed.texts > 0}
		for _, form := range found {
			if !slices.ContainsFunc(p.terms, func(t term) bool { return slices.Contains(t.stems, form.stem) }) {
				forms.stems = append(forms.stems, form.stem)
				forms.texts += form.texts
			}
		}
		switch {
		case len(forms.stems) == 0:
		case forms.otherForms:
			p.terms = append(p.terms, forms)
		default:
			p.terms[i] = forms
		}
	}
}

// formsOf returns the words in use that are forms of a word, in a language of this book.
func (c *corpus) formsOf(spelling string) (found []wordID) {
	for _, language := range words.Languages {
		if !language.Writes(spelling) || !c.isWrittenIn(language) {
			continue
		}
		isForm := language.Forms(spelling)
		found = append(found, c.wordsWhere(isForm)...)
	}
	return found
}

// isWrittenIn asks for one marker in a hundred words. Running text has ten times that.
func (c *corpus) isWrittenIn(language words.Language) bool {
	uses := 0
	for _, marker := range language.Markers {
		uses += int(c.words[c.wordIDs[marker]].uses)
	}
	return language.Markers == nil || 100*uses > c.lengths.title+c.lengths.body
}

// wordsWhere returns the words in use that pass a test.
func (c *corpus) wordsWhere(passes func(spelling string) bool) (found []wordID) {
	for id, w := range c.words {
		if w.uses > 0 && passes(w.spelling) {
			found = append(found, wordID(id))
		}
	}
	return found
}
