package book

import (
	"maps"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Protection keeps a model from changing or silencing what a person marked. It
// is judged on the finished change set, so it holds for every edit alike.

const askAPerson = "A person can do it on the command line, with `outline-mcp review` or `outline-mcp call`."

// guards reports whether the actor is held back at this node. Protection that
// the edit itself sets does not count.
func (e *Editor) guards(id ID) bool {
	if !e.actor.Guarded || e.base.Totals(Root).Protected == 0 {
		return false
	}
	for n := range e.current.lineage(id) {
		if e.base.Node(n.ID) != nil {
			return e.base.Protected(n.ID)
		}
	}
	return false
}

// divert turns an update into a pending revision. It builds on the actor's own
// pending one, so that a series of edits is reviewed whole.
func (e *Editor) divert(n *Node, patch Patch) (*Node, error) {
	wanted, p := new(*n), Proposal{By: e.actor.Name}
	own := n.Proposal != nil && n.Proposal.By == e.actor.Name && !n.ProposalStale()
	if own {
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
	return fault.Forbidden.Errorf("%s is protected, so this call cannot %s. %s", e.base.label(n), deed, askAPerson)
}

// CheckDeletable refuses a guarded actor the deletion of a book with protected nodes.
func (b *Book) CheckDeletable(actor Actor) error {
	if actor.Guarded && b.Totals(Root).Protected > 0 {
		return fault.Forbidden.Errorf("book '%s' has protected nodes, so this call cannot delete it. %s", b.Slug(), askAPerson)
	}
	return nil
}

func (e *Editor) checkProtection(changes []Change) error {
	if !e.actor.Guarded || e.base.Totals(Root).Protected == 0 {
		return nil
	}
	var reviewed, direct *Node
	for _, c := range changes {
		if c.Action == ActionBook {
			if c.SettingsAfter.Archived && !c.SettingsBefore.Archived {
				return fault.Forbidden.Errorf("book '%s' has protected nodes, so this call cannot archive it. %s", e.base.Slug(), askAPerson)
			}
			continue
		}
		if e.harmless(c) {
			continue
		}
		if target := e.supersededProtected(c); target != nil {
			return e.refuse(target, "mark it as superseded")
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

// harmless reports whether a change only verifies a node or drops dead links.
func (e *Editor) harmless(c Change) bool {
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
	return changed == FieldLinks && slices.Equal(kept, c.After.Links)
}

// supersededProtected returns a protected node that a change newly declares out of date, or nil.
func (e *Editor) supersededProtected(c Change) *Node {
	if c.After == nil {
		return nil
	}
	for _, link := range c.After.Links {
		if link.Rel == RelSupersedes && e.base.Protected(link.Target) && (c.Before == nil || !slices.Contains(c.Before.Links, link)) {
			return e.base.Node(link.Target)
		}
	}
	return nil
}

// checkChange refuses a change that reaches a protected node other than through
// review, and reports whether it is one that awaits review.
func (e *Editor) checkChange(c Change) (protected bool, err error) {
	switch {
	case c.Before == nil:
		if protected = e.guards(c.Node); protected && (e.wholesale || c.After.Status != Draft) {
			return true, fault.Forbidden.Errorf("%s would land in a protected subtree, where this call cannot add it. Use node_create, which leaves a draft for review. %s",
				Quote(c.After.Title), askAPerson)
		}
		return protected, nil
	case e.base.Protected(c.Node):
		return true, e.checkProtectedChange(c)
	case c.After == nil:
		return false, nil // protected descendants have changes of their own
	}
	moved := Differing(c.Before, c.After).Has(FieldPosition)
	if moved && e.guards(c.After.Parent) {
		return true, e.refuse(e.current.Node(c.After.Parent), "move a node under it")
	}
	if e.base.Totals(c.Node).Protected > 0 && (moved || (c.Before.Status == Archived) != (c.After.Status == Archived)) {
		return true, fault.Forbidden.Errorf("%s has protected nodes under it, so this call cannot move, archive or unarchive it. %s", e.base.label(c.Before), askAPerson)
	}
	return false, nil
}

func (e *Editor) checkProtectedChange(c Change) error {
	if c.After == nil {
		return e.refuse(c.Before, "remove it")
	}
	switch changed := Differing(c.Before, c.After); {
	case c.Action == ActionApprove:
		return e.refuse(c.Before, "approve its revision")
	case changed.Has(FieldPosition):
		return e.refuse(c.Before, "move it")
	case changed != FieldProposal || e.wholesale:
		return e.refuse(c.Before, "change its "+strings.Join(changed.Names(), ", "))
	case c.Before.Proposal != nil && c.Before.Proposal.By != e.actor.Name:
		return e.refuse(c.Before, "replace or reject another author's pending revision")
	}
	return nil
}
