package tools

import (
	"errors"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func updateTools() []call.Tool {
	return []call.Tool{
		call.Define("node_update", call.ChangesBook|call.Daily,
			"Change a node; what you omit stays. For a small edit use append, or find with replace_with, rather than a whole new body.", updateNode),
		call.Define("node_batch_update", call.ChangesBook,
			"Change many nodes in one commit: all or nothing. Item fields are those of node_update; node_id must be an id.", updateNodes),
	}
}

type nodeUpdateArgs struct {
	updateFields
	call.NodeWriteArgs
}

func (nodeUpdateArgs) Docs() map[string]string {
	return map[string]string{
		"node_id":          "Toc number, id or title",
		"body":             "Replaces the body",
		"append":           "Added to the body exactly, so start with a newline for a new line",
		"find":             "Exact text that occurs once in the body",
		"status":           "archived hides the node and its descendants",
		"properties":       "Replaces all properties",
		"properties_patch": "Sets these properties only",
		"anchors":          "Replaces the code anchors: path, path#Name or path#Type.Method",
		"verify":           "Also do node_verify, which clears drift",
		"clear":            "Fields to empty",
	}
}

func updateNode(c *call.Call, a nodeUpdateArgs) error {
	patch, ignored, err := a.patch()
	if err != nil {
		return err
	}
	var updated *book.Node
	written, err := c.Write(a.At(a.NodeID), func(tx *service.Tx) error {
		n, err := tx.Target(a.NodeID)
		if err == nil {
			updated, err = a.apply(c, tx, n.ID, patch, a.By)
		}
		return err
	})
	if err != nil {
		return err
	}
	if len(written.Revised) > 0 {
		c.Out.Printf("Proposed a revision of %s\nThe node is protected, so your edit is a pending revision until a person approves it with `outline-mcp review`.",
			render.Identified(written.After, updated))
	} else {
		c.Out.Printf("Updated: %s", render.Numbered(written.After, updated))
	}
	noteVerified(c, written, []book.ID{updated.ID}, []updateFields{a.updateFields})
	noteUpdate(c, written, ignored, patch)
	suggestAnchors(c, written)
	return nil
}

func countActions(written service.Written, action book.Action) (count int) {
	for _, change := range written.Changes {
		if change.Action == action {
			count++
		}
	}
	return count
}

func replacesStaleRevision(change book.Change) bool {
	return change.Action == book.ActionPropose && change.Before.ProposalStale()
}

func noteUpdate(c *call.Call, written service.Written, ignored []string, patches ...book.Patch) {
	switch {
	case len(written.Changes) > 0:
	case len(patches) > 0 && !slices.ContainsFunc(patches, asksSomething):
		c.Out.Linef("No change: no value was given, so nothing was recorded. null means omitted; clear empties a field, and remove_properties removes a key.")
	default:
		c.Out.Linef("No change: every value was as asked already, so nothing was recorded.")
	}
	if count := countActions(written, book.ActionReject); count > 0 {
		c.Out.Linef("Back to the protected text, so %s withdrawn.", report.Count(count, "pending revision"))
	}
	if len(patches) > 0 && slices.ContainsFunc(written.Changes, replacesStaleRevision) {
		c.Out.Linef("This replaces your earlier revision, since the node changed after it. Send again what you still want of that one.")
		if c.HasTool("node_history") {
			c.Out.Print(" node_history has it.")
		}
	}
	slices.Sort(ignored)
	for _, field := range slices.Compact(ignored) {
		c.Out.Linef("An empty %s was ignored beside other changes; pass clear: [%q] to empty it.", field, field)
	}
}

type batchUpdateArgs struct {
	Updates []updateFields `arg:"updates,required"`
	call.NodeWriteArgs
}

func updateNodes(c *call.Call, a batchUpdateArgs) error {
	run := batch{verb: "update", size: len(a.Updates)}
	patches := make([]book.Patch, len(a.Updates))
	var refs, ignored []string
	for i, item := range a.Updates {
		patch, empty, err := item.patch()
		if err != nil {
			return run.failedAt(i, item.NodeID, err)
		}
		patches[i], refs, ignored = patch, append(refs, item.NodeID), append(ignored, empty...)
	}
	ids := make([]book.ID, len(refs))
	written, err := c.Write(a.At(refs...), func(tx *service.Tx) error {
		for i, ref := range refs {
			n, err := tx.TargetID(ref)
			if err != nil {
				return run.failedAt(i, ref, err)
			}
			ids[i] = n.ID
			_, err = a.Updates[i].apply(c, tx, n.ID, patches[i], a.By)
			if errors.As(err, new(anchorError)) {
				return run.failedAt(i, ref, err)
			}
			if err != nil {
				return run.failedApplying(i, ref, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.Out.Print(run.complete())
	if count := len(written.Revised); count > 0 {
		c.Out.Linef("The nodes are protected, so your edits are %s until a person approves them with `outline-mcp review`.", report.Count(count, "pending revision"))
	}
	noteVerified(c, written, ids, a.Updates)
	noteUpdate(c, written, ignored, patches...)
	suggestAnchors(c, written)
	return nil
}
