package code

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Finding is what became of an anchor's code.
type Finding struct {
	State State
	// MovedTo is the target at which the code is now, if that is not the anchor's own.
	MovedTo string
	// Candidates are targets to which Missing code may have gone.
	Candidates []string
	// Reason says why the state is Unknown, or why a search did not settle it.
	Reason string

	// fingerprint is today's, if the code was found.
	fingerprint string
	// scheme is that of MovedTo, if it is not the anchor's own.
	scheme string
	// likely are the Candidates that came as the code went.
	likely []place
}

// moved points an anchor at where its code went. A change still shows afterwards.
func (f Finding) moved(anchor book.Anchor) book.Anchor {
	anchor.Target = cmp.Or(f.MovedTo, anchor.Target)
	anchor.Scheme = cmp.Or(f.scheme, anchor.Scheme)
	if f.scheme != "" && f.State == Fresh {
		anchor.Fingerprint = f.fingerprint
	}
	return anchor
}

func unknown(reason string) Finding { return Finding{State: Unknown, Reason: reason} }

func noAccess() Finding { return unknown("there is no access to the code") }

// Check compares an anchor with the code as it is now. Code that is not where
// it was is looked for in the whole code root.
func (a *Anchors) Check(ctx context.Context, anchor book.Anchor) Finding {
	if a == nil {
		return noAccess()
	}
	l, end := a.begin(ctx)
	defer end()
	return l.check(ctx, anchor)
}

// State is that of Check.
func (a *Anchors) State(ctx context.Context, anchor book.Anchor) State {
	return a.Check(ctx, anchor).State
}

// Drifted reports whether any anchor of the node is Changed or Missing.
func (a *Anchors) Drifted(ctx context.Context, n *book.Node) bool {
	return slices.ContainsFunc(n.Anchors, func(anchor book.Anchor) bool { return a.State(ctx, anchor).Drifted() })
}

// subject is an anchor with its target taken apart.
type subject struct {
	book.Anchor
	place
}

func (a *Anchors) subjectOf(anchor book.Anchor) subject {
	file, name := a.split(anchor.Target)
	return subject{anchor, place{file, name}}
}

func (s subject) byBytes() bool { return s.Scheme == schemeBytes && s.name == "" }

// in returns the fingerprint that a name has in a file, of the anchor's kind, or "".
func (s subject) in(prints *Fingerprints, name string) string {
	if s.byBytes() {
		return prints.Bytes
	}
	return prints.Of(name)
}

// is reports whether a name in a file has a fingerprint of the anchor's kind.
func (s subject) is(prints *Fingerprints, name, fingerprint string) bool {
	if s.byBytes() {
		return fingerprint != "" && (prints.Bytes == fingerprint || slices.Contains(prints.RawBytes, fingerprint))
	}
	return prints.Unchanged(name, fingerprint)
}

func (a *Anchors) foreign(ctx context.Context, anchor book.Anchor) bool {
	return anchor.Repository != "" && a.source.Foreign(ctx, anchor.Repository)
}

// incomparable says why an anchor means nothing here whatever the code is, or returns "".
func (a *Anchors) incomparable(ctx context.Context, s subject) string {
	switch {
	case !insideRoot(s.file): // an imported anchor was never resolved here
		return "its path leaves the code root"
	case !s.byBytes() && (s.Scheme == "" || s.Scheme != a.source.Scheme(s.file)):
		return "it was made under another fingerprint scheme"
	case a.foreign(ctx, s.Anchor):
		return "it was made in another repository"
	}
	return ""
}

func (l *look) check(ctx context.Context, anchor book.Anchor) Finding {
	if known, found := l.findings[anchor]; found {
		return known
	}
	s := l.subjectOf(anchor)
	finding, settled := l.checkInPlace(ctx, s)
	if !settled {
		finding = l.newSearch(ctx, s, allCommits).follow(ctx, l.inventory(ctx, path.Dir(s.file)), finding)
	}
	if ctx.Err() != nil {
		return unknown("the check was interrupted")
	}
	l.findings[anchor] = finding
	return finding
}

// checkInPlace looks only at the anchor's own file. Unless that settles the
// matter, the finding is the one that holds if the code is found nowhere else.
func (l *look) checkInPlace(ctx context.Context, s subject) (_ Finding, settled bool) {
	if reason := l.incomparable(ctx, s); reason != "" {
		return unknown(reason), true
	}
	prints, err := l.read(ctx, s.file)
	switch {
	case errors.Is(err, fault.NotFound):
		return Finding{State: Missing}, l.inspector == nil
	case err != nil:
		return unknown(err.Error()), true
	case !s.byBytes() && prints.Syntax == "":
		return unknown(s.file + " cannot be parsed: " + prints.Problem), true
	}
	now := s.in(prints, s.name)
	switch {
	case s.is(prints, s.name, s.Fingerprint):
		return Finding{State: Fresh, fingerprint: cmp.Or(now, s.Fingerprint)}, true
	case now != "":
		return Finding{State: Changed, fingerprint: now}, true
	case l.mayHide(ctx, s.file, s.name):
		return hiddenIn(s.file, prints), l.inspector == nil
	}
	return Finding{State: Missing}, l.inspector == nil
}

// mayHide reports whether a file may declare a name that its parser did not see.
func (l *look) mayHide(ctx context.Context, file, name string) bool {
	if !l.printsAt(ctx, WorkingTree, file).Incomplete {
		return false
	}
	return l.inspector == nil || len(l.mentioning(ctx, []string{file}, lastName(name))) > 0
}

func hiddenIn(file string, prints *Fingerprints) Finding {
	return unknown("the name may be hidden in " + file + ": " + prints.Problem)
}
