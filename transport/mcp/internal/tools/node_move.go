package tools

import (
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func moveTools() []call.Tool {
	return []call.Tool{
		call.Define("node_move", call.ChangesBook|call.Daily,
			"Move or remove a node with its descendants. Without new_parent it moves to the top of the book; keep_parent reorders it in place.", moveOrRemove),
		call.Define("node_batch_move", call.ChangesBook,
			"Move many nodes, in the order given, in one commit: all or nothing. Takes ids only.", moveNodes),
	}
}

// moveFields are what node_move and an item of node_batch_move share.
type moveFields struct {
	NodeID     string `arg:"node_id,required"`
	NewParent  string `arg:"new_parent"`
	KeepParent bool   `arg:"keep_parent"`
	Position   *int   `arg:"position" doc:"Among the new siblings, from 0; default last"`
}

type resolver func(ref string) (*book.Node, error)

// ends returns the node to move and its new parent.
func (f moveFields) ends(tx *service.Tx, target, resolve resolver) (id, parent book.ID, err error) {
	if f.KeepParent && f.NewParent != "" {
		return id, parent, fault.Invalid.Errorf("keep_parent and new_parent contradict each other: give one of them")
	}
	n, err := target(f.NodeID)
	if err != nil {
		return id, parent, err
	}
	if f.KeepParent {
		return n.ID, tx.Book().Node(n.ID).Parent, nil
	}
	parent, err = call.OrRoot(f.NewParent, resolve)
	return n.ID, parent, err
}

type nodeMoveArgs struct {
	Action string `arg:"action,required" enum:"move|remove"`
	moveFields
	DryRun bool `arg:"dry_run"`
	call.NodeWriteArgs
}

func moveOrRemove(c *call.Call, a nodeMoveArgs) error {
	if a.Action == "remove" {
		return removeNode(c, a)
	}
	var id book.ID
	written, err := c.Write(a.At(a.NodeID, a.NewParent).Dry(a.DryRun), func(tx *service.Tx) (err error) {
		var parent book.ID
		if id, parent, err = a.ends(tx, tx.Target, tx.Resolve); err == nil {
			_, err = tx.Move(id, parent, positionOrLast(a.Position))
		}
		return err
	})
	if err != nil {
		return err
	}
	b := written.After
	if a.DryRun {
		nodes := subtrees(b, id)
		c.Out.Printf("Dry run: would move %d node(s):\n", len(nodes))
		previewMoves(c, written, nodes)
		return nil
	}
	c.Out.Printf("Moved → %s%s (id: %s)", render.Numbered(b, b.Node(id)), descendants(b, id, "with"), id)
	c.Out.Linef("Old number: %s", written.Before.Number(id))
	if len(written.Changes) == 0 {
		c.Out.Linef("No change: it was there already, so nothing was recorded.")
	}
	return nil
}

// descendants gives the clause that names the first few nodes under id.
func descendants(b *book.Book, id book.ID, conjunction string) string {
	count := b.Totals(id).Nodes - 1
	if count == 0 {
		return ""
	}
	var first []*book.Node
	for v := range b.Walk(book.Scope{Root: id, IncludeRetired: true}) {
		if first = append(first, v.Node); len(first) > render.MostTitles {
			break
		}
	}
	clause := fmt.Sprintf(" %s %s: %s", conjunction, report.Count(count, "descendant"), render.Titles(first[1:]))
	if count > render.MostTitles {
		clause += fmt.Sprintf(", … (+%d more)", count-render.MostTitles)
	}
	return clause
}

// subtrees lists the roots with their descendants, each node once.
func subtrees(b *book.Book, roots ...book.ID) (nodes []*book.Node) {
	seen := map[book.ID]bool{}
	for _, root := range roots {
		if seen[root] {
			continue
		}
		for v := range b.Walk(book.Scope{Root: root, IncludeRetired: true}) {
			if !seen[v.ID] {
				seen[v.ID] = true
				nodes = append(nodes, v.Node)
			}
		}
	}
	return nodes
}

func previewMoves(c *call.Call, written service.Written, nodes []*book.Node) {
	render.Confirm(c, nodes, func(n *book.Node) string {
		return fmt.Sprintf("  %s → %s (id: %s)", render.Numbered(written.Before, n), written.After.Number(n.ID), n.ID)
	})
	c.Out.Linef("Nothing changed.")
}

func removeNode(c *call.Call, a nodeMoveArgs) error {
	if a.NewParent != "" {
		return fault.Invalid.Errorf(`action "remove" takes no new_parent, and nothing was removed: to move the node, pass action: "move"`)
	}
	var removal book.Removal
	written, err := c.Write(a.At(a.NodeID).Dry(a.DryRun), func(tx *service.Tx) error {
		n, err := tx.Target(a.NodeID)
		if err == nil {
			removal, err = tx.Remove(n.ID)
		}
		return err
	})
	if err != nil {
		return err
	}
	b, root := written.Before, removal.Nodes[0]
	if !a.DryRun {
		c.Out.Printf("Removed: %s%s (id: %s)", render.Numbered(b, root), descendants(b, root.ID, "and"), root.ID)
		noteDroppedLinks(c, "Dropped", removal)
		return nil
	}
	c.Out.Printf("Dry run: would remove %d node(s):\n", len(removal.Nodes))
	render.Confirm(c, removal.Nodes, func(n *book.Node) string {
		return fmt.Sprintf("  %s → removed (id: %s)", render.Numbered(b, n), n.ID)
	})
	noteDroppedLinks(c, "Would drop", removal)
	c.Out.Linef("Nothing changed.")
	return nil
}

func noteDroppedLinks(c *call.Call, verb string, removal book.Removal) {
	if removal.Links == 0 {
		return
	}
	c.Out.Linef("%s %d link(s) pointing at the removed nodes, from: %s", verb, removal.Links, render.Titles(removal.Holders))
	if more := len(removal.Holders) - render.MostTitles; more > 0 {
		c.Out.Printf(", … %d more", more)
	}
}

type batchMoveArgs struct {
	Moves  []moveFields `arg:"moves,required"`
	DryRun bool         `arg:"dry_run"`
	call.NodeWriteArgs
}

func moveNodes(c *call.Call, a batchMoveArgs) error {
	run := batch{verb: "move", size: len(a.Moves), dryRun: a.DryRun}
	ids := make([]book.ID, len(a.Moves))
	refs := make([]string, len(a.Moves))
	for i, item := range a.Moves {
		refs[i] = item.NodeID
	}
	written, err := c.Write(a.At(refs...).Dry(a.DryRun), func(tx *service.Tx) (err error) {
		for i, item := range a.Moves {
			var parent book.ID
			if ids[i], parent, err = item.ends(tx, tx.TargetID, tx.ResolveID); err != nil {
				return run.failedAt(i, item.NodeID, err)
			}
			if _, err = tx.Move(ids[i], parent, positionOrLast(item.Position)); err != nil {
				return run.failedApplying(i, item.NodeID, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	b := written.After
	if a.DryRun {
		c.Out.Printf("Dry run: %d move(s) would succeed:\n", len(ids))
		previewMoves(c, written, subtrees(b, ids...))
		return nil
	}
	c.Out.Print(run.complete() + "\n")
	render.Confirm(c, ids, func(id book.ID) string {
		return fmt.Sprintf("- Moved → %s%s (id: %s)", render.Numbered(b, b.Node(id)), descendants(b, id, "with"), id)
	})
	return nil
}
