package tools

import (
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func shelfTool() Tool {
	return define("shelf", reads|Daily, "List the books. ★ marks the one that calls use by default.", shelf)
}

type shelfArgs struct {
	IncludeArchived bool `arg:"include_archived"`
	paging
}

func shelf(c *call, a shelfArgs) error {
	books, err := c.Service.Shelf(c.ctx)
	if err != nil {
		return err
	}
	if len(books) == 0 {
		c.out.Print("Shelf is empty. Create a book with init.")
		if c.DescribeStore != nil {
			c.out.Linef("%s", c.DescribeStore(c.ctx))
		}
		return nil
	}
	current, _ := c.impliedSlug() // a broken default is no reason to hide the shelf
	var rows []string
	for i, b := range books {
		row := fmt.Sprintf(`%d. %s — "%s" (%d nodes)`, i+1, b.Slug, book.OneLine(b.Title), b.Nodes)
		if b.Archived {
			row += " [archived]"
		}
		if b.Slug == current {
			row += " ★"
		}
		if !b.Archived || a.IncludeArchived {
			rows = append(rows, row+"\n")
		}
	}
	c.out.Printf("# Shelf (%s)\n\n", plural(len(rows), "book"))
	list(c, a.paging, "books", rows, func(_ int, row string) string { return row })
	if hidden := len(books) - len(rows); hidden > 0 {
		c.out.Printf("\n(%s hidden; include_archived: true lists them)\n", plural(hidden, "archived book"))
	}
	return nil
}
