package book

import "iter"

// Visit is a node met on a walk.
type Visit struct {
	*Node
	Depth   int // from the top of the book, 1 for a top node
	Retired bool
}

// Scope bounds a walk. The zero value is the whole book without retired nodes.
type Scope struct {
	// Root is walked with its descendants.
	Root ID
	// MaxDepth counts from the top of the book; 0 is no bound.
	MaxDepth int
	// IncludeRetired is implied when Root itself is retired.
	IncludeRetired bool
}

// Walk yields the nodes in scope in book order. It never enters what the scope leaves out.
func (b *Book) Walk(scope Scope) iter.Seq[Visit] {
	if b.showsRetired(scope) {
		return b.walk(scope, nil)
	}
	return b.walk(scope, func(t totals) bool { return t.live > 0 })
}

// walkFrom is Walk without its first nodes. Where the totals count just what the
// walk would meet, it passes over whole subtrees.
func (b *Book) walkFrom(scope Scope, skip int) iter.Seq[Visit] {
	retiredToo := b.showsRetired(scope)
	return func(yield func(Visit) bool) {
		left := skip
		enter := func(t totals) bool {
			size := int(t.live)
			if retiredToo {
				size = int(t.nodes)
			}
			if size > left || scope.MaxDepth > 0 {
				return size > 0
			}
			left -= size
			return false
		}
		for v := range b.walk(scope, enter) {
			if left > 0 {
				left--
			} else if !yield(v) {
				return
			}
		}
	}
}

// All yields every node in book order, retired ones included.
func (b *Book) All() iter.Seq[Visit] { return b.walk(Scope{}, nil) }

func (b *Book) showsRetired(scope Scope) bool { return scope.IncludeRetired || b.Retired(scope.Root) }

// walk enters only the subtrees whose totals enter accepts, or all if it is nil.
func (b *Book) walk(scope Scope, enter func(totals) bool) iter.Seq[Visit] {
	return func(yield func(Visit) bool) {
		var visit func(e entry, depth int, retired bool) bool
		descend := func(children siblings, depth int, retired bool) bool {
			if children.Len() == 0 || scope.MaxDepth > 0 && depth > scope.MaxDepth {
				return true
			}
			return children.Scan(0, enter, func(p place) bool { return visit(b.entries.Get(p.id), depth, retired) })
		}
		visit = func(e entry, depth int, retired bool) bool {
			retired = retired || e.node.Status == Archived
			return yield(Visit{e.node, depth, retired}) && descend(e.children, depth+1, retired)
		}
		if scope.Root == Root {
			descend(b.top, 1, false)
		} else if depth := b.Depth(scope.Root); depth > 0 && (scope.MaxDepth == 0 || depth <= scope.MaxDepth) {
			visit(b.entries.Get(scope.Root), depth, b.Retired(scope.Root))
		}
	}
}

func (b *Book) marked(root ID, enter func(totals) bool, has func(*Node) bool) (found []Visit) {
	for v := range b.walk(Scope{Root: root}, enter) {
		if has(v.Node) {
			found = append(found, v)
		}
	}
	return found
}

// Injected returns, in book order, the active nodes with inject=true or all that are not retired.
func (b *Book) Injected() []Visit {
	return b.marked(Root, func(t totals) bool { return t.injected > 0 }, (*Node).Injects)
}

// Pending returns, in book order, the nodes under root that have a pending revision.
func (b *Book) Pending(root ID) []Visit {
	return b.marked(root, func(t totals) bool { return t.proposals > 0 }, func(n *Node) bool { return n.Proposal != nil })
}

// Anchored returns, in book order, the nodes that have anchors, retired ones included.
func (b *Book) Anchored() []Visit {
	return b.marked(Root, func(t totals) bool { return t.anchored > 0 }, func(n *Node) bool { return len(n.Anchors) > 0 })
}

// ProtectedDrafts returns, in book order, the protected drafts that are not
// retired: the new nodes that await a person's review.
func (b *Book) ProtectedDrafts() (drafts []Visit) {
	holdsDraft := func(t totals) bool { return t.live > t.active }
	if b.head.ReviewRules {
		return b.marked(Root, holdsDraft, b.IsProtectedDraft)
	}
	roots := b.marked(Root, func(t totals) bool { return t.protected > 0 && holdsDraft(t) }, func(n *Node) bool {
		return n.Flag(PropertyProtected) && !b.Protected(n.Parent)
	})
	for _, root := range roots {
		drafts = append(drafts, b.marked(root.ID, holdsDraft, func(n *Node) bool { return n.Status == Draft })...)
	}
	return drafts
}
