package code

import (
	"context"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Refresh returns a copy of anchors with new fingerprints and the same targets.
// Those that are Missing or Unknown, or whose code has moved, stay as they are.
func (a *Anchors) Refresh(ctx context.Context, anchors []book.Anchor) []book.Anchor {
	refreshed := slices.Clone(anchors)
	for i, anchor := range anchors {
		if finding := a.Check(ctx, anchor); finding.MovedTo == "" {
			refreshed[i] = a.renewed(ctx, anchor, finding)
		}
	}
	return refreshed
}

// Renew is Refresh, but also points anchors at where their code has moved.
func (a *Anchors) Renew(ctx context.Context, anchors []book.Anchor) []book.Anchor {
	var renewed []book.Anchor
	for _, anchor := range anchors {
		renewed = append(renewed, a.renewed(ctx, anchor, a.Check(ctx, anchor)))
	}
	return distinct(renewed)
}

func (a *Anchors) renewed(ctx context.Context, anchor book.Anchor, finding Finding) book.Anchor {
	if finding.State != Fresh && finding.State != Changed {
		return anchor
	}
	anchor = finding.moved(anchor)
	anchor.Fingerprint = finding.fingerprint
	if anchor.Repository == "" {
		anchor.Repository = a.source.Repository(ctx)
	}
	return anchor
}

// distinct keeps the first anchor of each target.
func distinct(anchors []book.Anchor) []book.Anchor {
	seen := map[string]bool{}
	return slices.DeleteFunc(anchors, func(anchor book.Anchor) bool {
		repeated := seen[anchor.Target]
		seen[anchor.Target] = true
		return repeated
	})
}

// Replace is Resolve for a note that has anchors already. One that is given
// again, at its own target or where its code went, keeps its fingerprint, so
// that only verifying clears drift. One that cannot be compared here is adopted.
func (a *Anchors) Replace(ctx context.Context, old []book.Anchor, targets []string) ([]book.Anchor, error) {
	if a == nil || len(old) == 0 {
		return a.Resolve(ctx, targets)
	}
	ctx, done := a.Look(ctx)
	defer done()
	byTarget := map[string]book.Anchor{}
	for _, anchor := range old {
		if a.incomparable(ctx, a.subjectOf(anchor)) == "" {
			byTarget[anchor.Target] = anchor
		}
	}
	var anchors []book.Anchor
	for _, text := range targets {
		anchor, kept := byTarget[strings.TrimSpace(text)]
		if !kept {
			resolved, err := a.Resolve(ctx, []string{text})
			if err != nil {
				return nil, err
			}
			anchor = resolved[0]
		}
		if before, kept := byTarget[anchor.Target]; kept {
			anchor = before
		}
		anchors = append(anchors, anchor)
	}
	anchors = distinct(anchors)
	a.carryOver(ctx, old, anchors)
	return anchors, ctx.Err()
}

// carryOver gives the fingerprint of each dropped anchor whose code is not at
// its place to the new anchors that stand in for it.
func (a *Anchors) carryOver(ctx context.Context, old, anchors []book.Anchor) {
	given, had := targetSet(anchors), targetSet(old)
	for _, dropped := range old {
		if given[dropped.Target] {
			continue
		}
		finding := a.Check(ctx, dropped)
		if finding.State != Missing && finding.MovedTo == "" {
			continue
		}
		was, moved := a.subjectOf(dropped), finding.moved(dropped)
		for i, anchor := range anchors {
			namesake := finding.State == Missing && was.name != "" && a.subjectOf(anchor).name == was.name
			standsIn := namesake || anchor.Target == finding.MovedTo || slices.Contains(finding.Candidates, anchor.Target)
			if standsIn && !had[anchor.Target] && anchor.Scheme == moved.Scheme {
				anchors[i].Fingerprint = moved.Fingerprint
			}
		}
	}
}

func targetSet(anchors []book.Anchor) map[string]bool {
	set := make(map[string]bool, len(anchors))
	for _, anchor := range anchors {
		set[anchor.Target] = true
	}
	return set
}

// UnanchoredConstants returns the targets of the constants that a note names,
// in the files that it is anchored in, and that none of its anchors covers.
func (a *Anchors) UnanchoredConstants(ctx context.Context, n *book.Node) []string {
	if a == nil || len(n.Anchors) == 0 {
		return nil
	}
	l, end := a.begin(ctx)
	defer end()
	note := mentionsIn(noteText(n))
	covered := map[string]bool{}
	files := map[string]bool{}
	for _, anchor := range n.Anchors {
		if finding := l.check(ctx, anchor); finding.State == Fresh || finding.State == Changed {
			at := l.placeOf(l.subjectOf(anchor), finding)
			covered[at.target()], files[at.file] = true, true
		}
	}
	var found []string
	for file := range files {
		found = append(found, l.namedConstants(ctx, note, file, covered)...)
	}
	slices.Sort(found)
	return firstOf(found, mostNames)
}

func (l *look) namedConstants(ctx context.Context, note mentions, file string, covered map[string]bool) (targets []string) {
	var named []string
	declared := l.namesIn(file, l.printsAt(ctx, WorkingTree, file))
	for word := range note.names {
		if note.exactly(word) {
			named = append(named, declared[word]...)
		}
	}
	isCovered := func(name string) bool {
		for ; name != ""; name = ownerName(name) {
			if covered[place{file, name}.target()] {
				return true
			}
		}
		return covered[file]
	}
	for _, name := range oneNameEach(slices.Clone(named), "") {
		coveredAlias := func(other string) bool {
			return (other == name || strings.HasSuffix(other, "."+name)) && isCovered(other)
		}
		if !slices.ContainsFunc(named, coveredAlias) && l.dissectAt(ctx, WorkingTree, file).Excerpts[name].Constant {
			targets = append(targets, place{file, name}.target())
		}
	}
	return targets
}
