package tools

import (
	"cmp"
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func nodeVerifyTool() call.Tool {
	return call.Define("node_verify", call.ChangesBook|call.Daily,
		"Record that you checked these nodes and they still hold. Their code anchors get new fingerprints, which clears drift.", verifyNodes)
}

type nodeVerifyArgs struct {
	NodeIDs []string `arg:"node_ids,required"`
	call.NodeWriteArgs
}

func verifyNodes(c *call.Call, a nodeVerifyArgs) error {
	if len(a.NodeIDs) == 0 {
		return fault.Invalid.Errorf("node_ids is empty: name at least one node")
	}
	if err := book.CheckBatch(len(a.NodeIDs)); err != nil {
		return err
	}
	var verified []*book.Node
	written, err := c.Write(a.At(a.NodeIDs...), func(tx *service.Tx) error {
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
			if n, err = tx.VerifyAt(n.ID, a.By, c.Anchors.Renew(c.Ctx, n.Anchors)); err != nil {
				return err
			}
			verified, seen[n.ID] = append(verified, n), true
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.Out.Printf("Verified %d node(s) at %s%s:\n", len(verified), verified[0].VerifiedAt, report.By(verified[0].VerifiedBy))
	render.Confirm(c, verified, func(n *book.Node) string {
		return "  " + report.Endpoint(written.After, n.ID) + anchorsMoved(c, written.Before.Node(n.ID)) + anchorsLeftAlone(c, n)
	})
	return nil
}

// anchorsMoved gives a line for each anchor of a node that verifying took to a new place.
func anchorsMoved(c *call.Call, before *book.Node) (lines string) {
	for _, anchor := range before.Anchors {
		if finding := c.Anchors.Check(c.Ctx, anchor); finding.MovedTo != "" {
			lines += fmt.Sprintf("\n    anchor %s %s", book.OneLine(anchor.Target), finding.Whereabouts())
		}
	}
	return lines
}

// anchorsLeftAlone gives a line for each anchor that got no new fingerprint.
func anchorsLeftAlone(c *call.Call, n *book.Node) (lines string) {
	for _, anchor := range n.Anchors {
		finding := c.Anchors.Check(c.Ctx, anchor)
		advice := finding.Whereabouts()
		switch finding.State {
		case code.Missing:
			advice = cmp.Or(advice, "its code is gone") + "; set the node's anchors with node_update"
		case code.Unknown:
			advice = "its code cannot be compared from here: " + advice
		default:
			continue
		}
		lines += fmt.Sprintf("\n    anchor %s is still %s: %s", book.OneLine(anchor.Target), finding.State, advice)
	}
	return lines
}
