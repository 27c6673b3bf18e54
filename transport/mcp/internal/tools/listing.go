package tools

import (
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// page returns the items that the paging arguments ask for.
func page[T any](p paging, items []T) []T {
	items = items[min(p.Offset, len(items)):]
	if p.Limit > 0 {
		items = items[:min(p.Limit, len(items))]
	}
	return items
}

// list writes one page of items, as far as the reply bound allows, and then how
// to get the rest. render is given the item's 1-based place in the whole listing.
func list[T any](c *call, p paging, noun string, items []T, render func(place int, item T) string) {
	next := p.Offset
	for _, item := range page(p, items) {
		if !c.out.Item(render(next+1, item)) {
			break
		}
		next++
	}
	c.endPage(noun, p.Offset, next, len(items))
}

// endPage follows a page that ran from offset to next.
func (c *call) endPage(noun string, offset, next, total int) {
	if offset > 0 && offset >= total {
		c.notePastTheEnd(offset)
	}
	c.out.More(noun, next, total)
}

// notePastTheEnd keeps an empty page from reading as an empty listing.
func (c *call) notePastTheEnd(offset int) {
	c.out.Linef("Offset %d is past the end: pass a lower one.\n", offset)
}

// confirm writes a line for each thing that a write did. A write cannot be
// paged, so those over the reply bound are only counted.
func confirm[T any](c *call, items []T, line func(T) string) {
	for i, item := range items {
		if !c.out.Item(line(item) + "\n") {
			c.out.Linef("… %d more not shown (toc lists the nodes, and node_query their ids)\n", len(items)-i)
			return
		}
	}
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// numbered gives "2-1. Title".
func numbered(b *book.Book, n *book.Node) string {
	return b.Number(n.ID) + ". " + book.OneLine(n.Title)
}

// identified gives "2-1. Title (id: UUID)".
func identified(b *book.Book, n *book.Node) string {
	return numbered(b, n) + " (id: " + n.ID.String() + ")"
}

// mostTitles is how many nodes a sentence names before it counts the rest.
const mostTitles = 10

func titles(nodes []*book.Node) string {
	var named []string
	for _, n := range nodes[:min(mostTitles, len(nodes))] {
		named = append(named, book.OneLine(n.Title))
	}
	return strings.Join(named, ", ")
}
