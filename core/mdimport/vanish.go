package mdimport

import (
	"iter"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// archiveVanished archives the nodes that the source no longer has, unless that
// would hide something written in the book.
func (m *merge) archiveVanished() {
	var order []book.ID
	vanished := map[book.ID]func(*draft){}
	consider := func(id book.ID, edited bool, archive func(*draft)) {
		if edited {
			m.report.keep(id, GoneButEdited)
		} else {
			vanished[id], order = archive, append(order, id)
		}
	}
	absent := func(n *book.Node) bool { return !m.claimed[n.ID] && n.Status != book.Archived }

	for v := range m.exportedNodes() {
		if !absent(v) {
			continue
		}
		lineage := m.lineage(v.ID)
		last := lastTaken(v, lineage[len(lineage)-1], v.Parent)
		consider(v.ID, !m.Force && Sum(v) != last.content && !slices.Contains(lineage, stateOf(v)), func(d *draft) {
			d.Status = book.Archived
			m.remember(d, "", taken{last.of, last.at, Sum(&d.Node), last.parent})
		})
	}
	for _, e := range m.earlier {
		if !absent(e.Node) || m.wasExported(e.ID) {
			continue
		}
		// One that vanished before, and is not archived, was brought back in the book.
		consider(e.ID, !m.Force && (e.base.gone != "" || !e.base.hasText(e.Title, e.Body)), func(d *draft) {
			e.base.gone, d.Status = d.Status, book.Archived
			e.base.storeIn(&d.Node)
		})
	}
	if len(order) == 0 {
		return
	}
	m.spareAncestors(vanished)
	for _, id := range order {
		if archive := vanished[id]; archive != nil {
			archive(m.draft(m.node(id)))
		}
	}
}

func (m *merge) wasExported(id book.ID) bool { return len(m.lineage(id)) > 0 }

// exportedNodes yields, in book order, the nodes that the folder was given files for.
func (m *merge) exportedNodes() iter.Seq[*book.Node] {
	return func(yield func(*book.Node) bool) {
		if m.source.Export == nil || len(m.source.Unread) > 0 { // an unread file may be any node's
			return
		}
		for v := range m.book.All() {
			if m.wasExported(v.ID) && !yield(v.Node) {
				return
			}
		}
	}
}

// spareAncestors takes out of vanished the nodes with live descendants that stay.
func (m *merge) spareAncestors(vanished map[book.ID]func(*draft)) {
	for v := range m.book.All() {
		n := m.node(v.ID)
		if vanished[n.ID] != nil || n.Status == book.Archived {
			continue
		}
		for id := n.Parent; vanished[id] != nil; id = m.node(id).Parent {
			delete(vanished, id)
			m.report.keep(id, GoneButHolds)
		}
	}
}
