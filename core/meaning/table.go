package meaning

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// table is an index at one version of a book.
type table struct {
	book  *book.Book
	model string
	notes []note
	slots map[book.ID]int32
	// waiting has, for each key without a vector, the notes that have such a passage.
	waiting map[Key][]book.ID
	// refused has the reason for each waiting key whose text the model will not take.
	refused map[Key]error
	// fresh are the keys that began to wait since the last Follow.
	fresh      []Key
	incomplete int // notes
	bytes      int
	outdated   int
	// scattered counts the vectors that came since the last lineUp.
	scattered int
}

type note struct {
	node     *book.Node
	passages []passage
}

type passage struct {
	unit
	key      Key
	start    int32
	embedded bool
}

func (n *note) complete() bool {
	return !slices.ContainsFunc(n.passages, func(p passage) bool { return !p.embedded })
}

func newTable(b *book.Book, model string) *table {
	t := &table{book: b, model: model, notes: make([]note, 0, b.Len()), slots: make(map[book.ID]int32, b.Len()), waiting: map[Key][]book.ID{}}
	for n := range b.Nodes() {
		t.add(n, nil)
	}
	return t
}

func (t *table) follow(next *book.Book) {
	if t.book == next {
		return
	}
	for old, now := range t.book.Diff(next) {
		switch {
		case old == nil:
			t.add(now, nil)
		case now == nil:
			t.remove(old.ID)
		case old.Title != now.Title || old.Body != now.Body || old.Type != now.Type:
			t.add(now, t.remove(old.ID))
		default:
			if slot, found := t.slots[now.ID]; found {
				t.notes[slot].node = now
			}
		}
	}
	t.book = next
}

// passageWeight is the size of the struct.
const passageWeight = 56

// add enters a note. What it has in common with its earlier passages keeps its vector.
func (t *table) add(n *book.Node, earlier []passage) {
	parts := Passages(n)
	if len(parts) == 0 {
		return
	}
	added := note{n, make([]passage, len(parts))}
	for i, part := range parts {
		p := passage{key: part.Key(), start: int32(part.Start)}
		same := slices.IndexFunc(earlier, func(e passage) bool { return e.key == p.key && e.embedded })
		if same >= 0 {
			p.unit, p.embedded = earlier[same].unit, true
			t.outdated--
		} else {
			t.wait(p.key, n.ID)
		}
		added.passages[i] = p
		t.bytes += passageWeight + len(p.vector)
	}
	if !added.complete() {
		t.incomplete++
	}
	t.slots[n.ID] = int32(len(t.notes))
	t.notes = append(t.notes, added)
}

func (t *table) wait(key Key, id book.ID) {
	ids := t.waiting[key]
	if len(ids) == 0 {
		t.fresh = append(t.fresh, key)
	}
	if len(ids) == 0 || ids[len(ids)-1] != id {
		t.waiting[key] = append(ids, id)
	}
}

func (t *table) fill(n *note, key Key, v Vector) {
	for i := range n.passages {
		if p := &n.passages[i]; p.key == key {
			p.unit, p.embedded = unitOf(v), true
			t.bytes += len(p.vector)
			t.scattered++
		}
	}
	if n.complete() {
		t.incomplete--
	}
}

// lineUp copies the vectors in the order of the notes once many lie elsewhere, so
// that a search reads memory from front to back.
func (t *table) lineUp() {
	if t.scattered <= len(t.notes)/4 {
		return
	}
	t.scattered = 0
	for _, n := range t.notes {
		for i := range n.passages {
			n.passages[i].vector = slices.Clone(n.passages[i].vector)
		}
	}
}

func (t *table) remove(id book.ID) []passage {
	slot, found := t.slots[id]
	if !found {
		return nil
	}
	removed := t.notes[slot]
	if !removed.complete() {
		t.incomplete--
	}
	for _, p := range removed.passages {
		t.bytes -= passageWeight + len(p.vector)
		if p.embedded {
			t.outdated++
			continue
		}
		t.waiting[p.key] = slices.DeleteFunc(t.waiting[p.key], func(other book.ID) bool { return other == id })
		if len(t.waiting[p.key]) == 0 {
			delete(t.waiting, p.key)
			delete(t.refused, p.key)
		}
	}
	last := len(t.notes) - 1
	t.notes[slot] = t.notes[last]
	t.slots[t.notes[slot].node.ID] = slot
	t.notes = slices.Delete(t.notes, last, last+1)
	delete(t.slots, id)
	return removed.passages
}
