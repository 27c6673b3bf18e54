package book

import (
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Replace makes the book hold exactly these nodes, with this title and depth
// limit, and records only what differs. Siblings stand in the order listed;
// Order and Version are ignored. A node without UpdatedAt keeps its stamp if
// nothing else about it changes, and gets the time of the edit otherwise.
//
// The limits on titles, bodies and properties do not apply, so that old values
// come in whole. The book keeps the nodes' maps and slices.
func (e *Editor) Replace(title string, maxDepth int, nodes []*Node) error {
	return e.replace(title, maxDepth, nodes, false)
}

// Restore makes the book hold the nodes, title and depth limit of an earlier state.
func (e *Editor) Restore(earlier *Book) error {
	nodes := make([]*Node, 0, earlier.Len())
	for v := range earlier.All() {
		nodes = append(nodes, v.Node)
	}
	return e.replace(earlier.Title(), earlier.head.MaxDepth, nodes, true)
}

func (e *Editor) replace(title string, maxDepth int, given []*Node, restoring bool) error {
	b := e.current
	if err := CheckText("title", title); err != nil {
		return err
	}
	if !restoring && maxDepth != b.head.MaxDepth {
		if err := checkDepthLimit(maxDepth); err != nil {
			return err
		}
	}
	nodes, listed, err := b.arranged(given)
	if err != nil {
		return err
	}
	var s step
	for v := range b.All() {
		if !listed[v.ID] {
			s.set(ActionDelete, v.ID, nil)
		}
	}
	for _, n := range nodes {
		old := b.Node(n.ID)
		if !restoring && n.UpdatedAt == 0 {
			n.UpdatedAt = e.now
			if old != nil && old.Parent == n.Parent && Differing(old, n)&^(FieldUpdatedAt|FieldPosition) == 0 {
				n.UpdatedAt = old.UpdatedAt
			}
		}
		if old != nil && Differing(old, n) == 0 {
			continue
		}
		if err := n.CheckStorable(); err != nil {
			return fmt.Errorf("node %s (id: %s): %w", Quote(n.Title), n.ID, err)
		}
		action := ActionRestore
		if !restoring {
			action = actionFor(old, n)
		}
		s.set(action, n.ID, n)
	}
	e.wholesale = true
	settings := b.head.Settings
	settings.Title, settings.MaxDepth = title, maxDepth
	return e.take(settings, &s)
}

// arranged returns copies of the nodes with order keys, the present ones
// wherever the order is unchanged, and the set of their ids.
func (b *Book) arranged(given []*Node) ([]*Node, map[ID]bool, error) {
	nodes := make([]*Node, len(given))
	listed := make(map[ID]bool, len(given))
	families := map[ID][]*Node{}
	for i, source := range given {
		if listed[source.ID] {
			return nil, nil, fault.Invalid.Errorf("two nodes have the id %s; one is %s", source.ID, Quote(source.Title))
		}
		n := new(*source)
		n.Order = ""
		if old := b.Node(n.ID); old != nil && old.Parent == n.Parent {
			n.Order = old.Order
		}
		nodes[i], listed[n.ID] = n, true
		families[n.Parent] = append(families[n.Parent], n)
	}
	for _, family := range families {
		arrange(family)
	}
	return nodes, listed, nil
}

// actionFor names a change by its shape.
func actionFor(old, now *Node) Action {
	switch {
	case old == nil:
		return ActionCreate
	case now == nil:
		return ActionDelete
	case Differing(old, now)&^FieldUpdatedAt == FieldPosition:
		return ActionMove
	}
	return ActionUpdate
}
