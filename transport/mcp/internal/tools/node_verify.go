package tools

import (
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func nodeVerifyTool() Tool {
	return define("node_verify", ChangesBook,
		"Record that you checked these nodes and they still hold. Their code anchors get new fingerprints, which clears drift.", verifyNodes)
}

type nodeVerifyArgs struct {
	NodeIDs []string `arg:"node_ids,required"`
	nodeWriteArgs
}

func verifyNodes(c *call, a nodeVerifyArgs) error {
	if len(a.NodeIDs) == 0 {
		return fault.Invalid.Errorf("node_ids is empty: name at least one node")
	}
	if err := book.CheckBatch(len(a.NodeIDs)); err != nil {
		return err
	}
	var verified []*book.Node
	written, err := c.write(a.at(a.NodeIDs...), func(tx *service.Tx) error {
		verified = nil
		seen := map[book.ID]bool{}
		for _, ref := range a.NodeIDs {
			n, err := tx.Target(ref)
			if err != nil {
				return err
			}
			if seen[n.ID] {
				continue
			}
			if n, err = tx.Verify(n.ID, a.By, c.Anchors.Refresh(c.ctx, n.Anchors)); err != nil {
				return err
			}
			verified, seen[n.ID] = append(verified, n), true
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.out.Printf("Verified %d node(s) at %s%s:\n", len(verified), verified[0].VerifiedAt, report.By(a.By))
	confirm(c, verified, func(n *book.Node) string {
		return "  " + report.Endpoint(written.After, n.ID) + c.anchorsLeftAlone(n)
	})
	return nil
}

// anchorsLeftAlone gives a line for each anchor that got no new fingerprint.
func (c *call) anchorsLeftAlone(n *book.Node) (lines string) {
	advice := map[code.State]string{
		code.Missing: "its code is gone; set the node's anchors with node_update",
		code.Unknown: "its code cannot be compared from here",
	}
	for _, anchor := range n.Anchors {
		if state := c.Anchors.State(c.ctx, anchor); advice[state] != "" {
			lines += fmt.Sprintf("\n    anchor %s is still %s: %s", book.OneLine(anchor.Target), state, advice[state])
		}
	}
	return lines
}
