package meaning

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// NearlySame is the similarity from which two notes most likely say one thing.
const NearlySame = 0.75

// Bounds on the search for pairs.
const (
	mostComparisons = 200_000_000
	mostPairs       = 10_000
)

// Pair is two notes that are nearly the same.
type Pair struct {
	First, Second *book.Node
	Similarity    float32
}

// Pairs are the notes of a book that are nearly the same, the most similar first.
type Pairs struct {
	Found []Pair
	// Full is set when there were too many to go on.
	Full bool
	// Compared counts the notes that were compared with all others, the latest
	// edited first. In a very large book it is less than Notes.
	Compared, Notes int
}

// opening is the first passage of a note, which stands for all of it.
type opening struct {
	node *book.Node
	unit
}

// Pairs compares the notes of b that are not retired with each other.
func (x *Index) Pairs(ctx context.Context, b *book.Book, space Space) (pairs Pairs, err error) {
	notes := x.openings(b, space.Model)
	if len(notes) == 0 {
		return pairs, nil
	}
	signs, width := signsOf(notes)
	apart := mostSignsApart(space, len(notes[0].vector))
	pairs.Notes = len(notes)
	pairs.Compared = min(len(notes), 2*mostComparisons/len(notes))
	for i := 0; i < pairs.Compared && !pairs.Full; i++ {
		if err := ctx.Err(); err != nil {
			return Pairs{}, err
		}
		own := signs[i*width:][:width]
		for j := i + 1; j < len(notes); j++ {
			if differing(own, signs[j*width:]) > apart {
				continue
			}
			if similarity := space.similarity(notes[i].cosine(notes[j].unit)); similarity >= NearlySame {
				pairs.Found = append(pairs.Found, Pair{notes[j].node, notes[i].node, min(1, similarity)})
			}
		}
		pairs.Full = len(pairs.Found) >= mostPairs
	}
	slices.SortStableFunc(pairs.Found, func(p, q Pair) int { return cmp.Compare(q.Similarity, p.Similarity) })
	return pairs, nil
}

// openings returns vectors of one length, the latest edited note's first.
func (x *Index) openings(b *book.Book, model string) (notes []opening) {
	x.at(b, model, func(t *table) {
		for _, n := range t.notes {
			first := n.passages[0].unit
			if len(first.vector) > 0 && (len(notes) == 0 || first.comparesWith(notes[0].unit)) && !b.Retired(n.node.ID) {
				notes = append(notes, opening{n.node, first})
			}
		}
	})
	slices.SortFunc(notes, func(p, q opening) int {
		return cmp.Or(cmp.Compare(q.node.Version, p.node.Version), p.node.ID.Compare(q.node.ID))
	})
	return notes
}

// signsOf packs a bit for each dimension. Counting those that differ rules out
// most pairs at a fiftieth of a cosine's cost.
func signsOf(notes []opening) (signs []uint64, width int) {
	width = (len(notes[0].vector) + 63) / 64
	signs = make([]uint64, width*len(notes))
	for i, n := range notes {
		for dimension, value := range n.vector {
			signs[i*width+dimension/64] |= uint64(value>>7) << (dimension % 64)
		}
	}
	return signs, width
}

// mostSignsApart is four standard deviations above what is expected of two
// vectors that are just nearly the same: a sign differs with the chance angle/π.
func mostSignsApart(space Space, dimensions int) int {
	chance := math.Acos(float64(space.Floor+NearlySame*(1-space.Floor))) / math.Pi
	expected := chance * float64(dimensions)
	return int(math.Ceil(expected + 4*math.Sqrt(expected*(1-chance))))
}

func differing(a, b []uint64) (count int) {
	for i := range a {
		count += bits.OnesCount64(a[i] ^ b[i])
	}
	return count
}
