package health

import (
	"context"
	"math"
	"slices"
)

// joiner finds the similar pairs between two classes of titles without comparing
// them all.
//
// Titles that share `need` tokens have the first of those early in both, since
// each can pass over only size − need others. So they are grouped by each of their
// early tokens, as in prefix filtering. Where words are common those groups are
// still large, so each is split again by the next shared token, and so on, until
// comparing its titles directly is cheap.
type joiner struct {
	ctx   context.Context
	found *ranking
	// sides are the two classes, and self is set if they are the same one.
	sides [2]*class
	self  bool
	need  int
	// work counts steps, to notice when splitting costs more than it saves.
	work int
	// tally is zero between splits; levels holds each depth's reusable memory.
	tally  [][2]int32
	levels []*level
}

// member is a title of a class, and how many of its tokens lie behind it.
type member struct{ title, next int32 }

// group holds, for each side, the titles that share some tokens. In a self join
// only the first side is used.
type group [2][]member

type level struct {
	tokens  []int32
	members group
	ends    [][2]int32
}

const (
	// directPairs is the number of comparisons per title below which a group is not split.
	directPairs = 16
	// splitWork is what filing a title under one token costs, in comparisons.
	splitWork = 4
)

func newJoiner(ctx context.Context, found *ranking, vocabulary int) *joiner {
	return &joiner{ctx: ctx, found: found, tally: make([][2]int32, vocabulary)}
}

func (j *joiner) join(shorter, longer *class) {
	j.sides, j.self, j.need = [2]*class{shorter, longer}, shorter == longer, 0
	// The search starts over whenever the ranking's threshold comes to need more.
	for j.outdated() && j.ctx.Err() == nil {
		if j.need = j.found.overlapNeeded(shorter.size, longer.size); j.need > shorter.size {
			return
		}
		var all group
		for side := range j.sideCount() {
			all[side] = make([]member, len(j.sides[side].nodes))
			for i := range all[side] {
				all[side][i].title = int32(i)
			}
		}
		j.search(all, 0, math.MaxInt)
	}
}

func (j *joiner) outdated() bool {
	return j.need != j.found.overlapNeeded(j.sides[0].size, j.sides[1].size)
}

func (j *joiner) sideCount() int {
	if j.self {
		return 1
	}
	return 2
}

func (j *joiner) pairCount(first, second int) int {
	if j.self {
		return first * (first - 1) / 2
	}
	return first * second
}

// search finds the pairs in a group whose titles share depth tokens so far. It
// gives up once work passes limit; a caller then compares a larger group directly.
func (j *joiner) search(g group, depth, limit int) {
	pairs := j.pairCount(len(g[0]), len(g[1]))
	if depth < j.need && pairs > directPairs*(len(g[0])+len(g[1])) {
		// Long titles that are nearly equal stay together through very many splits.
		worthwhile := min(limit, j.work+pairs)
		l := j.split(g, depth)
		var start [2]int32
		for _, end := range l.ends {
			if j.work > worthwhile {
				break
			}
			j.search(group{l.members[0][start[0]:end[0]], l.members[1][start[1]:end[1]]}, depth+1, worthwhile)
			if start = end; j.outdated() {
				return
			}
		}
		if j.work <= worthwhile {
			return
		}
	}
	if j.work += pairs; j.work <= limit {
		j.compare(g)
	}
}

// split sorts a group's members by each token that could be their next shared
// one, and drops the tokens that pair nobody.
func (j *joiner) split(g group, depth int) *level {
	if depth == len(j.levels) {
		j.levels = append(j.levels, new(level))
	}
	l := j.levels[depth]
	l.tokens, l.ends = l.tokens[:0], l.ends[:0]
	for side, members := range g {
		for _, m := range members {
			for _, token := range j.candidates(side, m, depth) {
				if j.tally[token] == [2]int32{} {
					l.tokens = append(roomFor(l.tokens, 1), token)
				}
				j.tally[token][side]++
				j.work += splitWork
			}
		}
	}
	const dropped = -1
	var end [2]int32
	for _, token := range l.tokens {
		counts := j.tally[token]
		if j.pairCount(int(counts[0]), int(counts[1])) == 0 {
			j.tally[token] = [2]int32{dropped, dropped}
			continue
		}
		j.tally[token] = end // from here on, where the token's next member goes
		end = [2]int32{end[0] + counts[0], end[1] + counts[1]}
		l.ends = append(l.ends, end)
	}
	for side, members := range g {
		l.members[side] = slices.Grow(l.members[side][:0], int(end[side]))[:end[side]]
		for _, m := range members {
			for _, token := range j.candidates(side, m, depth) {
				m.next++
				if at := j.tally[token][side]; at != dropped {
					l.members[side][at] = m
					j.tally[token][side]++
				}
			}
		}
	}
	for _, token := range l.tokens {
		j.tally[token] = [2]int32{}
	}
	return l
}

// candidates returns the tokens after which enough remain to reach the needed overlap.
func (j *joiner) candidates(side int, m member, depth int) []int32 {
	c := j.sides[side]
	return c.title(m.title)[m.next : c.size-j.need+depth+1]
}

func (j *joiner) compare(g group) {
	a, b := j.sides[0], j.sides[1]
	mostUnshared := a.size + b.size - 2*j.need
	for i, first := range g[0] {
		others := g[1]
		if j.self {
			others = g[0][i+1:]
		}
		if len(others) > 1000 && j.ctx.Err() != nil {
			return
		}
		own := a.sketches[first.title]
		for _, second := range others {
			if own.distance(b.sketches[second.title]) > mostUnshared {
				continue
			}
			shared := overlap(a.title(first.title), b.title(second.title))
			if shared < j.need {
				continue
			}
			j.found.add(a.nodes[first.title], b.nodes[second.title], float64(shared)/float64(a.size+b.size-shared))
			if j.outdated() {
				return
			}
		}
	}
}

func overlap(a, b []int32) (shared int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return shared
}
