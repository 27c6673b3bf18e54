package code

import (
	"context"
	"path"
	"slices"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// The bounds of a search whose cost must not grow with the repository.
const (
	nearbyFiles   = 100
	recentCommits = 200
	// searchTime is what one look may spend on whole searches that a nearby one
	// left open. A hook that answers too late delivers nothing.
	searchTime = time.Second
)

// DriftedNearby reports whether an anchor's code is known to have changed or gone,
// at a cost that does not grow with the repository. Code that may have moved far
// away gets the benefit of the doubt.
func (a *Anchors) DriftedNearby(ctx context.Context, anchor book.Anchor) bool {
	if a == nil {
		return false
	}
	l, end := a.begin(ctx)
	defer end()
	finding, settled := l.checkNearby(ctx, l.subjectOf(anchor))
	return settled && finding.State.Drifted()
}

// checkNearby looks for lost code in the files near its place, in those of the
// commit that removed it, and in any further ones.
func (l *look) checkNearby(ctx context.Context, s subject, further ...string) (_ Finding, settled bool) {
	if known, found := l.findings[s.Anchor]; found {
		return known, true
	}
	inPlace, settled := l.checkInPlace(ctx, s)
	if settled {
		return inPlace, true
	}
	h := l.newSearch(ctx, s, recentCommits)
	files, complete := l.inspector.Inventory(ctx, path.Dir(s.file), nearbyFiles)
	files = slices.Concat(files, h.changedAsItWent(ctx), further)
	slices.Sort(files)
	finding := h.follow(ctx, slices.Compact(files), inPlace)
	if finding.State == Changed && h.last == nil && (!complete || l.history() != nil) {
		// It has only the name, and only a whole search shows that no other has.
		return l.checkInTime(ctx, s, inPlace)
	}
	return finding, complete || finding.State != Missing
}

// checkInTime is check, but gives otherwise once the look has used up its searchTime.
func (l *look) checkInTime(ctx context.Context, s subject, otherwise Finding) (_ Finding, settled bool) {
	if l.searchUntil.IsZero() {
		l.searchUntil = time.Now().Add(searchTime)
	}
	ctx, cancel := context.WithDeadline(ctx, l.searchUntil)
	defer cancel()
	finding := l.check(ctx, s.Anchor)
	if ctx.Err() != nil {
		return otherwise, false
	}
	return finding, true
}

// DriftedInTime is like DriftedNearby, but then searches the whole code root. All
// such searches of one Look take at most a second. Code that is not found by then has drifted.
func (a *Anchors) DriftedInTime(ctx context.Context, anchor book.Anchor) bool {
	if a == nil {
		return false
	}
	l, end := a.begin(ctx)
	defer end()
	s := l.subjectOf(anchor)
	finding, settled := l.checkNearby(ctx, s)
	if !settled {
		finding, _ = l.checkInTime(ctx, s, finding)
	}
	return finding.State.Drifted()
}
