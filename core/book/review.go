package book

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Matter is what a person is asked to decide about a node.
type Matter string

// The matters.
const (
	NoMatter       Matter = ""
	RevisionMatter Matter = "revision" // it has a pending revision
	DraftMatter    Matter = "draft"    // it is one of ProtectedDrafts
)

// Matter returns what is to be decided next about a node. A draft's revision
// comes first, so that one decision never does two things.
func (b *Book) Matter(n *Node) Matter {
	switch {
	case n.Proposal != nil:
		return RevisionMatter
	case b.IsProtectedDraft(n):
		return DraftMatter
	}
	return NoMatter
}

// CheckAwaitsReview refuses a node with nothing to decide.
func (b *Book) CheckAwaitsReview(n *Node) error {
	if b.Matter(n) == NoMatter {
		return fault.ListRevisions.After(fault.NotFound.Errorf("%s has no pending revision and is no protected draft.", b.label(n)))
	}
	return nil
}

// Accept approves a node's revision or, if it has none, makes a protected draft
// active. A stale revision needs force.
func (e *Editor) Accept(id ID, force bool) error {
	n, err := e.underReview(id)
	switch {
	case err != nil:
	case n.Proposal != nil:
		_, err = e.Approve(id, force)
	default:
		n.Status, n.UpdatedAt = Active, e.now
		_, err = e.put(ActionApprove, n)
	}
	return err
}

// Decline rejects a node's revision or, if it has none, archives a protected draft.
func (e *Editor) Decline(id ID) error {
	n, err := e.underReview(id)
	switch {
	case err != nil:
	case n.Proposal != nil:
		_, err = e.Reject(id)
	case e.current.Totals(id).Active > 0:
		err = fault.Conflict.Errorf("rejecting the draft %s would archive the active nodes under it. Move them out first.", e.current.label(n))
	default:
		n.Status, n.UpdatedAt = Archived, e.now
		_, err = e.put(ActionReject, n)
	}
	return err
}

// underReview asks the book as it was before the edit, so that a draft and the
// drafts under it can be declined together.
func (e *Editor) underReview(id ID) (*Node, error) {
	n, err := e.draft(id)
	if err != nil {
		return nil, err
	}
	return n, e.base.CheckAwaitsReview(n)
}

// HeldForReview returns what protection made of the edits so far: the nodes
// whose update is now the actor's pending revision, and the new drafts.
func (e *Editor) HeldForReview() (revised, drafted []ID) {
	for _, id := range e.diverted {
		n := e.current.Node(id)
		pending := n != nil && e.owns(n.Proposal) && !n.ProposalStale()
		if pending && !slices.Contains(revised, id) {
			revised = append(revised, id)
		}
	}
	drafted = slices.DeleteFunc(slices.Clone(e.drafted), func(id ID) bool { return e.current.Node(id) == nil })
	return revised, drafted
}

// ReviewQueue is all that awaits a person in a book.
type ReviewQueue struct {
	// Nodes are those with a pending revision and then the other protected
	// drafts, each in book order.
	Nodes []*Node
	// A draft with a revision counts as both.
	Revisions, Drafts int
}

// ReviewQueue costs as much as it lists.
func (b *Book) ReviewQueue() ReviewQueue {
	pending, drafts := b.Pending(Root), b.ProtectedDrafts()
	queue := ReviewQueue{Revisions: len(pending), Drafts: len(drafts)}
	for _, v := range pending {
		queue.Nodes = append(queue.Nodes, v.Node)
	}
	for _, v := range drafts {
		if v.Proposal == nil {
			queue.Nodes = append(queue.Nodes, v.Node)
		}
	}
	return queue
}

// IsProtectedDraft reports whether a node is one of ProtectedDrafts.
func (b *Book) IsProtectedDraft(n *Node) bool {
	return n.Status == Draft && b.Protected(n.ID) && !b.Retired(n.ID)
}
