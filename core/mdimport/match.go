package mdimport

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// earlier is a node that an earlier import of the source made.
type earlier struct {
	*book.Node
	base    baseline
	matched bool
}

// traits are what a note and an earlier node are recognised by.
type traits struct {
	path, location, occurrence, title, body string
}

func traitsOf(path string, headings []string, occurrence int, title, body string) traits {
	return traits{path, path + "\n" + strings.Join(headings, "\n"), strconv.Itoa(occurrence), title, body}
}

var noBody = digest("")

// passes pair notes with earlier nodes, the surest evidence first. The text
// counts before the occurrence, so that a new "Example" above an old one does
// not take its id; and it is followed when a file or a heading is renamed. Last,
// an edited heading is known by its title when the one above it was renamed.
var passes = []struct {
	key func(traits) string
	// unique passes pair only what has no rival on either side.
	unique bool
}{
	{key: func(t traits) string { return t.occurrence + " " + t.body + t.location }},
	{key: func(t traits) string { return t.body + t.location }},
	{key: func(t traits) string { return t.occurrence + " " + t.location }},
	{key: func(t traits) string { return t.location }, unique: true},
	{key: func(t traits) string {
		if t.body == noBody {
			return t.title + t.path
		}
		return t.title + t.body
	}, unique: true},
	{key: func(t traits) string {
		if t.body == noBody {
			return t.title
		}
		return "=" + t.body
	}, unique: true},
	{key: func(t traits) string { return t.title + t.path }, unique: true},
}

// match gives each item an id: its own if it was exported, else that of the
// node it became last time, else a new one.
func (m *merge) match() error {
	if err := m.findEarlier(); err != nil {
		return err
	}
	notes := map[*item]traits{}
	var open []*item
	for _, it := range m.items {
		if it.Exported != nil {
			it.id = it.Exported.Node.ID
			continue
		}
		open = append(open, it)
		if len(m.earlier) > 0 {
			notes[it] = traitsOf(it.Path, it.Headings, it.Occurrence, digest(it.Title), digest(it.Body))
		}
	}
	for _, pass := range passes {
		nodes := map[string][]*earlier{}
		for _, e := range m.earlier {
			if o := e.Origin; !e.matched {
				key := pass.key(traitsOf(o.Path, o.Headings, o.Occurrence, e.base.title, e.base.body))
				nodes[key] = append(nodes[key], e)
			}
		}
		if len(nodes) == 0 {
			break
		}
		open = pair(open, nodes, func(it *item) string { return pass.key(notes[it]) }, pass.unique)
	}
	for _, it := range open {
		it.id = book.NewID()
	}
	for _, it := range m.items {
		m.claimed[it.id] = true
	}
	return nil
}

// pair hands out the nodes filed under the items' keys, and returns the items that got none.
func pair(items []*item, nodes map[string][]*earlier, keyOf func(*item) string, unique bool) (open []*item) {
	rivals := map[string]int{}
	if unique {
		for _, it := range items {
			rivals[keyOf(it)]++
		}
	}
	for _, it := range items {
		key := keyOf(it)
		queue := nodes[key]
		if len(queue) == 0 || unique && len(queue)+rivals[key] > 2 {
			open = append(open, it)
			continue
		}
		it.id, queue[0].matched, nodes[key] = queue[0].ID, true, queue[1:]
	}
	return open
}

// findEarlier finds the earlier import that this one continues. One name may
// have been imported under several parents, such as each project's README.md.
func (m *merge) findEarlier() error {
	homes := map[book.ID][]*earlier{}
	add := func(n *book.Node) {
		if n.Origin == nil || n.Origin.Source != m.name || m.source.leftOut(n.Origin.Path) {
			return
		}
		if base := baselineOf(n); base.title != "" {
			homes[base.home] = append(homes[base.home], &earlier{Node: n, base: base})
		}
	}
	for v := range m.book.All() {
		add(v.Node)
	}
	for _, it := range m.items {
		if it.Exported != nil && m.book.Node(it.Exported.Node.ID) == nil {
			add(it.Exported.Node)
		}
	}

	m.home = m.Parent
	switch known := slices.SortedFunc(maps.Keys(homes), book.ID.Compare); {
	case homes[m.Parent] != nil || len(known) == 0:
	case m.Parent != book.Root:
		// The earlier import may have been moved to this parent in the book.
		if at := slices.IndexFunc(known, func(home book.ID) bool { return m.book.Within(homes[home][0].ID, m.Parent) }); at >= 0 {
			m.home = known[at]
		}
	case len(known) > 1:
		return fault.Conflict.Errorf("%s was imported under %d different parents: give the parent of the one to update, or another source name", book.Quote(m.name), len(known))
	default:
		if m.home = known[0]; m.book.Node(m.home) != nil {
			m.Parent = m.home
		}
	}
	m.earlier = homes[m.home]
	return nil
}
