package search

import (
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

type wordID uint32

// gap is no word. In a token stream it parts two fields.
const gap wordID = 0

// word is a spelling in its two roles: as it occurs in texts, and as a stem.
type word struct {
	spelling string

	stem   wordID // gap until it first occurs
	uses   int32  // occurrences in live texts
	common bool

	terms    termSet // of the query that is running; empty between queries
	texts    int32   // live ones among the postings
	postings []posting
}

// post counts an occurrence in a text, which must be the newest.
func (w *word) post(id textID, inTitle bool) {
	last := len(w.postings) - 1
	if last < 0 || w.postings[last].text() != id {
		w.postings = append(w.postings, posting(id)<<(bodyBits+titleBits))
		w.texts++
		last++
	}
	w.postings[last] = w.postings[last].plusOne(inTitle)
}

type vocabulary struct {
	words    []word
	spelled  map[string]wordID
	alphabet []wordID // the first so many words, by spelling; made when a prefix is asked for
}

func newVocabulary() vocabulary {
	return vocabulary{words: make([]word, 1), spelled: map[string]wordID{}}
}

// use counts an occurrence of a spelling.
func (v *vocabulary) use(spelling []byte) wordID {
	id, known := v.spelled[string(spelling)]
	if !known {
		id = v.enter(string(spelling))
	}
	if v.words[id].stem == gap {
		spelling, stemID := v.words[id].spelling, id
		if stem := words.Stem(spelling); stem != spelling {
			if stemID, known = v.spelled[stem]; !known {
				stemID = v.enter(stem)
			}
		}
		v.words[id].stem, v.words[id].common = stemID, words.Common(spelling)
	}
	v.words[id].uses++
	return id
}

func (v *vocabulary) enter(spelling string) wordID {
	id := wordID(len(v.words))
	if len(v.words) == cap(v.words) {
		v.words = slices.Grow(v.words, len(v.words)) // append's quarter steps would copy five times as much
	}
	v.words = append(v.words, word{spelling: spelling})
	v.spelled[spelling] = id
	return id
}

// lookUp returns a spelling's entry, or the empty one of gap.
func (v *vocabulary) lookUp(spelling string) *word { return &v.words[v.spelled[spelling]] }

// beginning returns the first few spellings in use that start with prefix.
func (v *vocabulary) beginning(prefix string) (found []string) {
	const most, mostUnsorted = 256, 2048
	if len(v.words)-len(v.alphabet) > mostUnsorted {
		for id := len(v.alphabet); id < len(v.words); id++ {
			v.alphabet = append(v.alphabet, wordID(id))
		}
		slices.SortFunc(v.alphabet, func(a, b wordID) int { return strings.Compare(v.words[a].spelling, v.words[b].spelling) })
	}
	first, _ := slices.BinarySearchFunc(v.alphabet, prefix, func(id wordID, prefix string) int {
		return strings.Compare(v.words[id].spelling, prefix)
	})
	for _, id := range v.alphabet[first:] {
		w := &v.words[id]
		if len(found) == most || !strings.HasPrefix(w.spelling, prefix) {
			break
		}
		if w.uses > 0 {
			found = append(found, w.spelling)
		}
	}
	for id := len(v.alphabet); id < len(v.words); id++ {
		if w := &v.words[id]; w.uses > 0 && strings.HasPrefix(w.spelling, prefix) {
			found = append(found, w.spelling)
		}
	}
	slices.Sort(found)
	return found[:min(most, len(found))]
}

// near returns the spellings in use that are one typing slip away from typed.
func (v *vocabulary) near(typed string) (found []string) {
	for slip := range words.Slips(typed) {
		if w := &v.words[v.spelled[string(slip)]]; w.uses > 0 {
			found = append(found, w.spelling)
		}
	}
	return found
}
