package movein

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// mender makes a sound tree of a stored book, which the original never checked.
// It drops no node.
type mender struct {
	nodes map[book.ID]*book.Node
	// ids are sorted, so that the same damage is always mended the same way.
	ids []book.ID
	// lists holds the children that each node, and Root, claims.
	lists   map[book.ID][]book.ID
	repairs []string
}

// mend returns the book, and a line for each thing it had to change.
func mend(stored StoredBook, slug string, version book.Version) (*book.Book, []string, error) {
	m := &mender{nodes: make(map[book.ID]*book.Node, len(stored.Nodes)), lists: map[book.ID][]book.ID{}}
	if err := m.convert(stored); err != nil {
		return nil, nil, err
	}
	m.chooseParents(m.claims())
	height := m.breakCycles()
	m.order()

	var scrub scrubber
	settings := book.Settings{Title: scrub.text("title", stored.Title), MaxDepth: m.depthLimit(stored.MaxDepth, height), Archived: stored.Archived}
	if scrub.fields != nil {
		m.note("the book's title had NUL, now U+FFFD")
	}
	b, err := book.Build(book.Head{Slug: slug, Settings: settings, Version: version}, slices.Collect(maps.Values(m.nodes)))
	return b, m.repairs, err
}

func (m *mender) note(format string, args ...any) {
	m.repairs = append(m.repairs, fmt.Sprintf(format, args...))
}

func (m *mender) name(id book.ID) string {
	if id == book.Root {
		return "the top level"
	}
	if n := m.nodes[id]; n != nil {
		return fmt.Sprintf("%s (id: %s)", book.Quote(n.Title), id)
	}
	return "the missing node " + id.String()
}

func (m *mender) convert(stored StoredBook) error {
	list := func(parent book.ID, children []book.ID) {
		for _, child := range children {
			m.lists[parent] = append(m.lists[parent], idOf(child))
		}
	}
	list(book.Root, stored.RootNodes)
	for _, key := range slices.SortedFunc(maps.Keys(stored.Nodes), book.ID.Compare) {
		var scrub scrubber
		n, err := scrub.node(stored.Nodes[key])
		if err != nil {
			return err
		}
		// The original looked nodes up by key, so the key is who they are.
		n.ID = idOf(key)
		if m.nodes[n.ID] != nil {
			return fmt.Errorf("two nodes have the id %s", n.ID)
		}
		m.nodes[n.ID], m.ids = n, append(m.ids, n.ID)
		list(n.ID, stored.Nodes[key].Children)
		if was := stored.Nodes[key].ID; was != n.ID {
			m.note("%s had the id %s", m.name(n.ID), was)
		}
		if scrub.fields != nil {
			m.note("%s had NUL in its %s, now U+FFFD", m.name(n.ID), strings.Join(scrub.fields, ", "))
		}
	}
	return nil
}

// claims returns for each node those that list it as a child, other than itself.
func (m *mender) claims() map[book.ID][]book.ID {
	claims := make(map[book.ID][]book.ID, len(m.nodes))
	for _, parent := range append([]book.ID{book.Root}, m.ids...) {
		for _, child := range m.lists[parent] {
			switch {
			case m.nodes[child] == nil:
				m.note("%s listed %s", m.name(parent), m.name(child))
			case child != parent:
				claims[child] = append(claims[child], parent)
			case m.nodes[child].Parent != child:
				m.note("%s listed itself as a child", m.name(child))
			}
		}
	}
	return claims
}

// chooseParents believes a list of children over a node's own word, since the
// lists are what the original's toc showed.
func (m *mender) chooseParents(claims map[book.ID][]book.ID) {
	for _, id := range m.ids {
		n, listers := m.nodes[id], claims[id]
		switch said := n.Parent; {
		case slices.Contains(listers, said):
		case len(listers) > 0:
			n.Parent = listers[0]
			m.note("%s named %s as its parent but was listed under %s; kept there", m.name(id), m.name(said), m.name(n.Parent))
		case said == id:
			n.Parent = book.Root
			m.note("%s was its own parent; reattached at the top level", m.name(id))
		case said != book.Root && m.nodes[said] == nil:
			n.Parent = book.Root
			m.note("%s was under %s; reattached at the top level", m.name(id), m.name(said))
		default:
			m.note("%s was listed nowhere; reattached last under %s", m.name(id), m.name(said))
		}
		if len(listers) > 1 {
			m.note("%s was listed %d times; kept once", m.name(id), len(listers))
		}
	}
}

// breakCycles lifts one node of each cycle to the top, and returns the tree's height.
func (m *mender) breakCycles() (height int) {
	const onPath = -1
	depths := make(map[book.ID]int, len(m.nodes))
	for _, start := range m.ids {
		var path []book.ID
		id := start
		for ; id != book.Root && depths[id] == 0; id = m.nodes[id].Parent {
			depths[id], path = onPath, append(path, id)
		}
		depth := depths[id]
		if depth == onPath {
			// The walk came back to id. The rest of the cycle now hangs below it.
			m.nodes[id].Parent, depth = book.Root, 0
			m.note("%s was its own ancestor; reattached at the top level", m.name(id))
			entry := slices.Index(path, id)
			for i, below := range slices.Backward(path[entry+1:]) {
				depths[below] = len(path) - entry - i
				height = max(height, depths[below])
			}
			path = path[:entry+1]
		}
		for _, id := range slices.Backward(path) {
			depth++
			depths[id], height = depth, max(height, depth)
		}
	}
	return height
}

// order gives siblings their keys: as listed, and then those that were not.
func (m *mender) order() {
	seated := make(map[book.ID]int, len(m.lists))
	seat := func(n *book.Node) {
		if n.Order == "" {
			n.Order = book.OrderAt(seated[n.Parent])
			seated[n.Parent]++
		}
	}
	for parent, children := range m.lists {
		for _, child := range children {
			if n := m.nodes[child]; n != nil && n.Parent == parent {
				seat(n)
			}
		}
	}
	for _, id := range m.ids {
		seat(m.nodes[id])
	}
}

func (m *mender) depthLimit(stored, height int) int {
	limit := stored
	if limit < 1 {
		limit = book.DefaultDepth
	}
	if limit = max(min(limit, book.MaxDepth), height); limit != stored {
		m.note("max_depth was %d with nodes down to depth %d; now %d", stored, height, limit)
	}
	return limit
}
