package book

import "slices"

// Moved returns the nodes of both books that stand elsewhere in next: under
// another parent, or out of their former order with the siblings they kept. A
// node that only has a new toc number or order key has not moved.
func (b *Book) Moved(next *Book) map[ID]bool {
	moved := map[ID]bool{}
	rekeyed := map[ID]bool{} // the parents of nodes with a new key
	for old, now := range b.Diff(next) {
		switch {
		case old == nil || now == nil:
		case old.Parent != now.Parent:
			moved[now.ID] = true
		case old.Order != now.Order:
			moved[now.ID], rekeyed[now.Parent] = true, true
		}
	}
	for parent := range rekeyed {
		// Siblings that kept their keys stand still, so that of two that swapped
		// places it is the one that was moved that counts.
		var low *Node
		var between []*Node
		settle := func(high *Node) {
			between = slices.DeleteFunc(between, func(n *Node) bool {
				return low != nil && placeOf(n).Compare(placeOf(low)) < 0 || high != nil && placeOf(n).Compare(placeOf(high)) > 0
			})
			for _, i := range longestOrderedRun(between) {
				delete(moved, between[i].ID)
			}
			low, between = high, nil
		}
		for now := range next.Children(parent, 0) {
			switch old := b.Node(now.ID); {
			case old == nil || old.Parent != parent:
			case old.Order == now.Order:
				settle(old)
			default:
				between = append(between, old)
			}
		}
		settle(nil)
	}
	return moved
}
