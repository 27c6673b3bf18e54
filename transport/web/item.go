package web

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// item is a node as one line of a list.
type item struct {
	URL, Number, Title string
	Section, Retired   bool
	Markers            []marker
}

// marker is a small tag after a title. Kind is its style.
type marker struct{ Kind, Text string }

// plainItem is a line without markers.
func plainItem(b *book.Book, n *book.Node) item {
	return item{
		URL: nodeURL(b.Slug(), n.ID), Number: b.Number(n.ID), Title: book.OneLine(n.Title),
		Section: n.Type == book.Section, Retired: b.Retired(n.ID),
	}
}

func (v *view) item(ctx context.Context, b *book.Book, n *book.Node) item {
	line := plainItem(b, n)
	mark := func(has bool, kind, text string) {
		if has {
			line.Markers = append(line.Markers, marker{kind, text})
		}
	}
	mark(n.Flag(book.PropertyInject), "inject", "inject")
	mark(n.Status == book.Draft, "draft", "draft")
	mark(n.Status != book.Draft && line.Retired, "archived", "archived")
	mark(n.VerifiedAt != 0, "verified", "✓ "+n.VerifiedAt.UTC().Format("2006-01-02"))
	mark(n.Proposal != nil, "revision", "✎ revision")
	mark(len(n.Links) > 0, "links", count(len(n.Links), "link"))
	mark(n.Flag(book.PropertyProtected), "protected", "protected")
	mark(v.anchors.Drifted(ctx, n), "drifted", "drifted")
	return line
}

// trail returns the titles above a node, from the top down.
func trail(b *book.Book, n *book.Node) (items []item) {
	for _, ancestor := range b.Ancestors(n.ID) {
		items = append(items, plainItem(b, ancestor))
	}
	return items
}
