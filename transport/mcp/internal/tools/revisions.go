package tools

import (
	"fmt"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/args"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func revisionTools() []call.Tool {
	return []call.Tool{
		call.Define("revision_propose", call.ChangesBook,
			"Propose a new title, body or properties for review. The node stays as it is until approval.", proposeRevision),
		call.Define("revision_show", call.Reads, "Show a node's pending revision as a diff.", showRevision),
		call.Define("revision_approve", call.ChangesBook, "Apply a node's pending revision. On a protected node only a person can.", approveRevision),
		call.Define("revision_reject", call.ChangesBook, "Discard a node's pending revision.", rejectRevision),
		call.Define("revisions_pending", call.Reads, "List the nodes with a pending revision.", listRevisions),
	}
}

type proposeArgs struct {
	NodeID          string            `arg:"node_id,required"`
	Title           *string           `arg:"title"`
	Body            *string           `arg:"body"`
	ClearBody       bool              `arg:"clear_body"`
	Properties      map[string]string `arg:"properties" doc:"Replaces all properties"`
	PropertiesPatch args.Members      `arg:"properties_patch"`
	Clear           []string          `arg:"clear" enum:"body|properties"`
	Note            string            `arg:"note" text:"exact" doc:"Why"`
	Replace         bool              `arg:"replace" doc:"Replace a pending revision"`
	call.NodeWriteArgs
}

// proposal reads the arguments as those of an update, so that empty values mean the same in both.
func (a proposeArgs) proposal() (p book.Proposal, ignored []string, err error) {
	fields := updateFields{Title: a.Title, Body: a.Body, Properties: a.Properties, PropertiesPatch: a.PropertiesPatch, Clear: a.Clear}
	if a.ClearBody {
		if a.Body != nil && *a.Body != "" {
			return p, nil, fault.Invalid.Errorf("body and clear_body contradict each other: give one of them")
		}
		fields.Clear = append(slices.Clip(fields.Clear), "body")
	}
	patch, ignored, err := fields.patch()
	p = book.Proposal{Title: patch.Title, Body: patch.Body, By: a.By, Note: a.Note}
	if patch.Properties != nil {
		if p.Properties = *patch.Properties; p.Properties == nil {
			p.Properties = map[string]string{}
		}
	}
	if len(patch.SetProperties) > 0 {
		p.PropertiesPatch = patch.SetProperties
	}
	return p, ignored, err
}

func proposeRevision(c *call.Call, a proposeArgs) error {
	p, ignored, err := a.proposal()
	if err != nil {
		return err
	}
	var n *book.Node
	written, err := c.Write(a.At(a.NodeID), func(tx *service.Tx) (err error) {
		if n, err = tx.Target(a.NodeID); err == nil {
			n, err = tx.Propose(n.ID, p, a.Replace)
		}
		return err
	})
	if err != nil {
		return err
	}
	next := "See it with revision_show, then revision_approve or revision_reject."
	if written.After.Protected(n.ID) {
		next = "The node is protected, so a person decides with `outline-mcp review`."
	}
	c.Out.Printf("Proposed a revision of %s %s%s. %s", report.Endpoint(written.After, n.ID), report.FieldList(p.Fields()), report.By(n.Proposal.By), next)
	noteUpdate(c, written, ignored)
	return nil
}

type revisionShowArgs struct {
	call.InBook
	NodeID string `arg:"node_id,required"`
	Offset int    `arg:"offset" doc:"Characters to skip, to go on after a cut"`
}

func showRevision(c *call.Call, a revisionShowArgs) error {
	b, err := c.Open(a.Book, a.NodeID)
	if err != nil {
		return err
	}
	n, err := c.Resolve(b, a.NodeID)
	if err != nil {
		return err
	}
	if _, err := b.PendingRevision(n); err != nil {
		return err
	}
	// Offsets count within the diff alone: the heading's age changes between calls.
	diff := report.RevisionEffect(b, n)
	if a.Offset == 0 {
		whole := report.Revision(b, n, c.Service.Now())
		c.Out.Print(render.Shortened(whole[:len(whole)-len(diff)], c.Out.Room()/2, "… (note cut at the reply bound)\n\n"))
	}
	rest := diff[len(reply.Cut(diff, a.Offset)):]
	part := render.LeadingLines(rest, max(1, c.Out.Room()))
	c.Out.Print(part)
	c.Out.More("characters", a.Offset+reply.Chars(part), reply.Chars(diff))
	return nil
}

type approveArgs struct {
	NodeID string `arg:"node_id,required"`
	Force  bool   `arg:"force" doc:"Even if the node changed since it was proposed"`
	call.NodeWriteArgs
}

func approveRevision(c *call.Call, a approveArgs) error {
	revision, err := decideRevision(c, a.At(a.NodeID), a.NodeID, func(tx *service.Tx, id book.ID) (*book.Proposal, error) { return tx.Approve(id, a.Force) })
	if err == nil {
		c.Out.Printf("Approved%s and applied %s.", report.By(a.By), revision)
	}
	return err
}

type rejectArgs struct {
	NodeID string `arg:"node_id,required"`
	call.NodeWriteArgs
}

func rejectRevision(c *call.Call, a rejectArgs) error {
	revision, err := decideRevision(c, a.At(a.NodeID), a.NodeID, func(tx *service.Tx, id book.ID) (*book.Proposal, error) { return tx.Reject(id) })
	if err == nil {
		c.Out.Printf("Rejected%s %s. The node is as it was.", report.By(a.By), revision)
	}
	return err
}

// decideRevision commits a decision, and names the revision that it settled.
func decideRevision(c *call.Call, o call.WriteOptions, ref string, decide func(*service.Tx, book.ID) (*book.Proposal, error)) (string, error) {
	var n *book.Node
	var p *book.Proposal
	written, err := c.Write(o, func(tx *service.Tx) (err error) {
		if n, err = tx.Target(ref); err == nil {
			p, err = decide(tx, n.ID)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return report.RevisionName(written.After, n.ID, p), nil
}

type pendingArgs struct {
	call.InBook
	SubtreeRoot string `arg:"subtree_root"`
	call.Paging
}

func listRevisions(c *call.Call, a pendingArgs) error {
	b, root, err := c.OpenSubtree(a.Book, a.SubtreeRoot)
	if err != nil {
		return err
	}
	pending, now := b.Pending(root), c.Service.Now()
	c.Out.Printf("# Pending revisions (%d)\n", len(pending))
	render.List(c, a.Paging, "revisions", pending, func(_ int, v book.Visit) string {
		return fmt.Sprintf("- %s\n  Proposal: %s\n", report.Endpoint(b, v.ID), report.ProposalLine(v.Node, now))
	})
	return nil
}
