package book

import (
	"maps"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Patch is a change to a node's fields. What is nil or empty is kept; a pointer
// to an empty value clears the field.
type Patch struct {
	Title       *string
	Type        Type
	Status      Status
	Placeholder *string
	Anchors     *[]Anchor

	// Body replaces the body. Replace edits it, and Append then adds to its end.
	Body    *string
	Replace *Replacement
	Append  string

	// Properties replaces the map; SetProperties and RemoveProperties edit it.
	Properties       *map[string]string
	SetProperties    map[string]string
	RemoveProperties []string
}

// Replacement swaps the one exact occurrence of Find in a body.
type Replacement struct{ Find, With string }

// Update changes a node's fields and returns it. A patch that changes nothing
// records nothing. A guarded actor's edit of a protected node's title, body or
// properties becomes a pending revision.
func (e *Editor) Update(id ID, patch Patch) (*Node, error) {
	n, err := e.draft(id)
	if err != nil {
		return nil, err
	}
	if e.guards(id) || e.becomesRule(n, patch) {
		e.diverted = append(e.diverted, id)
		return e.divert(n, patch)
	}
	old := e.current.Node(id)
	if err := patch.apply(n); err != nil {
		return nil, err
	}
	if Differing(old, n) != 0 {
		n.UpdatedAt = e.now
	}
	return e.put(ActionUpdate, n)
}

func (p Patch) apply(n *Node) error {
	if p.Body != nil && (p.Replace != nil || p.Append != "") {
		return fault.Invalid.Errorf("body replaces the whole text, so it cannot go with append or find: give one of them")
	}
	if p.Properties != nil && len(p.SetProperties) > 0 {
		return errBothPropertyForms()
	}
	old := *n
	assign(&n.Title, p.Title)
	assign(&n.Placeholder, p.Placeholder)
	assign(&n.Body, p.Body)
	assign(&n.Properties, p.Properties)
	if p.Anchors != nil {
		n.Anchors = slices.Clone(*p.Anchors)
	}
	if p.Type != "" {
		n.Type = p.Type
	}
	if p.Status != "" {
		n.Status = p.Status
	}
	if p.Replace != nil {
		if err := p.Replace.apply(n); err != nil {
			return err
		}
	}
	n.Body += p.Append
	n.Properties = editProperties(n.Properties, p.SetProperties, p.RemoveProperties)
	return n.CheckLimits(&old)
}

func errBothPropertyForms() error {
	return fault.Invalid.Errorf("properties replaces the whole map, so it cannot go with properties_patch: give one of them")
}

func (r Replacement) apply(n *Node) error {
	if r.Find == "" {
		return fault.Invalid.Errorf("find is empty: give the exact text to replace")
	}
	before, after, found := strings.Cut(n.Body, r.Find)
	if !found {
		return fault.ReadNode.After(fault.Conflict.Errorf("find text %s is not in the body: copy the text exactly.", Quote(r.Find)))
	}
	if strings.LastIndex(n.Body, r.Find) != len(before) {
		return fault.Conflict.Errorf("find text %s occurs %d times in the body: include more of its surroundings so that it is unique",
			Quote(r.Find), max(2, strings.Count(n.Body, r.Find)))
	}
	n.Body = before + r.With + after
	return nil
}

func assign[T any](to, from *T) {
	if from != nil {
		*to = *from
	}
}

// editProperties returns a new map, nil if it is empty.
func editProperties(properties, set map[string]string, remove []string) map[string]string {
	edited := make(map[string]string, len(properties)+len(set))
	maps.Copy(edited, properties)
	maps.Copy(edited, set)
	for _, key := range remove {
		delete(edited, key)
	}
	if len(edited) == 0 {
		return nil
	}
	return edited
}

// Verify records that a node was checked just now, by someone or by "". If
// anchors is not nil it holds the node's anchors with new fingerprints.
func (e *Editor) Verify(id ID, by string, anchors []Anchor) (*Node, error) {
	n, err := e.draft(id)
	if err != nil {
		return nil, err
	}
	n.VerifiedAt, n.VerifiedBy = e.now, e.signed(by)
	if anchors != nil {
		if !slices.EqualFunc(n.Anchors, anchors, func(a, b Anchor) bool { return a.Target == b.Target }) {
			return nil, fault.Invalid.Errorf("verifying cannot change which anchors a node has: update the node")
		}
		n.Anchors = slices.Clone(anchors)
	}
	return e.put(ActionVerify, n)
}
