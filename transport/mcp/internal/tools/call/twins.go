package call

import (
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// TwinsNotice has a line for each of the caller's new notes that has turned out
// to mean nearly the same as an older one.
func (c *Call) TwinsNotice(b *book.Book) (lines string) {
	const most, mostTitleChars = 3, 60
	name := func(n *book.Node) string {
		return fmt.Sprintf("%s. %.*s [%s]", b.Number(n.ID), mostTitleChars, book.OneLine(n.Title), n.ID.Short())
	}
	twins := c.Service.Twins(c.Ctx, b)
	for _, twin := range twins[:min(most, len(twins))] {
		lines += fmt.Sprintf("Similar note: your new %s means nearly the same as %s. If it is the same note, update the older and remove the new one.\n", name(twin.New), name(twin.Old))
	}
	return lines
}
