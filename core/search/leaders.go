package search

import (
	"cmp"
	"slices"
	"strings"
)

type candidate struct {
	doc   docID
	score float32
}

// leaders keeps the best few of the candidates that it is offered.
type leaders struct {
	*corpus
	want int
	kept []candidate
	// last is the worst of the leaders at the latest cut: whatever ranks after it is out.
	last candidate
}

func (c *corpus) newLeaders(want, offers int) *leaders {
	return &leaders{corpus: c, want: want, kept: make([]candidate, 0, min(2*want, offers))}
}

func (l *leaders) offer(c candidate) {
	if c.score < l.last.score || l.last.doc != top && l.compare(c, l.last) > 0 {
		return
	}
	if l.kept = append(l.kept, c); len(l.kept) == 2*l.want {
		l.last = l.sorted()[l.want-1]
	}
}

// sorted returns the leaders, best first.
func (l *leaders) sorted() []candidate {
	slices.SortFunc(l.kept, l.compare)
	l.kept = l.kept[:min(l.want, len(l.kept))]
	return l.kept
}

// compare puts the higher score first, and equal scores in book order.
func (c *corpus) compare(a, b candidate) int {
	switch {
	case a.score > b.score:
		return -1
	case a.score < b.score:
		return 1
	}
	x, y := a.doc, b.doc
	deeper := c.depth(x) - c.depth(y)
	for range deeper {
		x = c.docs[x].parent
	}
	for range -deeper {
		y = c.docs[y].parent
	}
	if x == y {
		return cmp.Compare(deeper, 0)
	}
	for c.docs[x].parent != c.docs[y].parent {
		x, y = c.docs[x].parent, c.docs[y].parent
	}
	first, second := c.docs[x].node, c.docs[y].node
	if order := strings.Compare(first.Order, second.Order); order != 0 {
		return order
	}
	return first.ID.Compare(second.ID)
}

func (c *corpus) depth(d docID) (depth int) {
	for ; d != top; d = c.docs[d].parent {
		depth++
	}
	return depth
}
