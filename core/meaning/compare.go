package meaning

import "github.com/outlinemcp/outline-mcp/core/book"

// Match says how near a note is to a text.
type Match struct {
	Node *book.Node
	// Similarity is that of its nearest passage, from 0 for unrelated to 1 for the same.
	Similarity float32
	// Start is where that passage begins in the body.
	Start int32
}

// Comparison is a text compared with the notes of some books. The zero value
// leaves a search to words alone.
type Comparison struct {
	// Matches has each book's embedded notes, in no order.
	Matches map[*book.Book][]Match
	// Notice is one line that says why meaning could not be used, or not for every note.
	Notice string
}

// Compare returns a match for each note of b that has a vector.
func (x *Index) Compare(b *book.Book, space Space, text Vector) (matches []Match) {
	q := queryOf(text)
	x.at(b, space.Model, func(t *table) {
		t.lineUp()
		matches = make([]Match, 0, len(t.notes))
		for _, n := range t.notes {
			best := Match{Node: n.node, Similarity: -1}
			for i := range n.passages {
				p := &n.passages[i]
				if !p.comparesWith(q.unit) {
					continue
				}
				if similarity := space.similarity(q.cosine(p.unit)); similarity > best.Similarity {
					best.Similarity, best.Start = similarity, p.start
				}
			}
			if best.Similarity >= 0 {
				matches = append(matches, best)
			}
		}
	})
	return matches
}
