package persistent

import (
	"iter"
	"slices"
	"sort"
)

// Item is an element of a Tree: it has an order and a share in the sum.
type Item[T, S any] interface {
	Compare(T) int
	Share() S
}

// Sum is a total over items. Its zero value is the total of none.
type Sum[S any] interface{ Plus(S) S }

// Tree is an immutable B+ tree that keeps the count and the sum of every page.
// The zero value is empty.
type Tree[T Item[T, S], S Sum[S]] struct{ root *page[T, S] }

// page holds either items or pages. Pages are never merged: one goes when it is
// empty, so the height is that of the largest size the tree ever had.
type page[T Item[T, S], S Sum[S]] struct {
	items []T
	pages []*page[T, S]
	first *T
	count int
	sum   S
}

const fanout = 24

func leaves[T Item[T, S], S Sum[S]](items []T) (pages []*page[T, S]) {
	for chunk := range evenChunks(items) {
		p := &page[T, S]{items: chunk, first: &chunk[0], count: len(chunk)}
		for i := range chunk {
			p.sum = p.sum.Plus(chunk[i].Share())
		}
		pages = append(pages, p)
	}
	return pages
}

func parents[T Item[T, S], S Sum[S]](children []*page[T, S]) (pages []*page[T, S]) {
	for chunk := range evenChunks(children) {
		p := &page[T, S]{pages: chunk, first: chunk[0].first}
		for _, child := range chunk {
			p.count += child.count
			p.sum = p.sum.Plus(child.sum)
		}
		pages = append(pages, p)
	}
	return pages
}

func evenChunks[E any](all []E) iter.Seq[[]E] {
	chunks := max(1, (len(all)+fanout-1)/fanout)
	return slices.Chunk(all, max(1, (len(all)+chunks-1)/chunks))
}

func rooted[T Item[T, S], S Sum[S]](pages []*page[T, S]) Tree[T, S] {
	if len(pages) == 0 {
		return Tree[T, S]{}
	}
	for len(pages) > 1 {
		pages = parents(pages)
	}
	root := pages[0]
	for len(root.pages) == 1 {
		root = root.pages[0]
	}
	return Tree[T, S]{root}
}

// TreeOf builds a Tree from sorted, distinct items, and keeps the slice.
func TreeOf[T Item[T, S], S Sum[S]](sorted []T) Tree[T, S] { return rooted(leaves[T, S](sorted)) }

// Len returns the number of items.
func (t Tree[T, S]) Len() int {
	if t.root == nil {
		return 0
	}
	return t.root.count
}

// Sum returns the total over all items.
func (t Tree[T, S]) Sum() (sum S) {
	if t.root == nil {
		return sum
	}
	return t.root.sum
}

func (p *page[T, S]) pageOf(item T) int {
	after := sort.Search(len(p.pages), func(i int) bool { return (*p.pages[i].first).Compare(item) > 0 })
	return max(0, after-1)
}

// Find returns how many items sort before item, and the item that equals it.
func (t Tree[T, S]) Find(item T) (rank int, equal T, found bool) {
	p := t.root
	if p == nil {
		return 0, equal, false
	}
	for p.pages != nil {
		at := p.pageOf(item)
		for _, before := range p.pages[:at] {
			rank += before.count
		}
		p = p.pages[at]
	}
	at, found := slices.BinarySearchFunc(p.items, item, T.Compare)
	if found {
		equal = p.items[at]
	}
	return rank + at, equal, found
}

// Put returns the tree with item, in place of an equal one if there is one.
func (t Tree[T, S]) Put(item T) Tree[T, S] {
	if t.root == nil {
		return TreeOf[T, S]([]T{item})
	}
	return rooted(t.root.splice(item, []T{item}))
}

// Delete returns the tree without the item that equals item.
func (t Tree[T, S]) Delete(item T) Tree[T, S] {
	if t.root == nil {
		return t
	}
	return rooted(t.root.splice(item, nil))
}

// splice returns the pages that succeed p once with stands in item's place.
func (p *page[T, S]) splice(item T, with []T) []*page[T, S] {
	if p.pages != nil {
		at := p.pageOf(item)
		return parents(slices.Concat(p.pages[:at], p.pages[at].splice(item, with), p.pages[at+1:]))
	}
	at, found := slices.BinarySearchFunc(p.items, item, T.Compare)
	end := at
	if found {
		end++
	}
	return leaves[T, S](slices.Concat(p.items[:at], with, p.items[end:]))
}

// Scan calls yield for the items from rank on, and reports whether it reached
// the end. If keep is not nil, pages and items whose sum it rejects are skipped.
func (t Tree[T, S]) Scan(rank int, keep func(S) bool, yield func(T) bool) bool {
	return t.root == nil || t.root.scan(rank, keep, yield)
}

func (p *page[T, S]) scan(rank int, keep func(S) bool, yield func(T) bool) bool {
	if rank >= p.count || keep != nil && !keep(p.sum) {
		return true
	}
	for i := rank; i < len(p.items); i++ {
		if (keep == nil || keep(p.items[i].Share())) && !yield(p.items[i]) {
			return false
		}
	}
	for _, child := range p.pages {
		if !child.scan(rank, keep, yield) {
			return false
		}
		rank = max(0, rank-child.count)
	}
	return true
}

// At returns the item of the given rank.
func (t Tree[T, S]) At(rank int) (item T, found bool) {
	if rank >= 0 {
		t.Scan(rank, nil, func(first T) bool {
			item, found = first, true
			return false
		})
	}
	return item, found
}
