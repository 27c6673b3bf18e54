package web

import "github.com/outlinemcp/outline-mcp/core/book"

// item is a node as one line of a list.
type item struct {
	URL, Number, Title string
	Section, Retired   bool
	Markers            []marker
}

// marker is a small tag after a title. Kind is its style.
type marker struct{ Kind, Text string }

// plainItem is a line without markers.
func (v *visit) plainItem(b *book.Book, n *book.Node) item {
	return item{
		URL: v.nodeURL(b, n.ID), Number: b.Number(n.ID), Title: titleOf(n),
		Section: n.Type == book.Section, Retired: b.Retired(n.ID),
	}
}

func (v *visit) item(b *book.Book, n *book.Node) item {
	line := v.plainItem(b, n)
	mark := func(has bool, kind, text string) {
		if has {
			line.Markers = append(line.Markers, marker{kind, text})
		}
	}
	mark(n.Flag(book.PropertyInject) || n.Properties[book.PropertyInject] == book.InjectAll, "inject", "inject")
	mark(n.Properties[book.PropertyAppliesTo] != "", "inject", "for files")
	mark(n.Status == book.Draft, "draft", "draft")
	mark(line.Retired, "archived", "archived")
	mark(successorOf(b, n) != nil, "archived", "superseded")
	mark(n.VerifiedAt != 0, "verified", "✓ "+n.VerifiedAt.UTC().Format("2006-01-02"))
	mark(n.Proposal != nil, "revision", "✎ revision")
	mark(len(n.Links) > 0, "links", count(len(n.Links), "link"))
	mark(n.Flag(book.PropertyProtected), "protected", "protected")
	mark(v.Anchors.Drifted(v.ctx, n), "drifted", "drifted")
	return line
}

// successorOf returns the node that supersedes another, or nil. Nobody has accepted a draft's claim yet.
func successorOf(b *book.Book, n *book.Node) *book.Node {
	if successor := b.SupersededBy(n.ID); successor != nil && successor.Status == book.Active {
		return successor
	}
	return nil
}

// trail returns the titles above a node, from the top down.
func (v *visit) trail(b *book.Book, n *book.Node) (items []item) {
	for _, ancestor := range b.Ancestors(n.ID) {
		items = append(items, v.plainItem(b, ancestor))
	}
	return items
}
