package book

import "slices"

// A node that another supersedes is not delivered. So an edit of an unprotected
// node can silence a protected one, or bring an old rule back.

// checkSuperseding refuses a change that does either.
func (e *Editor) checkSuperseding(c Change) error {
	for _, link := range c.Latest().Links {
		isNew := c.Before == nil || !slices.Contains(c.Before.Links, link)
		if isNew && link.Rel == RelSupersedes && e.base.Protected(link.Target) {
			return e.refuse(e.base.Node(link.Target), "mark it as superseded")
		}
	}
	if c.Before == nil {
		return nil
	}
	if c.After == nil || e.base.Retired(c.Node) == e.current.Retired(c.Node) {
		return e.checkClaimsOf(c.Node)
	}
	for v := range e.current.Walk(Scope{Root: c.Node, IncludeRetired: true}) {
		if err := e.checkClaimsOf(v.ID); err != nil {
			return err
		}
	}
	return nil
}

func (e *Editor) checkClaimsOf(id ID) error {
	before, after := e.base.supersededThrough(id), e.current.supersededThrough(id)
	for _, target := range after {
		if !slices.Contains(before, target) && e.base.Protected(target) {
			return e.refuse(e.base.Node(target), "mark it as superseded")
		}
	}
	for _, target := range before {
		if !slices.Contains(after, target) && e.base.reviewedRule(target) && !e.base.Retired(target) {
			return e.refuse(e.base.Node(target), "end its being superseded")
		}
	}
	return nil
}

// supersededThrough returns the nodes that a node supersedes. The links of a draft or a retired node say nothing.
func (b *Book) supersededThrough(id ID) (targets []ID) {
	n := b.Node(id)
	if n == nil || n.Status != Active || b.Retired(id) {
		return nil
	}
	for _, link := range n.Links {
		if link.Rel == RelSupersedes {
			targets = append(targets, link.Target)
		}
	}
	return targets
}
