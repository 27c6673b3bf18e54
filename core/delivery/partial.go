package delivery

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// PartialRule is an injected node whose descendants do not come with it.
type PartialRule struct {
	Node *book.Node
	// LeftOut counts those that are active and not injected themselves.
	LeftOut int
}

// PartialRules returns the rules of b that changes made partial, or put one more node under.
func PartialRules(b *book.Book, changes []book.Change) (partial []PartialRule) {
	if b.Totals(book.Root).Injected == 0 {
		return nil
	}
	checked := map[book.ID]bool{}
	for _, change := range changes {
		n := partialRuleOf(b, change)
		if n == nil || checked[n.ID] {
			continue
		}
		checked[n.ID] = true
		if count := leftOutUnder(b, n); count > 0 {
			partial = append(partial, PartialRule{n, count})
		}
	}
	return partial
}

func injectsAlone(n *book.Node) bool { return n != nil && n.Injects() && !bringsDescendants(n) }

func injectsWhole(n *book.Node) bool { return n.Injects() && bringsDescendants(n) }

// partialRuleOf returns the rule that a change may have left without some of its descendants, or nil.
func partialRuleOf(b *book.Book, change book.Change) *book.Node {
	if change.After == nil {
		return nil
	}
	n := b.Node(change.After.ID)
	if n == nil || !current(b, n) {
		return nil
	}
	above := b.Ancestors(n.ID)
	arrived := change.Before == nil || change.Before.Parent != n.Parent
	switch {
	case slices.ContainsFunc(above, injectsWhole):
		return nil
	case injectsAlone(n) && !injectsAlone(change.Before):
		return n
	case n.Injects() || !arrived:
		return nil
	}
	for _, ancestor := range slices.Backward(above) {
		if injectsAlone(ancestor) {
			return ancestor
		}
	}
	return nil
}

func leftOutUnder(b *book.Book, n *book.Node) (count int) {
	for child := range b.Children(n.ID, 0) {
		if child.Status == book.Archived || injectsWhole(child) {
			continue
		}
		if !child.Injects() && current(b, child) {
			count++
		}
		count += leftOutUnder(b, child)
	}
	return count
}
