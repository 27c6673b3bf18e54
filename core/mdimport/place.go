package mdimport

import (
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// rank orders the plain notes of a family and of all below it. A note keeps its
// last rank unless it moved in the source.
func (m *merge) rank(family []*item) {
	var notes []*item
	var keys []*book.Node
	for _, it := range family {
		m.rank(it.children)
		if it.Exported != nil {
			continue
		}
		key := &book.Node{ID: it.id}
		if n := m.book.Node(it.id); n != nil {
			if base := baselineOf(n); base.gone == "" && base.parent == digestID(it.parentOr(m.home)) {
				key.Order = base.rank
			}
		}
		notes, keys = append(notes, it), append(keys, key)
	}
	book.Arrange(keys)
	for i, it := range notes {
		it.rank = keys[i].Order
	}
}

// seating says where nodes go among the siblings that stay where they are.
type seating struct {
	before, after map[book.ID][]book.ID // by sibling
	last          map[book.ID][]book.ID // by parent
	parents       []book.ID
}

// place moves the nodes that take their place from the source. All others keep
// their parent and their order, so what was moved in the book stays moved.
func (m *merge) place() error {
	if m.Force {
		m.leaveSeated(m.Parent, m.top)
	}
	for _, it := range m.items {
		if !it.seat {
			continue
		}
		d, parent := m.drafts[it.id], it.parentOr(m.Parent)
		// A move in the book may have turned the two upside down.
		if it.seat = !d.seated && !m.within(parent, it.id); it.seat {
			d.Parent, d.seated = parent, true
		} else if d.stamped && !d.seated {
			d.UpdatedAt = m.book.Node(it.id).UpdatedAt // so that an export does not take the file for its own
			m.report.keep(it.id, EditedInBoth)
		}
	}
	s := seating{before: map[book.ID][]book.ID{}, after: map[book.ID][]book.ID{}, last: map[book.ID][]book.ID{}}
	m.plan(&s, m.Parent, m.top)
	for _, it := range m.items {
		m.plan(&s, it.id, it.children)
	}
	for _, parent := range s.parents {
		m.arrange(&s, parent)
	}
	return m.checkDepth()
}

// leaveSeated spares the nodes that stand in the source's order already, so
// that force does not shuffle them past the book's own.
func (m *merge) leaveSeated(parent book.ID, family []*item) {
	var present []*item
	var keys []*book.Node
	for _, it := range family {
		m.leaveSeated(it.id, it.children)
		if n := m.book.Node(it.id); n != nil && n.Parent == parent {
			present, keys = append(present, it), append(keys, &book.Node{ID: n.ID, Order: n.Order})
		}
	}
	book.Arrange(keys)
	for i, it := range present {
		if order := m.book.Node(it.id).Order; keys[i].Order == order {
			it.seat, m.drafts[it.id].Order = false, order
		}
	}
}

func (m *merge) within(id, root book.ID) bool {
	for ; id != book.Root; id = m.node(id).Parent {
		if id == root {
			return true
		}
	}
	return false
}

// plan puts each seated note of a family behind the one before it in the source.
func (m *merge) plan(s *seating, parent book.ID, family []*item) {
	var leading []book.ID
	anchor, seats := book.Root, false
	for _, it := range family {
		switch d := m.drafts[it.id]; {
		case it.seat && anchor == book.Root:
			leading, seats = append(leading, it.id), true
		case it.seat:
			s.after[anchor], seats = append(s.after[anchor], it.id), true
		case !d.seated && d.Parent == parent:
			anchor = it.id
			if leading != nil {
				s.before[anchor], leading = append(s.before[anchor], leading...), nil
			}
		}
	}
	if !seats {
		return
	}
	if _, planned := s.last[parent]; !planned {
		s.parents = append(s.parents, parent)
	}
	s.last[parent] = append(s.last[parent], leading...)
}

func (m *merge) arrange(s *seating, parent book.ID) {
	var siblings []*book.Node
	add := func(ids ...book.ID) {
		for _, id := range ids {
			siblings = append(siblings, &book.Node{ID: id, Order: m.node(id).Order})
		}
	}
	for child := range m.book.Children(parent, 0) {
		if d := m.drafts[child.ID]; d == nil || !d.seated {
			add(s.before[child.ID]...)
			add(child.ID)
			add(s.after[child.ID]...)
		}
	}
	add(s.last[parent]...)
	book.Arrange(siblings)
	for _, sibling := range siblings {
		if n := m.node(sibling.ID); n.Order != sibling.Order {
			m.draft(n).Order = sibling.Order
		}
	}
}

func (m *merge) checkDepth() error {
	limit := max(book.MaxDepth, m.book.Totals(book.Root).Height)
	for _, it := range m.items {
		depth := 0
		for id := it.id; it.seat && id != book.Root; id = m.node(id).Parent {
			depth++
		}
		if depth > limit {
			return fmt.Errorf("%s: %w", it.Where(),
				fault.Invalid.Errorf("it would be at depth %d, over the limit of %d: import it under a higher parent, or flatten the folders", depth, book.MaxDepth))
		}
	}
	return nil
}
