package tools

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func updateTools() []Tool {
	return []Tool{
		define("node_update", ChangesBook|Daily,
			"Change a node; what you omit stays. For a small edit use append, or find with replace_with, rather than a whole new body.", updateNode),
		define("node_batch_update", ChangesBook,
			"Change many nodes in one commit: all or nothing. Item fields are those of node_update; node_id must be an id.", updateNodes),
	}
}

type nodeUpdateArgs struct {
	updateFields
	nodeWriteArgs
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
		"clear":            "Fields to empty",
	}
}

func updateNode(c *call, a nodeUpdateArgs) error {
	patch, ignored, err := a.patch(c)
	if err != nil {
		return err
	}
	var updated *book.Node
	written, err := c.write(a.at(a.NodeID), func(tx *service.Tx) error {
		n, err := tx.Target(a.NodeID)
		if err == nil {
			updated, err = tx.Update(n.ID, patch)
		}
		return err
	})
	if err != nil {
		return err
	}
	// The same edit sent twice records nothing, yet is still only pending.
	actor, p := c.actor(a.By), updated.Proposal
	if actor.Guarded && written.Before.Protected(updated.ID) && p != nil && p.By == actor.Name && !updated.ProposalStale() {
		c.out.Printf("Proposed a revision of %s\nThe node is protected, so your edit is a pending revision until a person approves it with `outline-mcp review`.",
			identified(written.After, updated))
	} else {
		c.out.Printf("Updated: %s", numbered(written.After, updated))
	}
	c.noteUpdate(written, ignored, patch)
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

func (c *call) noteUpdate(written service.Written, ignored []string, patches ...book.Patch) {
	switch {
	case len(written.Changes) > 0:
	case len(patches) > 0 && !slices.ContainsFunc(patches, asksSomething):
		c.out.Linef("No change: no value was given, so nothing was recorded. null means omitted; clear empties a field, and remove_properties removes a key.")
	default:
		c.out.Linef("No change: every value was as asked already, so nothing was recorded.")
	}
	if count := countActions(written, book.ActionReject); count > 0 {
		c.out.Linef("Back to the protected text, so %s withdrawn.", plural(count, "pending revision"))
	}
	if len(patches) > 0 && slices.ContainsFunc(written.Changes, replacesStaleRevision) {
		c.out.Linef("This replaces your earlier revision, since the node changed after it. Send again what you still want of that one; node_history has it.")
	}
	slices.Sort(ignored)
	for _, field := range slices.Compact(ignored) {
		c.out.Linef("An empty %s was ignored beside other changes; pass clear: [%q] to empty it.", field, field)
	}
}

type batchUpdateArgs struct {
	Updates []updateFields `arg:"updates,required"`
	nodeWriteArgs
}

func updateNodes(c *call, a batchUpdateArgs) error {
	run := batch{verb: "update", size: len(a.Updates)}
	patches := make([]book.Patch, len(a.Updates))
	var refs, ignored []string
	for i, item := range a.Updates {
		patch, empty, err := item.patch(c)
		if err != nil {
			return run.failedAt(i, item.NodeID, err)
		}
		patches[i], refs, ignored = patch, append(refs, item.NodeID), append(ignored, empty...)
	}
	written, err := c.write(a.at(refs...), func(tx *service.Tx) error {
		for i, ref := range refs {
			n, err := tx.TargetID(ref)
			if err != nil {
				return run.failedAt(i, ref, err)
			}
			if _, err = tx.Update(n.ID, patches[i]); err != nil {
				return run.failedApplying(i, ref, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.out.Print(run.complete())
	if count := countActions(written, book.ActionPropose); count > 0 {
		c.out.Linef("The nodes are protected, so your edits are %s until a person approves them with `outline-mcp review`.", plural(count, "pending revision"))
	}
	c.noteUpdate(written, ignored, patches...)
	return nil
}
