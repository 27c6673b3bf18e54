package meaning

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Index holds one model's vectors for one book, and knows which are missing. The
// zero value is ready to use. It follows the versions that it is given, starts
// afresh for another model, and is safe for concurrent use.
type Index struct {
	mu     sync.Mutex
	table  *table
	weight atomic.Int64
}

// Progress counts the notes of a book that have text to embed, those that are done,
// and those that lack only what the model refused.
type Progress struct{ Embedded, Notes, Refused int }

// Missing is how many notes are still to be embedded.
func (p Progress) Missing() int { return p.Notes - p.Embedded - p.Refused }

// Weight estimates the bytes that the index occupies. It never waits.
func (x *Index) Weight() int { return int(x.weight.Load()) }

// at calls use with the index to itself, for that version and model.
func (x *Index) at(b *book.Book, model string, use func(*table)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	t := x.table
	x.table = nil // so that a panic cannot leave half an update behind
	if t == nil || t.model != model {
		t = newTable(b, model)
	}
	t.follow(b)
	use(t)
	x.table = t
	const perNote, perWaiting = 90, 100
	x.weight.Store(int64(t.bytes + perNote*len(t.notes) + perWaiting*len(t.waiting)))
}

// Follow returns the keys that b lacks vectors for, and that no earlier call returned.
func (x *Index) Follow(b *book.Book, model string) (keys []Key) {
	x.at(b, model, func(t *table) { keys, t.fresh = t.fresh, nil })
	return keys
}

// Progress says how much of b is embedded.
func (x *Index) Progress(b *book.Book, model string) (p Progress) {
	x.at(b, model, func(t *table) {
		p = Progress{Embedded: len(t.notes) - t.incomplete, Notes: len(t.notes), Refused: len(t.refusedNotes())}
	})
	return p
}

// Missing returns the texts of at most limit passages that have no vector and were not refused.
// They are picked at random, so that processes which share a store seldom pick the same.
func (x *Index) Missing(b *book.Book, model string, limit int) map[Key]string {
	texts := map[Key]string{}
	x.at(b, model, func(t *table) {
		for key, ids := range t.waiting {
			if len(texts) == limit {
				break
			}
			if t.refused[key] != nil {
				continue
			}
			n := t.notes[t.slots[ids[0]]]
			at := slices.IndexFunc(n.passages, func(p passage) bool { return p.key == key })
			texts[key] = Passages(n.node)[at].Text
		}
	})
	return texts
}

// Put gives passages their vectors, which it keeps.
func (x *Index) Put(b *book.Book, model string, vectors map[Key]Vector) {
	x.at(b, model, func(t *table) {
		for key, v := range vectors {
			if len(t.waiting[key]) == 0 {
				t.outdated++
			}
			for _, id := range t.waiting[key] {
				t.fill(&t.notes[t.slots[id]], key, v)
			}
			delete(t.waiting, key)
			delete(t.refused, key)
		}
		if len(t.waiting) == 0 {
			t.waiting = map[Key][]book.ID{} // A map never shrinks.
		}
	})
}

// Cluttered reports whether so many vectors were seen that no passage has any
// more, that the store is worth pruning. It then starts counting again.
func (x *Index) Cluttered(b *book.Book, model string) (cluttered bool) {
	const slack = 64
	x.at(b, model, func(t *table) {
		cluttered = t.outdated > slack+len(t.notes)/8
		if cluttered {
			t.outdated = 0
		}
	})
	return cluttered
}

// Reset forgets all vectors.
func (x *Index) Reset() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.table = nil
	x.weight.Store(0)
}
