package book

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Last is the position after all siblings.
const Last = math.MaxInt

// NewNode describes a node to create. Type defaults to Content, Status to Active.
type NewNode struct {
	Title       string
	Type        Type
	Status      Status
	Body        string
	Placeholder string
	Properties  map[string]string
	Anchors     []Anchor
}

// Create adds a node under parent at a 0-based position, which is clamped. In a
// protected subtree, a guarded actor's node starts as a draft.
func (e *Editor) Create(parent ID, position int, fields NewNode) (*Node, error) {
	n := &Node{
		ID: NewID(), Parent: parent, Title: fields.Title, Body: fields.Body, Placeholder: fields.Placeholder,
		Type: cmp.Or(fields.Type, Content), Status: cmp.Or(fields.Status, Active),
		Anchors: slices.Clone(fields.Anchors), UpdatedAt: e.now,
	}
	if len(fields.Properties) > 0 {
		n.Properties = maps.Clone(fields.Properties)
	}
	if err := n.CheckLimits(nil); err != nil {
		return nil, err
	}
	if e.guardsUnder(parent) || e.holdsBack(n) {
		n.Status = Draft
		e.drafted = append(e.drafted, n.ID)
	}
	return e.insert(ActionCreate, n, parent, position)
}

// Move puts a node under parent at a 0-based position among the siblings that it
// will have. The position is clamped.
func (e *Editor) Move(id, parent ID, position int) (*Node, error) {
	n, err := e.draft(id)
	if err != nil {
		return nil, err
	}
	b := e.current
	if b.Within(parent, id) {
		return nil, fault.Invalid.Errorf("cannot move %s under itself or one of its descendants: choose another parent", b.label(n))
	}
	if n.Parent == parent && b.Position(n) == max(0, min(position, b.ChildCount(parent)-1)) {
		return b.Node(id), nil
	}
	n.UpdatedAt = e.now
	return e.insert(ActionMove, n, parent, position)
}

func (e *Editor) insert(action Action, n *Node, parent ID, position int) (*Node, error) {
	if parent != Root {
		if _, err := e.draft(parent); err != nil {
			return nil, err
		}
	}
	others := e.current.childrenOf(parent)
	if n.Parent == parent && n.Order != "" {
		others = others.Delete(placeOf(n))
	}
	position = max(0, min(position, others.Len()))
	low, _ := others.At(position - 1)

	// Undo can bring back a key that was used again since. Nothing fits between
	// equal keys, so in that rare case the later ones get new keys too.
	run, high := []*Node{n}, ""
	others.Scan(position, nil, func(p place) bool {
		if p.order != low.order {
			high = p.order
			return false
		}
		run = append(run, new(*e.current.Node(p.id)))
		return true
	})
	var s step
	n.Parent = parent
	for _, sibling := range run {
		low.order = orderBetween(low.order, high)
		sibling.Order = low.order
		s.set(action, sibling.ID, sibling)
		action = ActionMove
	}
	if err := e.take(e.current.head.Settings, &s); err != nil {
		return nil, err
	}
	return n, nil
}

// Removal tells what a removal took with it.
type Removal struct {
	// Nodes are the removed node and then its descendants, in book order.
	Nodes []*Node
	// Holders are the remaining nodes that lost links, in book order.
	Holders []*Node
	// Links counts the links that they lost.
	Links int
}

// Remove takes out a node with its descendants, and drops the links to them.
func (e *Editor) Remove(id ID) (Removal, error) {
	if _, err := e.draft(id); err != nil {
		return Removal{}, err
	}
	var s step
	var removal Removal
	for v := range e.current.Walk(Scope{Root: id, IncludeRetired: true}) {
		s.set(ActionDelete, v.ID, nil)
		removal.Nodes = append(removal.Nodes, v.Node)
	}
	removal.Holders, removal.Links = e.dropLinks(&s)
	return removal, e.take(e.current.head.Settings, &s)
}

// dropLinks adds to a step the loss of the links to the nodes that it removes.
func (e *Editor) dropLinks(s *step) (holders []*Node, links int) {
	removed := func(id ID) bool {
		state, listed := s.states[id]
		return listed && state == nil
	}
	seen := map[ID]bool{}
	for _, id := range s.ids {
		if !removed(id) {
			continue
		}
		for holder := range e.current.related(e.current.backlinks, id) {
			if !removed(holder.ID) && !seen[holder.ID] {
				seen[holder.ID] = true
				holders = append(holders, holder)
			}
		}
	}
	e.current.Sort(holders)
	for _, holder := range holders {
		n := new(*cmp.Or(s.states[holder.ID], holder))
		links += n.dropLinks(func(l Link) bool { return removed(l.Target) })
		s.set(ActionUnlink, n.ID, n)
	}
	return holders, links
}
