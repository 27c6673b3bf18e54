package search

import (
	"slices"
	"strings"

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
	spelling string
	stem     stemID
	uses     int32 // occurrences in live texts
	common   bool
}

// stem is what the forms of a word share, and where they occur.
type stem struct {
	spelling string
	postings []posting
	texts    int32 // live ones among the postings
	term     uint8 // while a plan is marked: the index of the term that it counts as, plus one
}

// vocabulary holds the words and stems of a corpus. Entry 0 of each is unused,
// so that looking up what is absent gives an empty one.
type vocabulary struct {
	wordIDs  map[string]wordID
	words    []word
	stemIDs  map[string]stemID
	stems    []stem
	alphabet []wordID // the first so many words, by spelling; made when a prefix is asked for
}

func newVocabulary() vocabulary {
	return vocabulary{
		wordIDs: map[string]wordID{}, words: make([]word, 1),
		stemIDs: map[string]stemID{}, stems: make([]stem, 1),
	}
}

// use counts an occurrence of a spelling.
func (v *vocabulary) use(spelling []byte) wordID {
	id, known := v.wordIDs[string(spelling)]
	if !known {
		text := string(spelling)
		id = wordID(len(v.words))
		v.wordIDs[text] = id
		v.words = append(v.words, word{spelling: text, stem: v.stemOf(text), common: words.Common(text)})
	}
	v.words[id].uses++
	return id
}

func (v *vocabulary) stemOf(text string) stemID {
	spelling := words.Stem(text)
	id, known := v.stemIDs[spelling]
	if !known {
		id = stemID(len(v.stems))
		v.stemIDs[spelling] = id
		v.stems = append(v.stems, stem{spelling: spelling})
	}
	return id
}

func (v *vocabulary) stemSpelled(spelling string) *stem { return &v.stems[v.stemIDs[spelling]] }

// beginning returns, by spelling, the first few words in use that start with prefix.
func (v *vocabulary) beginning(prefix string) (found []wordID) {
	const most, mostUnsorted = 256, 2048
	bySpelling := func(a, b wordID) int { return strings.Compare(v.words[a].spelling, v.words[b].spelling) }
	if len(v.words)-len(v.alphabet) > mostUnsorted {
		for id := len(v.alphabet); id < len(v.words); id++ {
			v.alphabet = append(v.alphabet, wordID(id))
		}
		slices.SortFunc(v.alphabet, bySpelling)
	}
	consider := func(id wordID) (begins bool) {
		if begins = strings.HasPrefix(v.words[id].spelling, prefix); begins && v.words[id].uses > 0 {
			found = append(found, id)
		}
		return begins
	}
	first, _ := slices.BinarySearchFunc(v.alphabet, prefix, func(id wordID, prefix string) int {
		return strings.Compare(v.words[id].spelling, prefix)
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
		if w := v.wordIDs[string(slip)]; v.words[w].uses > 0 {
			spelled = append(spelled, w)
		} else if s := v.stemIDs[string(slip)]; v.stems[s].texts > 0 {
			stemmed = append(stemmed, s)
		}
	}
	return spelled, stemmed
}
