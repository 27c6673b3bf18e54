package book

import (
	"cmp"
	"maps"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Proposal is a pending revision of a node's title, body or properties. What is
// nil is not part of it. The JSON form is stored.
type Proposal struct {
	Title *string `json:"title,omitempty"`
	// Body is "" to remove the body.
	Body *string `json:"body,omitempty"`
	// Properties replaces the map; empty but not nil removes all.
	Properties map[string]string `json:"properties,omitzero"`
	// PropertiesPatch sets keys.
	PropertiesPatch map[string]string `json:"properties_patch,omitzero"`
	// Base is the node's Fingerprint when the revision was proposed.
	Base string `json:"base"`
	By   string `json:"by,omitempty"`
	// Person is set where a person proposed it for a protected node.
	Person bool   `json:"person,omitempty"`
	Note   string `json:"note,omitempty"`
	At     Time   `json:"at"`
}

// Fields returns the fields that the proposal gives.
func (p *Proposal) Fields() (fields Fields) {
	if p.Title != nil {
		fields |= FieldTitle
	}
	if p.Body != nil {
		fields |= FieldBody
	}
	if p.Properties != nil || p.PropertiesPatch != nil {
		fields |= FieldProperties
	}
	return fields
}

// AppliedTo returns a copy of n with the proposed content.
func (p *Proposal) AppliedTo(n *Node) *Node {
	revised := *n
	assign(&revised.Title, p.Title)
	assign(&revised.Body, p.Body)
	if p.Properties != nil {
		revised.Properties = p.Properties
	}
	revised.Properties = editProperties(revised.Properties, p.PropertiesPatch, nil)
	return &revised
}

// Check refuses a proposal that gives no field, gives both forms of properties
// or would leave n as it is.
func (p *Proposal) Check(n *Node) error {
	switch {
	case p.Fields() == 0:
		return fault.Invalid.Errorf("the revision gives no field: pass title, body, clear_body, properties or properties_patch")
	case p.Properties != nil && p.PropertiesPatch != nil:
		return errBothPropertyForms()
	case Differing(n, p.AppliedTo(n)) == 0:
		return fault.Invalid.Errorf("the revision would change nothing: the node has that content already")
	}
	return nil
}

// ProposalStale reports whether the node's content changed since its pending
// revision was proposed.
func (n *Node) ProposalStale() bool { return n.Proposal != nil && n.Proposal.Base != n.Fingerprint() }

// Propose leaves a revision on a node for review, setting its Base and At. One
// that is pending already is replaced only if replace is set.
func (e *Editor) Propose(id ID, p Proposal, replace bool) (*Node, error) {
	n, err := e.draft(id)
	if err != nil {
		return nil, err
	}
	if n.Proposal != nil && !replace {
		return nil, fault.SeeRevision.After(fault.Conflict.Errorf("%s already has a pending revision. Approve or reject it, or pass replace: true.", e.current.label(n)))
	}
	if err := cmp.Or(e.checkRevisable(n), p.Check(n), p.AppliedTo(n).CheckLimits(n), checkBody("note", p.Note)); err != nil {
		return nil, err
	}
	p.Base, p.At, p.By, p.Note = n.Fingerprint(), e.now, e.signed(p.By), strings.TrimSpace(p.Note)
	p.Properties, p.PropertiesPatch = maps.Clone(p.Properties), maps.Clone(p.PropertiesPatch)
	if e.current.Protected(id) || e.current.head.ReviewRules && p.AppliedTo(n).marksRule() {
		// Whose it is decides who may withdraw it.
		p.By, p.Person = cmp.Or(p.By, e.actor.Name), !e.actor.Guarded
	}
	n.Proposal = &p
	return e.put(ActionPropose, n)
}

func (e *Editor) checkRevisable(n *Node) error {
	if e.current.Retired(n.ID) {
		return fault.Conflict.Errorf("%s is archived, or lies under an archived node, so it cannot be revised. Make it active first.", e.current.label(n))
	}
	return nil
}

// PendingRevision returns a node's revision, or an error that says it has none.
func (b *Book) PendingRevision(n *Node) (*Proposal, error) {
	if n.Proposal == nil {
		return nil, fault.ListRevisions.After(fault.NotFound.Errorf("%s has no pending revision.", b.label(n)))
	}
	return n.Proposal, nil
}

// withdraw returns a copy of the node without its revision, and the revision.
func (e *Editor) withdraw(id ID) (*Node, *Proposal, error) {
	n, err := e.draft(id)
	if err != nil {
		return nil, nil, err
	}
	p, err := e.current.PendingRevision(n)
	n.Proposal = nil
	return n, p, err
}

// Approve applies a node's pending revision and returns it. A stale one needs force.
func (e *Editor) Approve(id ID, force bool) (*Proposal, error) {
	n, p, err := e.withdraw(id)
	if err != nil {
		return nil, err
	}
	if err := e.checkRevisable(n); err != nil {
		return nil, err
	}
	if !force && p.Base != n.Fingerprint() {
		return nil, fault.SeeRevision.After(fault.Conflict.Errorf("the revision of %s is stale: the node changed since it was proposed. Reject it, or approve with force.", e.current.label(n)))
	}
	revised := p.AppliedTo(n)
	revised.UpdatedAt = e.now
	_, err = e.put(ActionApprove, revised)
	return p, err
}

// Reject discards a node's pending revision and returns it.
func (e *Editor) Reject(id ID) (*Proposal, error) {
	n, p, err := e.withdraw(id)
	if err != nil {
		return nil, err
	}
	_, err = e.put(ActionReject, n)
	return p, err
}
