package search

import (
	"bytes"
	"hash/maphash"
)

// lexicon numbers distinct strings from 1 up. It does the work of a map and a
// slice of strings in a third of their memory, and with no pointers to collect,
// which matters because the vocabulary is most of a mid-sized book's index.
type lexicon[ID ~uint32] struct {
	letters []byte   // the strings, one after another
	bounds  []uint32 // string i is letters[bounds[i]:bounds[i+1]]; string 0 is empty
	slots   []ID     // an open-addressed table, at most half full
}

var hashSeed = maphash.MakeSeed()

func newLexicon[ID ~uint32]() lexicon[ID] {
	return lexicon[ID]{bounds: make([]uint32, 2), slots: make([]ID, 64)}
}

func (l *lexicon[ID]) text(id ID) []byte { return l.letters[l.bounds[id]:l.bounds[id+1]] }

// find returns a string's number, or 0.
func (l *lexicon[ID]) find(text []byte) ID { return *l.slot(text) }

// enter returns a string's number, giving it the next one if it is new.
func (l *lexicon[ID]) enter(text []byte) (id ID, isNew bool) {
	slot := l.slot(text)
	if *slot != 0 {
		return *slot, false
	}
	id = ID(len(l.bounds) - 1)
	*slot = id
	l.letters = append(l.letters, text...)
	l.bounds = append(l.bounds, uint32(len(l.letters)))
	if 2*int(id) > len(l.slots) {
		l.slots = make([]ID, 2*len(l.slots))
		for each := ID(1); each <= id; each++ {
			*l.slot(l.text(each)) = each
		}
	}
	return id, true
}

// slot returns where a string's number is, or would go.
func (l *lexicon[ID]) slot(text []byte) *ID {
	for at := maphash.Bytes(hashSeed, text); ; at++ {
		slot := &l.slots[at&uint64(len(l.slots)-1)]
		if *slot == 0 || bytes.Equal(l.text(*slot), text) {
			return slot
		}
	}
}
