package report

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

// Comparison words how two states of a node differ.
type Comparison struct {
	// Book names parents and link targets.
	Book *book.Book
	// Earlier and Later, if both are set, are the books that held the two states.
	// A move is then told in the toc numbers of that time.
	Earlier, Later *book.Book
	// Removed, if set, gives the title of a node that is in none of the books, or "".
	Removed interface{ Title(book.ID) string }
	// Context is the number of unchanged lines around each change of a body.
	Context int
}

// Node shows the before and after of each field that differs, with a unified
// diff for the body. For a node that appears (before is nil) or goes (after is
// nil) it shows each field that is set. Every line ends in a newline. The time of
// the last update is left out unless nothing else differs.
func (c Comparison) Node(before, after *book.Node) string {
	return textdiff.Text(c.Lines(before, after))
}

// Lines is Node with the kind of each line.
func (c Comparison) Lines(before, after *book.Node) []textdiff.Line {
	if before == nil && after == nil {
		return nil
	}
	var out lines
	absent := &book.Node{}
	old, now := cmp.Or(before, absent), cmp.Or(after, absent)
	changed := book.Differing(old, now)
	value := func(field book.Fields, label string, show func(*book.Node) string) {
		switch {
		case !changed.Has(field):
		case before == nil || after == nil:
			out.label("%s: %s", label, show(cmp.Or(before, after)))
		default:
			out.label("%s: %s", label, arrow(show(before), show(after)))
		}
	}
	value(book.FieldTitle, "Title", func(n *book.Node) string { return strconv.Quote(n.Title) })
	value(book.FieldType, "Type", func(n *book.Node) string { return string(n.Type) })
	value(book.FieldStatus, "Status", func(n *book.Node) string { return string(n.Status) })
	if before == nil || after == nil {
		value(book.FieldPosition, "Position", c.place)
	} else if changed.Has(book.FieldPosition) {
		out.label("Position: %s", c.move(before, after))
	}
	value(book.FieldPlaceholder, "Placeholder", func(n *book.Node) string { return strconv.Quote(n.Placeholder) })
	value(book.FieldVerified, "Verified", verified)
	value(book.FieldProposal, "Revision", proposed)
	value(book.FieldOrigin, "Imported from", origin)
	if changed == book.FieldUpdatedAt {
		value(book.FieldUpdatedAt, "Updated", func(n *book.Node) string { return stamp(n.UpdatedAt) })
	}
	if changed.Has(book.FieldProperties) {
		out.properties(old.Properties, now.Properties)
	}
	if changed.Has(book.FieldLinks) {
		c.links(&out, old.Links, now.Links)
	}
	if changed.Has(book.FieldAnchors) {
		out.anchors(old.Anchors, now.Anchors)
	}
	if changed.Has(book.FieldBody) {
		out.body("before", "after", old.Body, now.Body, c.Context)
	}
	if changed == book.FieldProposal {
		// A revision that is never approved is kept nowhere but in history.
		holder := now
		if now.Proposal == nil {
			holder = old
		}
		out = append(out, RevisionLines(holder)...)
	}
	return out
}

// name is Endpoint in the first of the books that has the node.
func (c Comparison) name(id book.ID) string {
	for _, b := range []*book.Book{c.Book, c.Later, c.Earlier} {
		if b != nil && b.Node(id) != nil {
			return Endpoint(b, id)
		}
	}
	if c.Removed != nil {
		if title := c.Removed.Title(id); title != "" {
			return book.OneLine(title) + " [removed] (id: " + id.String() + ")"
		}
	}
	return Endpoint(new(book.Book), id)
}

func (c Comparison) place(n *book.Node) string {
	if n.Parent == book.Root {
		return "at the top level"
	}
	return "under " + c.name(n.Parent)
}

func (c Comparison) move(before, after *book.Node) string {
	how := "from " + c.place(before) + " to " + c.place(after)
	switch {
	case before.Parent == book.Root && after.Parent != book.Root:
		how = "from the top level to " + c.place(after)
	case before.Parent != book.Root && after.Parent == book.Root:
		how = "to the top level from " + c.place(before)
	case before.Parent == after.Parent && after.Order < before.Order:
		how = "earlier among its siblings"
	case before.Parent == after.Parent:
		how = "later among its siblings"
	}
	if c.Earlier == nil || c.Later == nil {
		return how
	}
	return arrow(c.Earlier.Number(before.ID), c.Later.Number(after.ID)) + ", " + how
}

func (c Comparison) links(out *lines, before, after []book.Link) {
	var listed lines
	list := func(kind textdiff.Kind, mark string, links, others []book.Link) {
		shared := make(map[book.Link]bool, len(others))
		for _, link := range others {
			shared[link] = true
		}
		for _, link := range links {
			if !shared[link] {
				listed.add(kind, "  %s %s → %s", mark, link.Rel, c.name(link.Target))
			}
		}
	}
	list(textdiff.Added, "+", after, before)
	list(textdiff.Removed, "-", before, after)
	out.section("Links", listed)
}

func (l *lines) anchors(before, after []book.Anchor) {
	var listed lines
	has := func(anchors []book.Anchor, target string) bool {
		return slices.ContainsFunc(anchors, func(a book.Anchor) bool { return a.Target == target })
	}
	for _, a := range after {
		if !has(before, a.Target) {
			listed.add(textdiff.Added, "  + %s", bare(a.Target))
		} else if !slices.Contains(before, a) {
			listed.add(textdiff.Changed, "  ~ %s (new fingerprint)", bare(a.Target))
		}
	}
	for _, a := range before {
		if !has(after, a.Target) {
			listed.add(textdiff.Removed, "  - %s", bare(a.Target))
		}
	}
	l.section("Anchors", listed)
}

// section shows a list that differs; with no item to show, only its order does.
func (l *lines) section(label string, items lines) {
	if len(items) == 0 {
		l.label("%s: reordered", label)
		return
	}
	l.label("%s:", label)
	*l = append(*l, items...)
}

func stamp(t book.Time) string {
	if t == 0 {
		return "never"
	}
	return t.String()
}

func verified(n *book.Node) string { return stamp(n.VerifiedAt) + By(n.VerifiedBy) }

func proposed(n *book.Node) string {
	p := n.Proposal
	if p == nil {
		return "none"
	}
	line := "pending" + By(p.By) + " " + FieldList(p.Fields())
	if p.Note != "" {
		line += ", note " + strconv.Quote(p.Note)
	}
	return line
}

func origin(n *book.Node) string {
	o := n.Origin
	if o == nil {
		return "none"
	}
	const shortHash = 8
	return strconv.Quote(o.Path) + " of " + strconv.Quote(o.Source) + " @" + bare(o.Hash[:min(shortHash, len(o.Hash))])
}
