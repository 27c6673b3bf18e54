package book

import "slices"

// VerifyAt is Verify for a node whose code may have moved: anchors replace the
// node's own, whatever their targets.
func (e *Editor) VerifyAt(id ID, by string, anchors []Anchor) (*Node, error) {
	verified, err := e.Verify(id, by, nil)
	if err != nil {
		return nil, err
	}
	n := *verified
	n.Anchors = slices.Clone(anchors)
	return e.put(ActionVerify, &n)
}
