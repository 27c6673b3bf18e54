package code

import (
	"cmp"
	"context"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

// Explanation says how an anchor's code changed, and whether that matters to its note.
type Explanation struct {
	Finding
	// Suspect has the names, numbers and strings that the note mentions and the change took away.
	Suspect []string
	// Changes are the commits that altered the code, newest first.
	Changes []Commit
	// NoOldText says that git does not have the text that was anchored, so that
	// Diff gives today's.
	NoOldText bool
	// File and Line are where the code is now. Line is 0 if it is gone.
	File string
	Line int

	lines []textdiff.Line
	// comparedWith is the candidate that the diff of Missing code leads to, or "".
	comparedWith string
	// unjudged says that there was no earlier text in which to look for Suspect words.
	unjudged bool
}

// Explain checks an anchor of a note, and finds out what changed if it has drifted.
func (a *Anchors) Explain(ctx context.Context, n *book.Node, anchor book.Anchor) Explanation {
	if a == nil {
		return Explanation{Finding: a.Check(ctx, anchor)}
	}
	l, end := a.begin(ctx)
	defer end()
	return l.explain(ctx, n, anchor, "")
}

// explain takes the Suspect words from the commit base, unless that is "" or the
// anchored text came after it. What was gone by then is not this branch's doing.
func (l *look) explain(ctx context.Context, n *book.Node, anchor book.Anchor, base string) Explanation {
	s := l.subjectOf(anchor)
	e := Explanation{Finding: l.check(ctx, anchor), File: s.file}
	if e.State == Unknown || e.State == Fresh && e.MovedTo == "" {
		return e
	}
	at := l.placeOf(s, e.Finding)
	now := l.dissectAt(ctx, WorkingTree, at.file).Excerpts[at.name]
	e.File, e.Line = at.file, now.FirstLine
	if e.State == Fresh {
		return e
	}
	// Without the old text, all that is known of it is its name.
	old := Excerpt{Code: lastName(s.name)}
	if found := l.trace(ctx, s, at); found != nil {
		old = l.dissectAt(ctx, found.commit, found.file).Excerpts[found.name]
		shown := now
		if len(e.likely) == 1 {
			candidate := e.likely[0]
			shown = l.dissectAt(ctx, WorkingTree, candidate.file).Excerpts[candidate.name]
			e.comparedWith = candidate.target()
		}
		e.Changes, e.lines = found.changes, diffLines(old, shown)
		if base != "" && l.predates(ctx, s, found, base) {
			places := slices.Concat([]place{at, s.place}, found.via)
			old.Code = cmp.Or(l.firstCodeAt(ctx, base, places...), old.Code)
		}
	} else {
		e.NoOldText, e.lines = true, plainLines(now)
		earlier := l.firstCodeAt(ctx, base, at, s.place)
		old.Code, e.unjudged = cmp.Or(earlier, old.Code), earlier == ""
	}
	// What a likely candidate still has is not gone.
	for _, p := range e.likely {
		now.Code += "\n" + l.dissectAt(ctx, WorkingTree, p.file).Excerpts[p.name].Code
	}
	e.Suspect = suspectWords(mentionsIn(noteText(n)), old.Code, now.Code)
	return e
}

// firstCodeAt returns the code at the first of the places that a commit has, or "".
func (l *look) firstCodeAt(ctx context.Context, commit string, places ...place) string {
	if commit == "" {
		return ""
	}
	for _, p := range places {
		if code := l.dissectAt(ctx, commit, p.file).Excerpts[p.name].Code; code != "" {
			return code
		}
	}
	return ""
}

// placeOf returns where an anchor's code is now, or else where it was.
func (a *Anchors) placeOf(s subject, f Finding) place {
	file, name := a.split(cmp.Or(f.MovedTo, s.Target))
	return place{file, name}
}

func noteText(n *book.Node) string { return n.Title + "\n" + n.Body }
