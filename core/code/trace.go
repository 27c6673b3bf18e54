package code

import (
	"context"
	"maps"
	"slices"
)

// trail is the way from today's code back to the text that an anchor was made of.
type trail struct {
	// commit has that text at place.
	commit string
	place
	// changes are the commits that altered it since, newest first.
	changes []Commit
	// via are the places that the code has left since.
	via []place
}

// mostMoves bounds how many moves are traced back.
const mostMoves = 5

// trace searches the history for the text with an anchor's fingerprint, from
// where the code is now. It returns nil if git does not have it.
func (l *look) trace(ctx context.Context, s subject, now place) *trail {
	t := tracer{look: l, sought: s, mostCommits: allCommits}
	found := t.traceFrom(ctx, WorkingTree, now, mostMoves)
	if found == nil && now != s.place {
		return t.traceFrom(ctx, WorkingTree, s.place, mostMoves)
	}
	return found
}

// predates reports whether a commit, or one before it, has the anchored text at the end of a trail.
func (l *look) predates(ctx context.Context, s subject, found *trail, commit string) bool {
	if s.is(l.printsAt(ctx, commit, found.file), found.name, s.Fingerprint) {
		return true
	}
	t := tracer{look: l, sought: s, mostCommits: allCommits}
	return t.traceFrom(ctx, commit, found.place, mostMoves) != nil
}

// tracer walks back through the history for one text.
type tracer struct {
	*look
	sought      subject
	mostCommits int
	// doubtsNames ends a trail at a namesake that may be one by chance.
	doubtsNames bool
}

func (t tracer) traceFrom(ctx context.Context, from string, at place, moves int) *trail {
	s := t.sought
	var changes []Commit
	for commit := range t.changes(ctx, from, at.file, t.mostCommits) {
		after := s.in(t.printsAt(ctx, commit.ID, at.file), at.name)
		var before []string
		for _, parent := range commit.Parents {
			before = append(before, s.in(t.printsAt(ctx, parent, at.file), at.name))
		}
		arrived := after != "" && len(before) > 0 && slices.Max(before) == ""
		if arrived && moves > 0 {
			if found := t.traceArrival(ctx, commit, at, moves-1); found != nil {
				found.changes = slices.Concat(changes, found.changes)
				return found
			}
		}
		if !slices.Contains(before, after) {
			changes = append(changes, commit)
		}
		for _, parent := range commit.Parents {
			// The change that a merge took over is further back, in its other parent.
			if s.is(t.printsAt(ctx, parent, at.file), at.name, s.Fingerprint) && !slices.Contains(before, after) {
				return &trail{commit: parent, place: at, changes: changes}
			}
		}
	}
	return nil
}

// traceArrival goes on from the commit in which code appeared at a place, in the file that lost it.
func (t tracer) traceArrival(ctx context.Context, commit Commit, at place, moves int) *trail {
	s, parent := t.sought, commit.Parents[0]
	for _, from := range t.departures(ctx, s, commit, at) {
		if t.doubtsNames && t.isChanceNamesake(ctx, version{parent, from}, version{commit.ID, at}) {
			continue
		}
		found := &trail{commit: parent, place: from}
		prints := t.printsAt(ctx, parent, from.file)
		if !s.is(prints, from.name, s.Fingerprint) {
			found = t.traceFrom(ctx, parent, from, moves)
		}
		if found == nil {
			continue
		}
		if s.in(prints, from.name) != s.in(t.printsAt(ctx, commit.ID, at.file), at.name) {
			found.changes = slices.Concat([]Commit{commit}, found.changes)
		}
		found.via = append(found.via, from)
		return found
	}
	return nil
}

// departures lists the places that a commit emptied, and from which the code at a place may have come.
func (l *look) departures(ctx context.Context, s subject, commit Commit, at place) []place {
	parent := commit.Parents[0]
	emptied := func(p place) bool {
		return s.in(l.printsAt(ctx, parent, p.file), p.name) != "" && s.in(l.printsAt(ctx, commit.ID, p.file), p.name) == ""
	}
	if at != s.place && emptied(s.place) {
		return []place{s.place}
	}
	files := l.history().Replaced(ctx, parent, commit.ID, at.file)
	var found []place
	for _, file := range firstOf(byNearness(at.file, files), mostGuessed) {
		prints := l.printsAt(ctx, parent, file)
		names := []string{""}
		if at.name != "" {
			names = slices.Sorted(maps.Keys(prints.Declarations))
		}
		for _, name := range names {
			p := place{file, name}
			switch {
			case s.is(prints, name, s.Fingerprint) && emptied(p):
				return []place{p}
			case emptied(p) && l.related(ctx, commit, p, at):
				found = append(found, p)
			}
		}
	}
	return firstOf(found, 3)
}

// related reports whether the code that a commit put at one place has the name or the body of what it removed from another.
func (l *look) related(ctx context.Context, commit Commit, from, to place) bool {
	if from.name == "" {
		return from.fileName() == to.fileName() || stem(from.file) == stem(to.file) && l.source.Scheme(from.file) != l.source.Scheme(to.file)
	}
	if from.name == to.name {
		return true
	}
	former := l.printsAt(ctx, commit.Parents[0], from.file).Of(from.name)
	return slices.Contains(l.dissectAt(ctx, commit.ID, to.file).renamed(to.name, from.name), former)
}
