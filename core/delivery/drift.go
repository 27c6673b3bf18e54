package delivery

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
)

// driftCheck is what one delivery has found out about anchors.
type driftCheck struct {
	// inFiles are the anchors of the request's files and declarations.
	inFiles map[book.Anchor]code.Anchored
}

// anchorsInFiles returns the anchors whose code is in the request's files or declarations.
func (r *Request) anchorsInFiles(ctx context.Context, b *book.Book) map[*book.Node][]book.Anchor {
	targets := append([]string{}, r.Declarations...)
	for _, file := range r.Files {
		targets = append(targets, file.Path)
	}
	byNode := map[*book.Node][]book.Anchor{}
	for _, found := range r.Anchors.InFile(ctx, b, targets...) {
		byNode[found.Node] = append(byNode[found.Node], found.Anchor)
		r.drift.inFiles[found.Anchor] = found
	}
	return byNode
}

// drifted reports whether an anchor's code has changed or gone. A file moment
// comes with every tool call, so it searches only nearby, and gives an anchor of
// another file the benefit of the doubt.
func (r *Request) drifted(ctx context.Context, anchor book.Anchor) bool {
	if found, known := r.drift.inFiles[anchor]; known {
		return found.State.Drifted()
	}
	if r.Moment == Read || r.Moment == Edited {
		return r.Anchors.DriftedNearby(ctx, anchor)
	}
	return r.Anchors.DriftedInTime(ctx, anchor)
}

func (r *Request) checkDrift(ctx context.Context, n *Note) {
	n.driftKeys = nil
	for _, anchor := range n.Node.Anchors {
		if r.drifted(ctx, anchor) {
			n.driftKeys = append(n.driftKeys, r.driftKey(*n, anchor))
		}
	}
	n.Drifted = len(n.driftKeys) > 0
}

func (r *Request) driftKey(n Note, anchor book.Anchor) string {
	if r.drift.inFiles[anchor].State == code.Missing {
		return n.goneKey(anchor)
	}
	return n.driftKey(anchor)
}
