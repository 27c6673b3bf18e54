package tools

import (
	"fmt"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func nodeLocateTool() Tool {
	return define("node_locate", reads, "Find which book holds a node.", locateNode)
}

type nodeLocateArgs struct {
	NodeID          string `arg:"node_id,required" doc:"UUID, or 8 or more of its first digits"`
	IncludeArchived bool   `arg:"include_archived" doc:"Archived books too"`
	paging
}

func locateNode(c *call, a nodeLocateArgs) error {
	hits, err := c.Service.Locate(c.ctx, a.NodeID)
	if err != nil {
		return err
	}
	all := len(hits)
	hits = slices.DeleteFunc(hits, func(hit service.Located) bool { return hit.Book.Head().Archived && !a.IncludeArchived })
	switch {
	case all == 0:
		return fault.NotFound.Errorf("No node found matching id %s in any book. If it was removed, node_history with its book and full id tells when.", book.Quote(a.NodeID))
	case len(hits) == 0:
		return fault.NotFound.Errorf("No node found matching id %s outside archived books. Pass include_archived: true.", book.Quote(a.NodeID))
	}
	list(c, a.paging, "nodes", hits, func(_ int, hit service.Located) string {
		b, n, mark, status := hit.Book, hit.Node, "", hit.Node.Status
		if b.Head().Archived {
			mark = " [archived]"
		}
		if b.Retired(n.ID) {
			status = book.Archived
		}
		return fmt.Sprintf("%s \"%s\"%s: %s (id: %s, %s)\n", b.Slug(), book.OneLine(b.Title()), mark, numbered(b, n), n.ID, status)
	})
	if hidden := all - len(hits); hidden > 0 {
		c.out.Linef("… %d more in archived books (include_archived: true to show)\n", hidden)
	}
	return nil
}
