package mdimport

import (
	"github.com/outlinemcp/outline-mcp/core/book"
)

// mergeExported brings in a file that an export wrote. The file carries its own
// baseline, so a node that is not edited by hand comes back exactly as it left.
func (m *merge) mergeExported(it *item) error {
	file, old := it.Exported.Node, m.book.Node(it.id)
	if old == nil || m.Force || it.Exported.succeeds(old, m.lineage(it.id)) {
		return m.takeWhole(it, old)
	}
	d, last := m.draft(old), lastTaken(old, it.Exported.state(), file.Parent)
	now := m.takenFrom(it)

	switch ours := Sum(old); {
	case ours == now.content && (m.touched(it) || file.UpdatedAt == old.UpdatedAt || it.Exported.agreesWith(old)):
	case now.content == last.content && m.source.Export == nil && file.UpdatedAt > old.UpdatedAt:
		m.report.keep(it.id, NoLineage)
	case now.content == last.content:
		m.report.keep(it.id, EditedInBook)
	case ours != last.content && ours != last.of:
		now.content = last.content
		m.report.keep(it.id, EditedInBoth)
	default:
		d.Title, d.Body, d.Properties = file.Title, file.Body, file.Properties
		d.Type, d.Status, d.Placeholder = file.Type, file.Status, file.Placeholder
		m.linkHandWritten(it, d)
	}
	if now.parent != last.parent && !m.outOfContext(it) {
		it.seat = digestID(old.Parent) == last.parent || last.parent == digestID(book.Root) && old.Parent == m.Parent
	}
	// Verifying and linking leave UpdatedAt alone, so it cannot tell which side is later.
	if file.VerifiedAt > old.VerifiedAt && file.UpdatedAt == old.UpdatedAt {
		d.VerifiedAt, d.VerifiedBy, d.Anchors = file.VerifiedAt, file.VerifiedBy, file.Anchors
	}
	if Sum(old) == now.content && now.content == now.of && book.Differing(old, file).Has(book.FieldLinks|book.FieldProposal) {
		m.report.keep(it.id, LinksDiffer)
	}
	if now != last {
		m.remember(d, it.Path, now)
	}
	return d.CheckLimits(old)
}

func (m *merge) lineage(id book.ID) Lineage {
	if m.source.Export == nil {
		return nil
	}
	return m.source.Export.Lineages[id]
}

// outOfContext reports whether a file's place says nothing about its node's: a part
// of an export is imported, or the folder around one, or the export was imported under a parent before.
func (m *merge) outOfContext(it *item) bool {
	n := m.book.Node(it.id)
	switch {
	case n == nil || m.Parent != book.Root:
		return false
	case m.source.Export == nil:
		return it.parent == nil || it.parent.Exported == nil
	}
	return !m.Force && it.parent == nil && n.Parent != book.Root && !m.wasExported(n.Parent) && it.Exported.Node.Parent == book.Root
}

// touched reports whether a person edited or moved the file.
func (m *merge) touched(it *item) bool {
	return it.Exported.Edited() || m.parentOfFile(it) != it.Exported.Node.Parent
}

// takenFrom describes the file as it is now.
func (m *merge) takenFrom(it *item) taken {
	exported := it.Exported.state()
	return taken{exported.Sum, stampOf(exported), Sum(it.Exported.Node), digestID(m.parentOfFile(it))}
}

func (m *merge) parentOfFile(it *item) book.ID {
	if m.outOfContext(it) {
		return it.Exported.Node.Parent
	}
	return it.parentOr(book.Root)
}

// takeWhole gives a node every field of its file.
func (m *merge) takeWhole(it *item, old *book.Node) error {
	file := it.Exported.Node
	d := m.draft(file)
	d.Parent, d.stamped, it.seat = it.parentOr(m.Parent), true, true
	if old != nil {
		d.Parent, d.Version = old.Parent, old.Version // place moves it
		if m.outOfContext(it) {
			d.Order, it.seat = old.Order, false
		}
		if !m.Force {
			m.keepUnstamped(d, old)
		}
	}
	if !it.Exported.Edited() && (old == nil || !m.touched(it)) {
		return nil
	}
	if old == nil || Sum(old) != Sum(file) || it.seat && old.Parent != it.parentOr(m.Parent) {
		d.stamped = false
	} else {
		d.UpdatedAt = old.UpdatedAt
	}
	m.linkHandWritten(it, d)
	m.remember(d, it.Path, m.takenFrom(it))
	return d.CheckLimits(old)
}

// keepUnstamped keeps the book's links and pending revision. They leave UpdatedAt
// alone, so a file that lacks them may never have had them.
func (m *merge) keepUnstamped(d *draft, old *book.Node) {
	file := d.Node
	d.addLinks(old.Links)
	// One that the file fulfils was approved in the other copy.
	if old.Proposal != nil && old.Proposal.Check(&file) == nil {
		d.Proposal = old.Proposal
	}
	if book.Differing(&file, &d.Node) != 0 {
		m.report.keep(d.ID, LinksDiffer)
	}
}

// linkHandWritten adds the links of a body that was edited in its file. An
// unedited one has all its links in its metadata.
func (m *merge) linkHandWritten(it *item, d *draft) {
	if it.Exported.Edited() {
		d.link(it.links)
	}
}

// remember records a hand edit, so that the next one is not taken for a conflict.
func (m *merge) remember(d *draft, path string, edit taken) {
	base := baselineOf(&d.Node)
	base.taken = edit
	if d.Origin == nil {
		d.Origin = &book.Origin{Source: m.name, Path: path}
	}
	base.storeIn(&d.Node)
}
