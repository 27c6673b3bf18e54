package tools

import (
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

// mostAnchorNotes bounds the lines that the reply to a write spends on each remark about anchors.
const mostAnchorNotes = 10

// apply updates a node, and verifies it if asked to. An edit that awaits review
// is not verified, since the node still has its old text.
func (f updateFields) apply(c *call.Call, tx *service.Tx, id book.ID, patch book.Patch, by string) (*book.Node, error) {
	if len(f.Anchors) > 0 {
		anchors, err := c.Anchors.Replace(c.Ctx, tx.Book().Node(id).Anchors, f.Anchors)
		if err != nil {
			return nil, anchorError{err}
		}
		patch.Anchors = &anchors
	}
	if !f.Verify || asksSomething(patch) {
		n, err := tx.Update(id, patch)
		if err != nil || !f.Verify {
			return n, err
		}
		if revised, _ := tx.HeldForReview(); slices.Contains(revised, id) {
			return n, nil
		}
	}
	return tx.VerifyAt(id, by, c.Anchors.Renew(c.Ctx, tx.Book().Node(id).Anchors))
}

// anchorError is the refusal of the anchors that an update gives.
type anchorError struct{ error }

func (e anchorError) Unwrap() error { return e.error }

// noteVerified tells what became of the drift of the nodes that were updated.
func noteVerified(c *call.Call, written service.Written, ids []book.ID, updates []updateFields) {
	lines := 0
	for i, id := range ids {
		n, held := written.After.Node(id), slices.Contains(written.Revised, id)
		subject := "It"
		if len(ids) > 1 {
			subject = render.Identified(written.After, n)
		}
		remark := ""
		switch {
		case updates[i].Verify && held:
			remark = " was not verified, as its text has not changed yet."
		case updates[i].Verify:
			details := anchorsLeftAlone(c, n)
			if len(ids) == 1 || details != "" {
				remark = " is verified." + details
			}
		case !held && !written.After.Retired(id) && c.Anchors.Drifted(c.Ctx, n):
			remark = " is still drifted. If it now fits the code, pass verify: true, or call node_verify."
		}
		if remark != "" && lines < mostAnchorNotes {
			c.Out.Linef("%s%s", subject, remark)
			lines++
		}
	}
}

// suggestAnchors names the constants that the new text of a node mentions but is not anchored to.
func suggestAnchors(c *call.Call, written service.Written) {
	lines := 0
	for _, change := range written.Changes {
		n := change.After
		if n == nil || lines == mostAnchorNotes || change.Before != nil && !saysMore(change.Before, n) {
			continue
		}
		constants := c.Anchors.UnanchoredConstants(c.Ctx, n)
		if len(constants) == 0 {
			continue
		}
		subject := "The note"
		if len(written.Changes) > 1 {
			subject = render.Identified(written.After, n)
		}
		c.Out.Linef("%s names %s. Add that to its anchors, so that a new value shows as drift.", subject, book.OneLine(strings.Join(constants, ", ")))
		lines++
	}
}

// saysMore reports whether a node has new text or new targets.
func saysMore(before, after *book.Node) bool {
	sameTarget := func(a, b book.Anchor) bool { return a.Target == b.Target }
	return before.Title != after.Title || before.Body != after.Body || !slices.EqualFunc(before.Anchors, after.Anchors, sameTarget)
}
