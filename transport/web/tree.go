package web

import "github.com/outlinemcp/outline-mcp/core/book"

// The tree beside a node opens only the path to it, and shows a window of each
// family on that path, so its size does not depend on the book's.
const (
	wholeFamily = 30 // a family up to this size is shown whole
	windowReach = 8  // otherwise, this many siblings on each side
)

// branch is one family in the tree beside a node.
type branch struct {
	Twigs []twig
	// Before and After stand for the siblings outside the window.
	Before, After *gap
}

type twig struct {
	item
	Current, HasChildren bool
	Open                 *branch
}

// gap links to a sibling whose own window goes on from this one.
type gap struct {
	Count int
	URL   string
}

func (v *visit) treeAround(b *book.Book, n *book.Node) *branch {
	return v.branchOf(b, book.Root, append(b.Ancestors(n.ID), n), v.archived || b.Retired(n.ID))
}

// branchOf lists the children of parent around path[0], or from the first if path is empty.
func (v *visit) branchOf(b *book.Book, parent book.ID, path []*book.Node, showRetired bool) *branch {
	from, to := 0, b.ChildCount(parent)
	var family branch
	if size := to; size > wholeFamily {
		if len(path) > 0 {
			from = max(0, b.Position(path[0])-windowReach)
		}
		to = min(size, from+2*windowReach+1)
		link := func(position int) string { return v.nodeURL(b, b.Child(parent, position).ID) }
		if from > 0 {
			family.Before = &gap{from, link(max(0, from-1-windowReach))}
		}
		if to < size {
			family.After = &gap{size - to, link(min(size-1, to+windowReach))}
		}
	}
	for position := from; position < to; position++ {
		child := b.Child(parent, position)
		if child.Status == book.Archived && !showRetired {
			continue
		}
		t := twig{item: v.plainItem(b, child), HasChildren: b.ChildCount(child.ID) > 0}
		if len(path) > 0 && path[0].ID == child.ID {
			t.Current = len(path) == 1
			if t.HasChildren {
				t.Open = v.branchOf(b, child.ID, path[1:], showRetired)
			}
		}
		family.Twigs = append(family.Twigs, t)
	}
	return &family
}

// reader steps through a book in reading order.
type reader struct {
	book        *book.Book
	showRetired bool
}

// child returns the first child to show from a position on, in the direction of
// step. After a long run of archived ones it settles for one of them.
func (r reader) child(parent book.ID, position, step int) *book.Node {
	const patience = 200
	for skipped := 0; ; skipped++ {
		n := r.book.Child(parent, position+skipped*step)
		if n == nil || n.Status != book.Archived || r.showRetired || skipped == patience {
			return n
		}
	}
}

func (r reader) after(n *book.Node) *book.Node {
	next := r.child(n.ID, 0, 1)
	for ; next == nil && n != nil; n = r.book.Node(n.Parent) {
		next = r.child(n.Parent, r.book.Position(n)+1, 1)
	}
	return next
}

func (r reader) before(n *book.Node) *book.Node {
	previous := r.book.Node(n.Parent)
	for last := r.child(n.Parent, r.book.Position(n)-1, -1); last != nil; last = r.child(last.ID, r.book.ChildCount(last.ID)-1, -1) {
		previous = last
	}
	return previous
}
