package book

import "slices"

// Advance returns the book at a later head, given the changes since this
// version, oldest first. It reads only their Node and After.
func (b *Book) Advance(head Head, changes []Change) (*Book, error) {
	states := make(map[ID]*Node, len(changes))
	for _, c := range changes {
		states[c.Node] = c.After
	}
	return b.at(head, states)
}

// Rewind returns the book as it was at an earlier version number, given the
// changes since then, oldest first. The result has no commit id.
func (b *Book) Rewind(number int64, changes []Change) (*Book, error) {
	head := Head{b.head.Slug, b.head.Settings, Version{Number: number}}
	states := make(map[ID]*Node, len(changes))
	for _, c := range slices.Backward(changes) {
		states[c.Node] = c.Before
		if c.SettingsBefore != nil {
			head.Settings = *c.SettingsBefore
		}
	}
	return b.at(head, states)
}

// at returns the successor in which each listed node has the given state, nil
// for absent. Every change to a book goes through here.
func (b *Book) at(head Head, states map[ID]*Node) (*Book, error) {
	delete(states, Root)
	// Past this share of the book, building anew is cheaper than copying paths.
	if len(states) > 64 && len(states) > b.Len()/16 {
		return b.rebuilt(head, states)
	}
	next := *b
	next.head = head

	// Nodes leave their old places before any takes a new one, so that the
	// links in place never form a cycle, whatever the order of the map.
	var arriving []*Node
	for id, now := range states {
		old := b.Node(id)
		if old != nil && now != nil && old.Parent == now.Parent && old.Order == now.Order {
			continue
		}
		if old != nil {
			next.setChildren(old.Parent, next.childrenOf(old.Parent).Delete(placeOf(old)))
		}
		if now != nil {
			arriving = append(arriving, now)
		}
	}
	for id, now := range states {
		e := next.entries.Get(id)
		next.reindex(e.node, now)
		if now != nil {
			next.entries = next.entries.Put(id, entry{now, e.children})
		} else if orphan, found := e.children.At(0); found {
			return nil, errCutOff(b.Node(orphan.id))
		} else {
			next.entries = next.entries.Delete(id)
		}
	}
	for _, n := range arriving {
		if err := checkPlace(n); err != nil {
			return nil, err
		}
		if !next.reachesRoot(n, b.Len()+len(states)) {
			return nil, errCutOff(n)
		}
	}
	for _, n := range arriving {
		next.setChildren(n.Parent, next.childrenOf(n.Parent).Put(next.entries.Get(n.ID).place()))
	}
	for id := range states {
		next.retotal(next.entries.Get(id))
	}
	return &next, nil
}

func (b *Book) rebuilt(head Head, states map[ID]*Node) (*Book, error) {
	nodes := make([]*Node, 0, b.Len()+len(states))
	for n := range b.Nodes() {
		if _, changes := states[n.ID]; !changes {
			nodes = append(nodes, n)
		}
	}
	for _, n := range states {
		if n != nil {
			nodes = append(nodes, n)
		}
	}
	return Build(head, nodes)
}

func (b *Book) reachesRoot(n *Node, steps int) bool {
	for ; n != nil && steps >= 0; steps-- {
		if n.Parent == Root {
			return true
		}
		n = b.Node(n.Parent)
	}
	return false
}

// setChildren and retotal change b, which must not be published yet.
func (b *Book) setChildren(parent ID, children siblings) {
	if parent == Root {
		b.top = children
		return
	}
	e := entry{b.Node(parent), children}
	b.entries = b.entries.Put(parent, e)
	b.retotal(e)
}

// retotal carries a subtree's totals upwards, as far as its ancestors are in place.
func (b *Book) retotal(e entry) {
	if e.node == nil {
		return
	}
	family, now := b.childrenOf(e.node.Parent), e.place()
	if _, was, seated := family.Find(now); seated && was != now {
		b.setChildren(e.node.Parent, family.Put(now))
	}
}
