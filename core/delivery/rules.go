package delivery

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Rules returns the always-on rules of books by their claim on the budget:
// protected ones first, then by the property priority, high first, then in the
// order of the books and of their nodes. Each is followed by the descendants
// that belong to it, and no text comes twice.
func Rules(books ...*book.Book) []Note {
	var rules []rule
	for _, b := range books {
		for _, v := range b.Injected() {
			if current(b, v.Node) {
				rules = append(rules, newRule(Note{Book: b, Node: v.Node, Why: Always}))
			}
		}
	}
	return byClaim(rules)
}

// rule is a node with the descendants that come with it.
type rule struct {
	notes               []Note
	protected, priority int
}

func newRule(top Note) rule {
	r := rule{notes: []Note{top}}
	if top.Book.Protected(top.Node.ID) {
		r.protected = 1
	}
	r.priority, _ = strconv.Atoi(strings.TrimSpace(top.Node.Properties[book.PropertyPriority])) // anything else is 0
	if !bringsDescendants(top.Node) {
		return r
	}
	depth := top.Book.Depth(top.Node.ID)
	for v := range top.Book.Walk(book.Scope{Root: top.Node.ID}) {
		if v.Depth > depth && current(top.Book, v.Node) {
			part := top
			part.Node, part.Level = v.Node, v.Depth-depth
			r.notes = append(r.notes, part)
		}
	}
	return r
}

func bringsDescendants(n *book.Node) bool {
	return n.Properties[book.PropertyInject] == book.InjectAll || !hasText(n)
}

// byClaim orders rules and joins their notes. A rule within another comes on its
// own only if its claim is stronger.
func byClaim(rules []rule) (notes []Note) {
	slices.SortStableFunc(rules, func(x, y rule) int {
		return cmp.Or(cmp.Compare(y.protected, x.protected), cmp.Compare(y.priority, x.priority))
	})
	given := repeats{}
	for _, r := range rules {
		notes = append(notes, r.news(given)...)
	}
	return nest(notes)
}

// news returns the parts of a rule that were not given before, less each heading whose parts all were.
func (r rule) news(given repeats) (kept []Note) {
	repeated := make([]bool, len(r.notes))
	for i, note := range r.notes {
		repeated[i] = given.add(note)
	}
	for i, note := range slices.Backward(r.notes) {
		hadParts := i+1 < len(r.notes) && r.notes[i+1].Level > note.Level
		keepsParts := len(kept) > 0 && holds(note, kept[len(kept)-1])
		if !repeated[i] && (hasText(note.Node) || keepsParts || !hadParts) {
			kept = append(kept, note)
		}
	}
	slices.Reverse(kept)
	return kept
}

// nest sets each note's Level from the notes before it, so that a list from which
// some were taken has no part under the heading of another rule.
func nest(notes []Note) []Note {
	var above []Note
	for i := range notes {
		note := &notes[i]
		if note.Level == 0 {
			above = above[:0]
		}
		for len(above) > 0 && !holds(above[len(above)-1], *note) {
			above = above[:len(above)-1]
		}
		note.Level = len(above)
		above = append(above, *note)
	}
	return notes
}

func holds(outer, inner Note) bool {
	return outer.Book == inner.Book && outer.Book.Within(inner.Node.ID, outer.Node.ID)
}

// EmptyRules returns, in book order, the always-on and scoped rules that come to nothing but their own title.
func EmptyRules(b *book.Book) (empty []*book.Node) {
	for v := range b.Walk(book.Scope{}) {
		isRule := v.Injects() || isScoped(v.Node)
		if isRule && !hasText(v.Node) && current(b, v.Node) && len(newRule(Note{Book: b, Node: v.Node}).notes) == 1 {
			empty = append(empty, v.Node)
		}
	}
	return empty
}

// ChildlessRules returns, in book order, the rules that would bring their descendants and have none.
func ChildlessRules(b *book.Book) (childless []*book.Node) {
	for v := range b.Walk(book.Scope{}) {
		isRule := v.Injects() || isScoped(v.Node)
		if isRule && bringsDescendants(v.Node) && b.ChildCount(v.ID) == 0 {
			childless = append(childless, v.Node)
		}
	}
	return childless
}

// ComesWithFiles reports whether a node is delivered as a scoped rule, or as part of one.
func ComesWithFiles(b *book.Book, n *book.Node) bool {
	bringsIt := func(above *book.Node) bool { return isScoped(above) && bringsDescendants(above) }
	return current(b, n) && (isScoped(n) || slices.ContainsFunc(b.Ancestors(n.ID), bringsIt))
}
