package retrieval

import (
	"math"
	"slices"
)

// depth is how many hits are judged. Recall is also given for the first few.
const depth, shallow = 10, 3

// figures are sums over questions.
type figures struct {
	questions                    int
	recall, ndcg, reciprocalRank float64
	shallowRecall                float64
}

// add judges one ranking. Every relevant node has the same gain.
func (f *figures) add(ranking, relevant []string) {
	relevant = slices.Compact(slices.Sorted(slices.Values(relevant)))
	discount := func(place int) float64 { return 1 / math.Log2(float64(place+2)) }
	var found, gain, ideal float64
	for place, id := range ranking[:min(depth, len(ranking))] {
		if slices.Contains(relevant, id) {
			if found == 0 {
				f.reciprocalRank += 1 / float64(place+1)
			}
			if place < shallow {
				f.shallowRecall += 1 / float64(len(relevant))
			}
			found++
			gain += discount(place)
		}
	}
	for place := range min(depth, len(relevant)) {
		ideal += discount(place)
	}
	f.questions++
	f.recall += found / float64(len(relevant))
	f.ndcg += gain / ideal
}
