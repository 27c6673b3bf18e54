package tools

import (
	"cmp"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/briefing"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func tocTool() call.Tool {
	return call.Define("toc", call.Reads|call.Daily,
		"Show the numbered table of contents. A number such as 2-3 names a node in other tools, until nodes move.", toc)
}

type tocArgs struct {
	call.InBook
	SubtreeRoot     string            `arg:"subtree_root"`
	Filter          map[string]string `arg:"filter" doc:"Exact property values"`
	MaxDepth        int               `arg:"max_depth" min:"1" doc:"Counted from the top of the book"`
	IncludeArchived bool              `arg:"include_archived"`
	call.Paging
}

func toc(c *call.Call, a tocArgs) error {
	b, root, err := c.OpenSubtree(a.Book, a.SubtreeRoot)
	if err != nil {
		return err
	}
	q := book.TocQuery{
		Scope:  book.Scope{Root: root, MaxDepth: a.MaxDepth, IncludeRetired: a.IncludeArchived},
		Filter: a.Filter, Offset: a.Offset, Limit: a.Limit,
	}
	contents := b.Toc(q)
	c.WarnOfBrokenFiles(b)
	if contents.Total == 0 {
		c.Out.Print("No matching nodes.")
		if contents.Hidden > 0 {
			c.Out.Linef("%s", briefing.HiddenLine(contents.Hidden))
		} else {
			c.Out.Print(cmp.Or(emptyBookHint(c, b), " Loosen the filter, or use search."))
		}
		return nil
	}
	c.Out.Print(briefing.TocHeading(b))
	shown := 0
	for shown < len(contents.Rows) && c.Out.Item(tocLine(c, b, contents.Rows[shown])) {
		shown++
	}
	next := a.Offset + shown
	switch {
	case shown < len(contents.Rows):
		c.Out.Printf("… %d more nodes not shown (continue with offset: %d, or narrow with subtree_root / max_depth)\n", contents.Total-next, next)
	case shown == 0 && a.Offset > 0:
		render.NotePastTheEnd(c, a.Offset)
	case contents.More && a.Offset > 0:
		c.Out.Print(briefing.MoreLine(contents.Total - next))
		c.Out.Printf("(continue with offset: %d)\n", next)
	case next < contents.Total:
		c.Out.Print(briefing.MoreLine(contents.Total - next))
	}
	c.Out.Print(briefing.HiddenLine(contents.Hidden))
	return nil
}

func tocLine(c *call.Call, b *book.Book, v book.Visit) string {
	line := briefing.TocLine(b, v)
	if !v.Retired && c.Anchors.Drifted(c.Ctx, v.Node) {
		return strings.TrimSuffix(line, "\n") + " (drifted)\n"
	}
	return line
}

func emptyBookHint(c *call.Call, b *book.Book) string {
	if b.Len() > 0 {
		return ""
	}
	if folder := c.Service.FolderOf(c.Ctx, b.Slug()); folder.Missing {
		return " " + book.OneLine(folder.Name) + " does not exist: check the path, or make it with node_create."
	}
	return " The book is empty: add a node with node_create."
}
