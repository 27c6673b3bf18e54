//go:build cgo

package syntax

import (
	"iter"
	"slices"
)

// Node is a place in a Tree. The zero Node stands for none: it has no type, text
// or children, so lookups can be chained without checks.
type Node struct {
	tree  *Tree
	index uint32
}

// Root returns the node of the whole file.
func (t *Tree) Root() Node { return Node{tree: t} }

// Exists is false for the zero Node.
func (n Node) Exists() bool { return n.tree != nil }

// Type is the grammar's name for the node; for a keyword or a sign, its text.
func (n Node) Type() string {
	if !n.Exists() {
		return ""
	}
	if symbol := int(n.tree.nodes[n.index].symbol); symbol < len(n.tree.grammar.types) {
		return n.tree.grammar.types[symbol]
	}
	return "ERROR"
}

// Is reports whether the node has one of the types.
func (n Node) Is(types ...string) bool { return slices.Contains(types, n.Type()) }

// Named is false for keywords and signs.
func (n Node) Named() bool { return n.Exists() && bool(n.tree.nodes[n.index].named) }

// Role is the name of the field of its parent that the node fills, if any.
func (n Node) Role() string { return n.tree.grammar.fields[n.tree.nodes[n.index].field] }

// Start is the offset of the node's first byte.
func (n Node) Start() int { return int(n.tree.nodes[n.index].start) }

// End is the offset after the node's last byte.
func (n Node) End() int { return int(n.tree.nodes[n.index].end) }

// Text is the node's source.
func (n Node) Text() string {
	if !n.Exists() {
		return ""
	}
	return n.tree.Source[n.Start():n.End()]
}

// Parent returns none for the root.
func (n Node) Parent() Node {
	if n.index == 0 {
		return Node{}
	}
	return Node{n.tree, uint32(n.tree.nodes[n.index].parent)}
}

// First returns the first child.
func (n Node) First() Node {
	if !n.Exists() || uint32(n.tree.nodes[n.index].after) == n.index+1 {
		return Node{}
	}
	return Node{n.tree, n.index + 1}
}

// Next returns the next sibling.
func (n Node) Next() Node {
	if n.index == 0 {
		return Node{}
	}
	self := &n.tree.nodes[n.index]
	if self.after == n.tree.nodes[self.parent].after {
		return Node{}
	}
	return Node{n.tree, uint32(self.after)}
}

// Children yields the children in source order.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := n.First(); child.Exists() && yield(child); {
			child = child.Next()
		}
	}
}

// Subtree yields the node and its descendants, parents first.
func (n Node) Subtree() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i := n.index; n.Exists() && i < uint32(n.tree.nodes[n.index].after) && yield(Node{n.tree, i}); {
			i++
		}
	}
}

// Field returns the first child that fills a field.
func (n Node) Field(name string) Node {
	for child := range n.Children() {
		if child.Role() == name {
			return child
		}
	}
	return Node{}
}

// Child returns the first child that has one of the types.
func (n Node) Child(types ...string) Node {
	for child := range n.Children() {
		if child.Is(types...) {
			return child
		}
	}
	return Node{}
}

// Walk visits the node and its descendants without recursion, so at any depth.
// If enter returns false, the node's descendants are passed over and leave is not
// called for it.
func (n Node) Walk(enter func(Node) bool, leave func(Node)) {
	for at := n; ; at = at.Next() {
		for enter(at) {
			if !at.First().Exists() {
				leave(at)
				break
			}
			at = at.First()
		}
		for at != n && !at.Next().Exists() {
			at = at.Parent()
			leave(at)
		}
		if at == n {
			return
		}
	}
}
