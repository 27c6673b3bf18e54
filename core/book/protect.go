package book

import (
	"maps"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Protection keeps a model from changing or silencing what a person marked. It
// is judged on the finished change set, so it holds for every edit alike.

const askAPerson = "A person can do it on the command line, with `outline-mcp review` or `outline-mcp call`; on a shared server, with a token of the role review."

// guards reports whether the actor is held back at this node.
func (e *Editor) guards(id ID) bool {
	return e.guardsUnder(id) || e.actor.Guarded && (e.base.reviewedRule(id) || e.current.reviewedRule(id))
}

// guardsUnder reports whether the actor is held back at the node's children.
// A protected=true that the edit itself sets does not count.
func (e *Editor) guardsUnder(parent ID) bool {
	switch {
	case !e.actor.Guarded:
		return false
	case e.current.reviewsRulesUnder(parent):
		return true
	case e.base.Totals(Root).Protected == 0:
		return false
	}
	for n := range e.current.lineage(parent) {
		if e.base.Node(n.ID) != nil {
			return e.base.markedProtected(n.ID)
		}
	}
	return false
}

// divert turns an update into a pending revision. It builds on the actor's own
// pending one, so that a series of edits is reviewed whole.
func (e *Editor) divert(n *Node, patch Patch) (*Node, error) {
	wanted, p := new(*n), Proposal{By: e.actor.Name}
	if e.owns(n.Proposal) && !n.ProposalStale() {
		wanted, p.Note = n.Proposal.AppliedTo(n), n.Proposal.Note
	}
	pending := *wanted
	if err := patch.apply(wanted); err != nil {
		return nil, err
	}
	if Differing(&pending, wanted) == 0 {
		return e.current.Node(n.ID), nil // a new stamp would void the version that a reviewer holds
	}
	changed := Differing(n, wanted)
	if others := changed &^ contentFields; others != 0 {
		return nil, e.refuse(n, "change its "+strings.Join(others.Names(), ", "))
	}
	if changed == 0 {
		n.Proposal = nil // edited back, so there is nothing left to review
		return e.put(ActionReject, n)
	}
	if changed.Has(FieldTitle) {
		p.Title = &wanted.Title
	}
	if changed.Has(FieldBody) {
		p.Body = &wanted.Body
	}
	if changed.Has(FieldProperties) {
		p.Properties = map[string]string{}
		maps.Copy(p.Properties, wanted.Properties)
	}
	return e.Propose(n.ID, p, true)
}

func (e *Editor) refuse(n *Node, deed string) error {
	reason := "is protected"
	if e.base.head.ReviewRules && !e.base.markedProtected(n.ID) {
		reason = "is protected as a rule, by the book's review_rules"
	}
	return fault.Forbidden.Errorf("%s %s, so this call cannot %s. %s", e.base.label(n), reason, deed, askAPerson)
}

// CheckDeletable refuses a guarded actor the deletion of a book with protected
// nodes, or with ReviewRules, which a new book of that name would lack.
func (b *Book) CheckDeletable(actor Actor) error {
	if actor.Guarded && b.head.ReviewRules {
		return fault.Forbidden.Errorf("book '%s' has review_rules on, so this call cannot delete it. %s", b.Slug(), askAPerson)
	}
	if actor.Guarded && b.Totals(Root).Protected > 0 {
		return fault.Forbidden.Errorf("book '%s' has protected nodes, so this call cannot delete it. %s", b.Slug(), askAPerson)
	}
	return nil
}

func (e *Editor) checkProtection(changes []Change) error {
	if !e.actor.Guarded || e.base.Totals(Root).Protected == 0 && !e.base.head.ReviewRules {
		return nil
	}
	var reviewed, direct *Node
	for _, c := range changes {
		if c.Action == ActionBook {
			if err := e.checkSettings(*c.SettingsBefore, *c.SettingsAfter); err != nil {
				return err
			}
			continue
		}
		if e.needsNoReview(c) {
			continue
		}
		if err := e.checkSuperseding(c); err != nil {
			return err
		}
		protected, err := e.checkChange(c)
		switch {
		case err != nil:
			return err
		case protected:
			reviewed = c.Latest()
		default:
			direct = c.Latest()
		}
	}
	if reviewed != nil && direct != nil {
		return fault.Forbidden.Errorf("the batch mixes protected nodes, such as %s, with others, such as %s. Send them in separate calls.",
			e.current.label(reviewed), e.current.label(direct))
	}
	return nil
}

func (e *Editor) checkSettings(before, after Settings) error {
	switch {
	case before.ReviewRules && !after.ReviewRules:
		return fault.Forbidden.Errorf("only a person can turn review_rules off. %s", askAPerson)
	case after.Archived && !before.Archived && e.base.holdsProtected(Root):
		return fault.Forbidden.Errorf("book '%s' has protected nodes, so this call cannot archive it. %s", e.base.Slug(), askAPerson)
	case before.Archived && !after.Archived && before.ReviewRules && e.base.holdsProtected(Root):
		return fault.Forbidden.Errorf("book '%s' has review_rules on, so this call cannot bring its rules back. %s", e.base.Slug(), askAPerson)
	}
	return nil
}

// needsNoReview reports whether a change only verifies a node, drops dead links,
// or takes back the dropping.
func (e *Editor) needsNoReview(c Change) bool {
	if c.Before == nil || c.After == nil {
		return false
	}
	changed := Differing(c.Before, c.After)
	if c.Action == ActionVerify {
		return changed&^(FieldVerified|FieldAnchors) == 0
	}
	kept := slices.DeleteFunc(slices.Clone(c.Before.Links), func(l Link) bool {
		return e.current.Node(l.Target) == nil && !slices.Contains(c.After.Links, l)
	})
	return changed == FieldLinks && (slices.Equal(kept, c.After.Links) || e.onlyRegainsLinks(c))
}

// onlyRegainsLinks reports whether an undo gives a node nothing but its links to the nodes that it brings back.
func (e *Editor) onlyRegainsLinks(c Change) bool {
	older := slices.DeleteFunc(slices.Clone(c.After.Links), func(l Link) bool {
		return e.base.Node(l.Target) == nil && e.current.Node(l.Target) != nil && !slices.Contains(c.Before.Links, l)
	})
	return e.reverting && slices.Equal(older, c.Before.Links)
}

// checkChange refuses a change that reaches a protected node other than through
// review, and reports whether it is one that awaits review.
func (e *Editor) checkChange(c Change) (protected bool, err error) {
	switch {
	case c.Before == nil:
		return e.checkNew(c.After)
	case e.base.Protected(c.Node):
		return true, e.checkProtectedChange(c)
	case c.After == nil:
		return false, nil // protected descendants have changes of their own
	}
	moved := Differing(c.Before, c.After).Has(FieldPosition)
	if moved && e.guardsUnder(c.After.Parent) {
		return true, e.refuse(e.current.Node(c.After.Parent), "move a node under it")
	}
	if e.current.reviewedRule(c.Node) {
		if e.wholesale || Differing(c.Before, c.After) != FieldProposal {
			return true, fault.Forbidden.Errorf("%s would become a rule, which the book's review_rules leaves to a person. Use node_update, which leaves a revision for review. %s",
				e.base.label(c.Before), askAPerson)
		}
		return true, nil
	}
	if e.base.holdsProtected(c.Node) && (moved || (c.Before.Status == Archived) != (c.After.Status == Archived)) {
		return true, fault.Forbidden.Errorf("%s has protected nodes under it, so this call cannot move, archive or unarchive it. %s", e.base.label(c.Before), askAPerson)
	}
	return false, nil
}

func (e *Editor) checkNew(n *Node) (protected bool, err error) {
	if !e.guards(n.ID) {
		return false, nil
	}
	if !e.wholesale && n.Status == Draft {
		return true, nil
	}
	problem := "would land in a protected subtree, where this call cannot add it"
	if e.current.reviewedRule(n.ID) {
		problem = "would be a rule, which this call cannot add to a book with review_rules"
	}
	return true, fault.Forbidden.Errorf("%s %s. Use node_create, which leaves a draft for review. %s", Quote(n.Title), problem, askAPerson)
}

func (e *Editor) checkProtectedChange(c Change) error {
	if c.After == nil {
		return e.refuse(c.Before, "remove it")
	}
	switch changed := Differing(c.Before, c.After); {
	case c.Action == ActionApprove && c.Before.Proposal == nil:
		return e.refuse(c.Before, "approve it")
	case c.Action == ActionApprove:
		return e.refuse(c.Before, "approve its revision")
	case changed.Has(FieldPosition):
		return e.refuse(c.Before, "move it")
	case changed != FieldProposal || e.wholesale:
		return e.refuse(c.Before, "change its "+strings.Join(changed.Names(), ", "))
	case c.Before.Proposal != nil && !e.owns(c.Before.Proposal):
		return e.refuse(c.Before, "replace or reject another author's pending revision")
	}
	return nil
}
