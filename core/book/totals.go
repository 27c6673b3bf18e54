package book

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/core/internal/persistent"
)

// Totals describes a subtree with its root. Live, Active and Injected look at
// archived nodes within the subtree only, not above it.
type Totals struct {
	Nodes     int
	Live      int // not retired
	Active    int // live, with status active
	Injected  int // active, with inject=true or all
	Proposals int // with a pending revision
	Anchored  int // with anchors
	Protected int // with protected=true of their own
	Height    int // levels, 1 for a leaf
	UpdatedAt Time
}

// Totals returns the totals of a node's subtree, or of the book for Root, in constant time.
func (b *Book) Totals(id ID) Totals {
	t := b.top.Sum()
	if id != Root {
		t = b.entries.Get(id).totals()
	}
	return Totals{
		Nodes: int(t.nodes), Live: int(t.live), Active: int(t.active), Injected: int(t.injected),
		Proposals: int(t.proposals), Anchored: int(t.anchored), Protected: int(t.protected),
		Height: int(t.height), UpdatedAt: t.updatedAt,
	}
}

// totals is Totals in half the space, since every node carries one.
type totals struct {
	nodes, live, active, injected, proposals, anchored, protected, rules, height int32
	updatedAt                                                                    Time
}

func (t totals) Plus(u totals) totals {
	return totals{
		t.nodes + u.nodes, t.live + u.live, t.active + u.active, t.injected + u.injected,
		t.proposals + u.proposals, t.anchored + u.anchored, t.protected + u.protected, t.rules + u.rules,
		max(t.height, u.height), max(t.updatedAt, u.updatedAt),
	}
}

func (e entry) totals() totals {
	n := e.node
	if n == nil {
		return totals{}
	}
	one := func(counts bool) int32 {
		if counts {
			return 1
		}
		return 0
	}
	below := e.children.Sum()
	t := below.Plus(totals{
		nodes: 1, live: 1, active: one(n.Status == Active), injected: one(n.Injects()),
		proposals: one(n.Proposal != nil), anchored: one(len(n.Anchors) > 0), protected: one(n.Flag(PropertyProtected)),
		rules: one(n.isOrProposesRule()), height: below.height + 1, updatedAt: n.UpdatedAt,
	})
	if n.Status == Archived {
		t.live, t.active, t.injected = 0, 0, 0
	}
	return t
}

// place is a node's seat among its siblings, with the totals of its subtree.
type place struct {
	order  string
	id     ID
	totals totals
}

type siblings = persistent.Tree[place, totals]

func placeOf(n *Node) place { return place{order: n.Order, id: n.ID} }

func (e entry) place() place { return place{e.node.Order, e.node.ID, e.totals()} }

func (p place) Compare(q place) int {
	if byKey := strings.Compare(p.order, q.order); byKey != 0 {
		return byKey
	}
	return p.id.Compare(q.id)
}

func (p place) Share() totals { return p.totals }
