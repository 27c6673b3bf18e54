// Package render holds the ways of showing nodes and listings that several tools share.
package render

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

// Page returns the items that the paging arguments ask for.
func Page[T any](p call.Paging, items []T) []T {
	items = items[min(p.Offset, len(items)):]
	if p.Limit > 0 {
		items = items[:min(p.Limit, len(items))]
	}
	return items
}

// List writes one page of items, as far as the reply bound allows, and then how
// to get the rest. format is given the item's 1-based place in the whole listing.
func List[T any](c *call.Call, p call.Paging, noun string, items []T, format func(place int, item T) string) {
	next := p.Offset
	for _, item := range Page(p, items) {
		if !c.Out.Item(format(next+1, item)) {
			break
		}
		next++
	}
	EndPage(c, noun, p.Offset, next, len(items))
}

// EndPage follows a page that ran from offset to next.
func EndPage(c *call.Call, noun string, offset, next, total int) {
	if offset > 0 && offset >= total {
		NotePastTheEnd(c, offset)
	}
	c.Out.More(noun, next, total)
}

// NotePastTheEnd keeps an empty page from reading as an empty listing.
func NotePastTheEnd(c *call.Call, offset int) {
	c.Out.Linef("Offset %d is past the end: pass a lower one.\n", offset)
}

// Confirm writes a line for each thing that a write did. A write cannot be
// paged, so those over the reply bound are only counted.
func Confirm[T any](c *call.Call, items []T, line func(T) string) {
	for i, item := range items {
		if !c.Out.Item(line(item) + "\n") {
			c.Out.Linef("… %d more not shown (toc lists the nodes, and node_query their ids)\n", len(items)-i)
			return
		}
	}
}

// Numbered gives "2-1. Title".
func Numbered(b *book.Book, n *book.Node) string {
	return b.Number(n.ID) + ". " + book.OneLine(n.Title)
}

// Identified gives "2-1. Title (id: UUID)".
func Identified(b *book.Book, n *book.Node) string {
	return Numbered(b, n) + " (id: " + n.ID.String() + ")"
}

// MostTitles is how many nodes a sentence names before it counts the rest.
const MostTitles = 10

func Titles(nodes []*book.Node) string {
	var named []string
	for _, n := range nodes[:min(MostTitles, len(nodes))] {
		named = append(named, book.OneLine(n.Title))
	}
	return strings.Join(named, ", ")
}
