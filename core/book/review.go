package book

import "github.com/outlinemcp/outline-mcp/core/fault"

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
	case n.Status == Draft && b.Protected(n.ID) && !b.Retired(n.ID):
		return DraftMatter
	}
	return NoMatter
}

// CheckAwaitsReview refuses a node with nothing to decide.
func (b *Book) CheckAwaitsReview(n *Node) error {
	if b.Matter(n) == NoMatter {
		return fault.NotFound.Errorf("%s has no pending revision and is no protected draft. `outline-mcp review` lists what awaits review.", b.label(n))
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
