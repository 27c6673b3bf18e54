package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

const (
	maxCorrections = 8  // words of a query that fall back
	maxStandIns    = 16 // for one such word
	minPrefixChars = 3
	minTypoChars   = 4
)

func (t *term) mayFallBack() bool {
	return (t.kind == words.Word || t.kind == words.Name) && !t.quoted && !t.common &&
		utf8.RuneCountInString(t.spelling) >= minPrefixChars && strings.ContainsFunc(t.spelling, unicode.IsLetter)
}

// fallBack lets the words that the term begins stand in for it, or else those
// that it is a slip for. It returns them, the most used first.
func (t *term) fallBack(sources []Source) (tried []string) {
	found := standIns(sources, func(c *corpus) []standIn { return c.standInsOf(c.beginning(t.spelling), nil) })
	if len(found) == 0 && utf8.RuneCountInString(t.spelling) >= minTypoChars {
		found = standIns(sources, func(c *corpus) []standIn { return c.standInsOf(c.near(t.spelling)) })
	}
	t.stems = nil
	for _, s := range found {
		t.stems = append(t.stems, s.stem)
		t.texts += s.texts
		tried = append(tried, s.spelling)
	}
	return tried
}

type standIn struct {
	spelling, stem string
	texts          int
	bare           bool // spelled as its stem, which need not be a word
}

func (c *corpus) standInsOf(spelled []wordID, stemmed []stemID) (found []standIn) {
	for _, w := range spelled {
		found = append(found, standIn{spelling: c.words[w].spelling, stem: c.stems[c.words[w].stem].spelling})
	}
	for _, s := range stemmed {
		stem := c.stems[s].spelling
		found = append(found, standIn{spelling: stem, stem: stem, bare: true})
	}
	return slices.DeleteFunc(found, func(s standIn) bool { return words.Common(s.spelling) })
}

// standIns returns the most used of what find offers, one for each stem.
func standIns(sources []Source, find func(*corpus) []standIn) (found []standIn) {
	for _, source := range sources {
		source.read(func(c *corpus) { found = append(found, find(c)...) })
	}
	if slices.ContainsFunc(found, func(s standIn) bool { return !s.bare }) {
		found = slices.DeleteFunc(found, func(s standIn) bool { return s.bare })
	}
	slices.SortFunc(found, func(a, b standIn) int {
		return cmp.Or(strings.Compare(a.stem, b.stem), strings.Compare(a.spelling, b.spelling))
	})
	found = slices.CompactFunc(found, func(a, b standIn) bool { return a.stem == b.stem })
	for _, source := range sources {
		source.read(func(c *corpus) {
			for i := range found {
				found[i].texts += int(c.stemSpelled(found[i].stem).texts)
			}
		})
	}
	slices.SortStableFunc(found, func(a, b standIn) int { return cmp.Compare(b.texts, a.texts) })
	return found[:min(len(found), maxStandIns)]
}
