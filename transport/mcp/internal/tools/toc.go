package tools

import (
	"cmp"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/briefing"
)

func tocTool() Tool {
	return define("toc", reads|Daily,
		"Show the numbered table of contents. A number such as 2-3 names a node in other tools, until nodes move.", toc)
}

type tocArgs struct {
	inBook
	SubtreeRoot     string            `arg:"subtree_root"`
	Filter          map[string]string `arg:"filter" doc:"Exact property values"`
	MaxDepth        int               `arg:"max_depth" min:"1" doc:"Counted from the top of the book"`
	IncludeArchived bool              `arg:"include_archived"`
	paging
}

func toc(c *call, a tocArgs) error {
	b, root, err := c.openSubtree(a.Book, a.SubtreeRoot)
	if err != nil {
		return err
	}
	q := book.TocQuery{
		Scope:  book.Scope{Root: root, MaxDepth: a.MaxDepth, IncludeRetired: a.IncludeArchived},
		Filter: a.Filter, Offset: a.Offset, Limit: a.Limit,
	}
	contents := b.Toc(q)
	if contents.Total == 0 {
		c.out.Print("No matching nodes.")
		if contents.Hidden > 0 {
			c.out.Linef("%s", briefing.HiddenLine(contents.Hidden))
		} else {
			c.out.Print(cmp.Or(emptyBookHint(b), " Loosen the filter, or use search."))
		}
		return nil
	}
	c.out.Print(briefing.TocHeading(b))
	shown := 0
	for shown < len(contents.Rows) && c.out.Item(briefing.TocLine(b, contents.Rows[shown])) {
		shown++
	}
	next := a.Offset + shown
	switch {
	case shown < len(contents.Rows):
		c.out.Printf("… %d more nodes not shown (continue with offset: %d, or narrow with subtree_root / max_depth)\n", contents.Total-next, next)
	case shown == 0 && a.Offset > 0:
		c.notePastTheEnd(a.Offset)
	case contents.More && a.Offset > 0:
		c.out.Print(briefing.MoreLine(contents.Total - next))
		c.out.Printf("(continue with offset: %d)\n", next)
	case next < contents.Total:
		c.out.Print(briefing.MoreLine(contents.Total - next))
	}
	c.out.Print(briefing.HiddenLine(contents.Hidden))
	return nil
}

func emptyBookHint(b *book.Book) string {
	if b.Len() > 0 {
		return ""
	}
	return " The book is empty: add a node with node_create."
}
