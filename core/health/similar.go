package health

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/internal/titlewords"
)

const (
	// mostPairs is where counting stops.
	mostPairs = 10_000
	// tolerance keeps rounding from losing a score that equals the threshold.
	tolerance = 1e-9
)

// nodePair holds two indexes of nodes, the lower first.
type nodePair struct{ first, second int32 }

type scoredPair struct {
	nodePair
	score float64
}

// similarPairs returns the pairs of nodes whose titles' token sets have a Jaccard
// similarity of at least threshold, best first. Of more than mostPairs it returns
// the best, so that weak matches never hide real duplicates.
func similarPairs(ctx context.Context, nodes []*book.Node, threshold float64) []scoredPair {
	found := &ranking{threshold: threshold, listed: map[nodePair]bool{}}
	classes, vocabulary := classify(nodes)
	j := newJoiner(ctx, found, vocabulary)
	for i, shorter := range classes {
		for _, longer := range classes[i:] {
			if longer.size == 1 {
				pairSameTitles(found, nodes, longer.nodes)
			} else {
				j.join(shorter, longer)
			}
		}
	}
	found.trim()
	return found.pairs
}

// pairSameTitles applies the rule for titles of one token each.
func pairSameTitles(found *ranking, nodes []*book.Node, indexes []int32) {
	seen := map[string][]int32{}
	for _, i := range indexes {
		key := titlewords.Key(nodes[i].Title)
		for _, earlier := range seen[key] {
			if !found.admits(1) {
				return
			}
			found.add(earlier, i, 1)
		}
		seen[key] = append(seen[key], i)
	}
}

// ranking keeps the best pairs. Once it is full its threshold rises, which
// makes the rest of the search cheaper.
type ranking struct {
	threshold float64
	pairs     []scoredPair
	listed    map[nodePair]bool
}

func (r *ranking) admits(score float64) bool { return score >= r.threshold-tolerance }

// overlapNeeded returns how many tokens two titles of these sizes must share.
func (r *ranking) overlapNeeded(a, b int) int {
	t := r.threshold - tolerance
	return max(1, int(math.Ceil(t/(1+t)*float64(a+b))))
}

func (r *ranking) add(a, b int32, score float64) {
	pair := nodePair{min(a, b), max(a, b)}
	if r.listed[pair] {
		return
	}
	r.listed[pair] = true
	if r.pairs = append(r.pairs, scoredPair{pair, score}); len(r.pairs) == 2*mostPairs {
		r.trim()
	}
}

func (r *ranking) trim() {
	slices.SortFunc(r.pairs, func(p, q scoredPair) int {
		return cmp.Or(cmp.Compare(q.score, p.score), cmp.Compare(p.first, q.first), cmp.Compare(p.second, q.second))
	})
	if len(r.pairs) > mostPairs {
		for _, p := range r.pairs[mostPairs:] {
			delete(r.listed, p.nodePair)
		}
		r.pairs = r.pairs[:mostPairs]
		r.threshold = r.pairs[mostPairs-1].score + 10*tolerance
	}
}

// class holds the titles that have the same number of tokens.
type class struct {
	size  int
	nodes []int32
	// tokens holds size numbers for each node, ascending. Rarer tokens have lower numbers.
	tokens   []int32
	sketches []sketch
}

// sketch has a bit for each token of a title; different tokens may share one.
type sketch struct{ low, high uint64 }

func sketchOf(title []int32) sketch {
	var words [2]uint64
	for _, token := range title {
		words[token/64%2] |= 1 << (token % 64)
	}
	return sketch{words[0], words[1]}
}

// distance is at most the number of tokens that only one of the titles has.
func (s sketch) distance(other sketch) int {
	return bits.OnesCount64(s.low^other.low) + bits.OnesCount64(s.high^other.high)
}

func (c *class) title(i int32) []int32 { return c.tokens[int(i)*c.size:][:c.size] }

// classify returns the classes by ascending size, and the number of distinct tokens.
func classify(nodes []*book.Node) (classes []*class, vocabulary int) {
	numbers := map[string]int32{}
	var uses []int32
	bySize := map[int]*class{}
	for i, n := range nodes {
		words := titlewords.Of(n.Title)
		if len(words) == 0 {
			continue
		}
		c := bySize[len(words)]
		if c == nil {
			c = &class{size: len(words)}
			bySize[c.size] = c
		}
		c.nodes = append(roomFor(c.nodes, 1), int32(i))
		c.tokens = roomFor(c.tokens, c.size)
		for _, word := range words {
			number, known := numbers[word]
			if !known {
				number = int32(len(uses))
				numbers[word], uses = number, append(roomFor(uses, 1), 0)
			}
			uses[number]++
			c.tokens = append(c.tokens, number)
		}
	}
	ranks := ranksByRarity(uses, len(nodes))
	for _, c := range bySize {
		for i, number := range c.tokens {
			c.tokens[i] = ranks[number]
		}
		c.sketches = make([]sketch, 0, len(c.nodes))
		for title := range slices.Chunk(c.tokens, c.size) {
			slices.Sort(title)
			c.sketches = append(c.sketches, sketchOf(title))
		}
	}
	return slices.SortedFunc(maps.Values(bySize), func(a, b *class) int { return a.size - b.size }), len(uses)
}

// roomFor doubles a full slice. append grows long ones by a quarter, and so copies them far more.
func roomFor(items []int32, more int) []int32 {
	if len(items)+more <= cap(items) {
		return items
	}
	return slices.Grow(items, len(items)+more)
}

// ranksByRarity is a counting sort of the tokens by their uses.
func ranksByRarity(uses []int32, most int) []int32 {
	next := make([]int32, most+2)
	for _, count := range uses {
		next[count+1]++
	}
	for count := 1; count < len(next); count++ {
		next[count] += next[count-1]
	}
	ranks := make([]int32, len(uses))
	for number, count := range uses {
		ranks[number] = next[count]
		next[count]++
	}
	return ranks
}
