package book

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/internal/persistent"
)

// Build assembles a book from stored nodes in any order, and keeps them. It
// refuses nodes that form no sound tree.
func Build(head Head, nodes []*Node) (*Book, error) {
	b := &Book{head: head}
	children := make(map[ID][]*Node)
	titles := make([]relation, 0, len(nodes))
	var backlinks, successors []relation
	for _, n := range nodes {
		if err := checkPlace(n); err != nil {
			return nil, err
		}
		children[n.Parent] = append(children[n.Parent], n)
		titles = append(titles, relation{titleKey(n.Title), n.ID})
		for _, link := range n.Links {
			backlinks = append(backlinks, relation{link.Target, n.ID})
			if link.Rel == RelSupersedes {
				successors = append(successors, relation{link.Target, n.ID})
			}
		}
		b.weight += n.weight()
	}

	entries := make([]persistent.Pair[entry], 0, len(nodes))
	var arrangeUnder func(parent ID) siblings
	arrangeUnder = func(parent ID) siblings {
		family := children[parent]
		if family == nil {
			return siblings{}
		}
		delete(children, parent) // so that a repeated id cannot recurse for ever
		places := make([]place, len(family))
		for i, n := range family {
			e := entry{n, arrangeUnder(n.ID)}
			entries = append(entries, persistent.Pair[entry]{Key: n.ID, Value: e})
			places[i] = e.place()
		}
		slices.SortFunc(places, place.Compare)
		return persistent.TreeOf[place, totals](places)
	}
	b.top = arrangeUnder(Root)
	for _, strays := range children {
		return nil, errCutOff(strays[0])
	}

	slices.SortFunc(entries, func(x, y persistent.Pair[entry]) int { return ID(x.Key).Compare(y.Key) })
	for i := 1; i < len(entries); i++ {
		if entries[i].Key == entries[i-1].Key {
			return nil, fault.Invalid.Errorf("two nodes have the id %s", ID(entries[i].Key))
		}
	}
	b.entries = persistent.MapOf(entries)
	b.titles, b.backlinks, b.successors = relationsOf(titles), relationsOf(backlinks), relationsOf(successors)
	return b, nil
}

func relationsOf(all []relation) relations {
	slices.SortFunc(all, relation.Compare)
	return persistent.TreeOf[relation, noSum](slices.Compact(all))
}

func checkPlace(n *Node) error {
	if n.ID == Root || !validOrder(n.Order) {
		return fault.Invalid.Errorf("node %s (id: %s) has no valid id and order key", Quote(n.Title), n.ID)
	}
	return nil
}

func errCutOff(n *Node) error {
	return fault.Conflict.Errorf("node %s (id: %s) is cut off from the tree: its parent %s is missing or lies under it", Quote(n.Title), n.ID, n.Parent)
}
