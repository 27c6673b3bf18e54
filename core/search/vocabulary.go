package search

import (
	"bytes"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

type (
	wordID uint32
	stemID uint32
)

// gap is no word. In a token stream it parts two fields.
const gap wordID = 0

// word is a folded spelling as it occurs in texts.
type word struct {
	stem   stemID
	uses   int32 // occurrences in live texts
	common bool
}

// stem is what the forms of a word share, and where they occur.
type stem struct {
	postings []posting
	texts    int32 // live ones among the postings
	term     uint8 // while a plan is marked: the index of the term that it counts as, plus one
}

// vocabulary holds the words and stems of a corpus. Entry 0 of each is unused,
// so that looking up what is absent gives an empty one.
type vocabulary struct {
	spellings     lexicon[wordID]
	words         []word
	stemSpellings lexicon[stemID]
	stems         []stem
	alphabet      []wordID // the first so many words, by spelling; made when a prefix is asked for
}

func newVocabulary() vocabulary {
	return vocabulary{
		spellings: newLexicon[wordID](), words: make([]word, 1),
		stemSpellings: newLexicon[stemID](), stems: make([]stem, 1),
	}
}

// use counts an occurrence of a spelling.
func (v *vocabulary) use(spelling []byte) wordID {
	id, isNew := v.spellings.enter(spelling)
	if isNew {
		text := string(spelling)
		s, isNew := v.stemSpellings.enter([]byte(words.Stem(text)))
		if isNew {
			v.stems = append(v.stems, stem{})
		}
		v.words = append(v.words, word{stem: s, common: words.Common(text)})
	}
	v.words[id].uses++
	return id
}

func (v *vocabulary) stemSpelled(spelling string) *stem {
	return &v.stems[v.stemSpellings.find([]byte(spelling))]
}

// beginning returns, by spelling, the first few words in use that start with prefix.
func (v *vocabulary) beginning(prefix []byte) (found []wordID) {
	const most, mostUnsorted = 256, 2048
	bySpelling := func(a, b wordID) int { return bytes.Compare(v.spellings.text(a), v.spellings.text(b)) }
	if len(v.words)-len(v.alphabet) > mostUnsorted {
		for id := len(v.alphabet); id < len(v.words); id++ {
			v.alphabet = append(v.alphabet, wordID(id))
		}
		slices.SortFunc(v.alphabet, bySpelling)
	}
	consider := func(id wordID) (begins bool) {
		if begins = bytes.HasPrefix(v.spellings.text(id), prefix); begins && v.words[id].uses > 0 {
			found = append(found, id)
		}
		return begins
	}
	first, _ := slices.BinarySearchFunc(v.alphabet, prefix, func(id wordID, prefix []byte) int {
		return bytes.Compare(v.spellings.text(id), prefix)
	})
	for _, id := range v.alphabet[first:] {
		if len(found) == most || !consider(id) {
			break
		}
	}
	for id := len(v.alphabet); id < len(v.words); id++ {
		consider(wordID(id))
	}
	slices.SortFunc(found, bySpelling)
	return found[:min(most, len(found))]
}

// near returns the words in use that are one typing slip away from typed, and
// the stems in use that are: "eror" is near "errors" only by way of its stem.
func (v *vocabulary) near(typed string) (spelled []wordID, stemmed []stemID) {
	for slip := range words.Slips(typed) {
		if w := v.spellings.find(slip); v.words[w].uses > 0 {
			spelled = append(spelled, w)
		} else if s := v.stemSpellings.find(slip); v.stems[s].texts > 0 {
			stemmed = append(stemmed, s)
		}
	}
	return spelled, stemmed
}
