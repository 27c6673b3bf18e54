package tools

import (
	"fmt"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func nodeLocateTool() call.Tool {
	return call.Define("node_locate", call.Reads, "Find which book holds a node.", locateNode)
}

type nodeLocateArgs struct {
	NodeID          string `arg:"node_id" doc:"UUID, or 8 or more of its first digits"`
	ID              string `arg:"id" doc:"Same as node_id, but a miss is no error"`
	IncludeArchived bool   `arg:"include_archived" doc:"Archived books too"`
	call.Paging
}

func locateNode(c *call.Call, a nodeLocateArgs) error {
	if (a.NodeID == "") == (a.ID == "") {
		return fault.Invalid.Errorf("pass either node_id or id")
	}
	hits, err := c.Service.Locate(c.Ctx, a.NodeID+a.ID)
	if err != nil {
		return err
	}
	all := len(hits)
	hits = slices.DeleteFunc(hits, func(hit service.Located) bool { return hit.Book.Head().Archived && !a.IncludeArchived })
	switch {
	case a.ID != "":
		listAsTheOriginal(c, a, hits)
		return nil
	case all == 0:
		return fault.NotFound.Errorf("No node found matching id %s in any book. If it was removed, node_history with its book and that id tells when.", book.Quote(a.NodeID))
	case len(hits) == 0:
		return fault.NotFound.Errorf("No node found matching id %s outside archived books. Pass include_archived: true.", book.Quote(a.NodeID))
	}
	render.List(c, a.Paging, "nodes", hits, func(_ int, hit service.Located) string { return locatedLine(hit) })

	if hidden := all - len(hits); hidden > 0 {
		c.Out.Linef("… %d more in archived books (include_archived: true to show)\n", hidden)
	}
	return nil
}

// listAsTheOriginal answers in the words of the Rust outline-mcp, whose argument is id.
func listAsTheOriginal(c *call.Call, a nodeLocateArgs, hits []service.Located) {
	if len(hits) == 0 {
		c.Out.Printf("No node with id starting with '%s' in any book", a.ID)
	} else {
		c.Out.Printf("Found %d node(s) with id starting with '%s':\n", len(hits), a.ID)
	}
	render.List(c, a.Paging, "nodes", hits, func(_ int, hit service.Located) string { return "- " + locatedLine(hit) })
	if !a.IncludeArchived {
		c.Out.Linef("(archived books were skipped; include_archived: true searches them too)")
	}
}

func locatedLine(hit service.Located) string {
	b, n, mark, status := hit.Book, hit.Node, "", hit.Node.Status
	if b.Head().Archived {
		mark = " [archived]"
	}
	if b.Retired(n.ID) {
		status = book.Archived
	}
	return fmt.Sprintf("%s \"%s\"%s: %s (id: %s, %s)\n", b.Slug(), book.OneLine(b.Title()), mark, render.Numbered(b, n), n.ID, status)
}
