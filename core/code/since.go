package code

import (
	"context"
	"path"
	"slices"
)

// changedSince reports whether what came after a commit bears on an anchor.
func (l *look) changedSince(ctx context.Context, commit string, s subject, finding Finding) bool {
	return l.differsFrom(ctx, commit, s, finding) || finding.State.Drifted() && l.anchoredAfter(ctx, commit, s, finding)
}

// anchoredAfter reports whether only later commits had an anchor's text, as when a
// note was verified against a change that was then reverted.
func (l *look) anchoredAfter(ctx context.Context, commit string, s subject, finding Finding) bool {
	at := l.placeOf(s, finding)
	head := l.history().Head()
	touched := func(file string) bool { return l.lastChange(ctx, head, file) != l.lastChange(ctx, commit, file) }
	if !touched(s.file) && !touched(at.file) {
		return false
	}
	found := l.trace(ctx, s, at)
	return found != nil && !l.predates(ctx, s, found, commit)
}

// lastChange returns the latest commit up to from that wrote a file, or "".
func (l *look) lastChange(ctx context.Context, from, file string) string {
	for commit := range l.changes(ctx, from, file, allCommits) {
		return commit.ID
	}
	return ""
}

// differsFrom reports whether an anchor's code is not as it is in a commit. That
// cannot be ruled out for an anchor that means nothing here.
func (l *look) differsFrom(ctx context.Context, commit string, s subject, finding Finding) bool {
	if l.incomparable(ctx, s) != "" {
		return true
	}
	differs := func(p place) bool {
		l.sketch(ctx, []string{p.file})
		if sketch := l.sketches[p.file]; sketch != nil && sketch.Content == l.history().ContentAt(commit, p.file) {
			return false
		}
		if s.in(l.printsAt(ctx, commit, p.file), p.name) == s.in(l.printsAt(ctx, WorkingTree, p.file), p.name) {
			return false
		}
		// A checkout may have other line endings than its commit.
		then, now := l.dissectAt(ctx, commit, p.file).Excerpts[""], l.dissectAt(ctx, WorkingTree, p.file).Excerpts[""]
		return then.Source == "" || dedent(then.Source) != dedent(now.Source)
	}
	return differs(s.place) || differs(l.placeOf(s, finding)) || finding.State == Missing && l.lostElsewhere(ctx, commit, s)
}

// lostElsewhere reports whether a commit has an anchor's name or text in another file that
// has lost it since. The anchor still names its first place if nobody stored the move.
func (l *look) lostElsewhere(ctx context.Context, commit string, s subject) bool {
	return slices.ContainsFunc(l.history().Replaced(ctx, commit, WorkingTree, s.file), func(file string) bool {
		then := l.printsAt(ctx, commit, file)
		namesake := s.name != "" || path.Base(file) == path.Base(s.file)
		had := namesake && s.in(then, s.name) != "" || s.is(then, s.name, s.Fingerprint)
		return had && s.in(l.printsAt(ctx, WorkingTree, file), s.name) == ""
	})
}
