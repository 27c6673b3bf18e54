package book

import "strings"

// In a book with Settings.ReviewRules, each rule is protected as if a person had
// marked it. Its status does not count, so a draft cannot slip in by being made active.

func (n *Node) marksRule() bool {
	return n.Flag(PropertyInject) || n.Properties[PropertyInject] == InjectAll || n.Properties[PropertyAppliesTo] != ""
}

// marksRuleTree reports whether the node's descendants are delivered with it, as
// those of a rule with no text of its own are.
func (n *Node) marksRuleTree() bool {
	return n.Properties[PropertyInject] == InjectAll || n.marksRule() && strings.TrimSpace(n.Body) == ""
}

// isOrProposesRule also holds while a revision would make the node a rule, so
// that what a person approves is what they were shown.
func (n *Node) isOrProposesRule() bool {
	return n.marksRule() || n.Proposal != nil && n.Proposal.AppliedTo(n).marksRule()
}

func (n *Node) isOrProposesRuleTree() bool {
	return n.marksRuleTree() || n.Proposal != nil && n.Proposal.AppliedTo(n).marksRuleTree()
}

// JoiningRule returns the descendants that the node's pending revision would make
// part of a rule. The revision's diff does not show them, so a reviewer must be told.
func (b *Book) JoiningRule(n *Node) (joining []*Node) {
	if n.marksRuleTree() || !n.isOrProposesRuleTree() {
		return nil
	}
	for v := range b.Walk(Scope{Root: n.ID}) {
		if v.ID != n.ID && v.Status == Active {
			joining = append(joining, v.Node)
		}
	}
	return joining
}

// reviewedRule reports whether the node is protected for being a rule, or part of one.
func (b *Book) reviewedRule(id ID) bool {
	if !b.head.ReviewRules {
		return false
	}
	n := b.Node(id)
	return n != nil && (n.isOrProposesRule() || b.reviewsRulesUnder(n.Parent))
}

// reviewsRulesUnder reports whether any child of the node would be such a rule.
func (b *Book) reviewsRulesUnder(parent ID) bool {
	return b.head.ReviewRules && b.inherits(parent, (*Node).isOrProposesRuleTree)
}

// holdsProtected reports whether a subtree, or the book for Root, has a protected node of its own.
func (b *Book) holdsProtected(id ID) bool {
	t := b.top.Sum()
	if id != Root {
		t = b.entries.Get(id).totals()
	}
	return t.protected > 0 || b.head.ReviewRules && t.rules > 0
}

// holdsBack reports whether a state of a node is one that the actor may only submit for review.
func (e *Editor) holdsBack(n *Node) bool {
	return e.actor.Guarded && e.base.head.ReviewRules && (n.marksRule() || e.current.reviewsRulesUnder(n.Parent))
}

// becomesRule reports whether a patch would make the node one that holdsBack.
func (e *Editor) becomesRule(n *Node, patch Patch) bool {
	if !e.actor.Guarded || !e.base.head.ReviewRules {
		return false
	}
	patched := *n
	return patch.apply(&patched) == nil && e.holdsBack(&patched)
}
