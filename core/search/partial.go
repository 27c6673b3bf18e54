package search

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

// forWords returns a source that finds these terms. A hook's process ranks one
// prompt and ends, so an index's first prompt gets a corpus of little but its
// own words, at a fraction of the cost and with the same result.
func (s Source) forWords(terms []term) Source {
	if s.Index.Weight() > 0 || s.Index.prompted.Swap(true) {
		return s
	}
	sieve := new(words.Sieve)
	for _, t := range terms {
		sieve.Admit(t.stem)
	}
	for _, language := range words.Languages {
		for _, marker := range language.Markers {
			sieve.AdmitWord(marker)
		}
	}
	c := buildThrough(sieve, s.Book)
	// The sieve knows English forms, and passes all that is in another script.
	missesForms := func(l words.Language) bool { return l.Markers != nil && c.isWrittenIn(l) }
	if slices.ContainsFunc(words.Languages, missesForms) {
		return s
	}
	return Source{Index: &Index{corpus: c}, Book: s.Book}
}
