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
)

func revisionTools() []Tool {
	return []Tool{
		define("revision_propose", ChangesBook,
			"Propose a new title, body or properties for review. The node stays as it is until approval.", proposeRevision),
		define("revision_show", reads, "Show a node's pending revision as a diff.", showRevision),
		define("revision_approve", ChangesBook, "Apply a node's pending revision. On a protected node only a person can.", approveRevision),
		define("revision_reject", ChangesBook|Destructive, "Discard a node's pending revision.", rejectRevision),
		define("revisions_pending", reads, "List the nodes with a pending revision.", listRevisions),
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
	nodeWriteArgs
}

// proposal reads the arguments as those of an update, so that empty values mean the same in both.
func (a proposeArgs) proposal(c *call) (p book.Proposal, ignored []string, err error) {
	fields := updateFields{Title: a.Title, Body: a.Body, Properties: a.Properties, PropertiesPatch: a.PropertiesPatch, Clear: a.Clear}
	if a.ClearBody {
		if a.Body != nil && *a.Body != "" {
			return p, nil, fault.Invalid.Errorf("body and clear_body contradict each other: give one of them")
		}
		fields.Clear = append(slices.Clip(fields.Clear), "body")
	}
	patch, ignored, err := fields.patch(c)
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

func proposeRevision(c *call, a proposeArgs) error {
	p, ignored, err := a.proposal(c)
	if err != nil {
		return err
	}
	var n *book.Node
	written, err := c.write(a.at(a.NodeID), func(tx *service.Tx) (err error) {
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
	c.out.Printf("Proposed a revision of %s %s%s. %s", report.Endpoint(written.After, n.ID), report.FieldList(p.Fields()), report.By(n.Proposal.By), next)
	c.noteUpdate(written, ignored)
	return nil
}

type revisionShowArgs struct {
	inBook
	NodeID string `arg:"node_id,required"`
	Offset int    `arg:"offset" doc:"Characters to skip, to go on after a cut"`
}

func showRevision(c *call, a revisionShowArgs) error {
	b, err := c.open(a.Book, a.NodeID)
	if err != nil {
		return err
	}
	n, err := c.resolve(b, a.NodeID)
	if err != nil {
		return err
	}
	if _, err := b.PendingRevision(n); err != nil {
		return err
	}
	// Offsets count within the diff alone: the heading's age changes between calls.
	diff := report.RevisionDiff(n)
	if a.Offset == 0 {
		whole := report.Revision(b, n, c.Service.Now())
		c.out.Print(shortened(whole[:len(whole)-len(diff)], c.out.Room()/2, "… (note cut at the reply bound)\n\n"))
	}
	rest := diff[len(reply.Cut(diff, a.Offset)):]
	part := leadingLines(rest, max(1, c.out.Room()))
	c.out.Print(part)
	c.out.More("characters", a.Offset+reply.Chars(part), reply.Chars(diff))
	return nil
}

type approveArgs struct {
	NodeID string `arg:"node_id,required"`
	Force  bool   `arg:"force" doc:"Even if the node changed since it was proposed"`
	nodeWriteArgs
}

func approveRevision(c *call, a approveArgs) error {
	revision, err := c.settleRevision(a.at(a.NodeID), a.NodeID, func(tx *service.Tx, id book.ID) (*book.Proposal, error) { return tx.Approve(id, a.Force) })
	if err == nil {
		c.out.Printf("Approved%s and applied %s.", report.By(a.By), revision)
	}
	return err
}

type rejectArgs struct {
	NodeID string `arg:"node_id,required"`
	nodeWriteArgs
}

func rejectRevision(c *call, a rejectArgs) error {
	revision, err := c.settleRevision(a.at(a.NodeID), a.NodeID, func(tx *service.Tx, id book.ID) (*book.Proposal, error) { return tx.Reject(id) })
	if err == nil {
		c.out.Printf("Rejected%s %s. The node is as it was.", report.By(a.By), revision)
	}
	return err
}

// settleRevision commits a decision, and names the revision that it settled.
func (c *call) settleRevision(o writeOptions, ref string, decide func(*service.Tx, book.ID) (*book.Proposal, error)) (string, error) {
	var n *book.Node
	var p *book.Proposal
	written, err := c.write(o, func(tx *service.Tx) (err error) {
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
	inBook
	SubtreeRoot string `arg:"subtree_root"`
	paging
}

func listRevisions(c *call, a pendingArgs) error {
	b, root, err := c.openSubtree(a.Book, a.SubtreeRoot)
	if err != nil {
		return err
	}
	pending, now := b.Pending(root), c.Service.Now()
	c.out.Printf("# Pending revisions (%d)\n", len(pending))
	list(c, a.paging, "revisions", pending, func(_ int, v book.Visit) string {
		return fmt.Sprintf("- %s\n  Proposal: %s\n", report.Endpoint(b, v.ID), report.ProposalLine(v.Node, now))
	})
	return nil
}
