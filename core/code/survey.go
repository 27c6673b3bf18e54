package code

import (
	"context"
	"fmt"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// SurveyRequest says which anchors to report.
type SurveyRequest struct {
	// Paths, unless empty, keeps the anchors that were or are in these files,
	// folders or declarations. They are relative to the code root.
	Paths []string
	// Since, unless "", keeps the anchors whose code differs between the working
	// tree and its merge base with this branch, tag or commit, and those that
	// have drifted from a text which only later commits had.
	Since string
	// OnlySuspect keeps the changes that take away something that their note mentions.
	OnlySuspect bool
	// Unknown also reports the anchors that cannot be compared and, with
	// OnlySuspect, the changes that cannot be judged for want of the old text.
	Unknown bool
}

// Drift is an anchor that has moved or drifted.
type Drift struct {
	Book   *book.Book
	Node   *book.Node
	Anchor book.Anchor
	Explanation
}

// Survey is the state of the anchors of some books.
type Survey struct {
	// Drifts has the suspect anchors first, then those that drifted otherwise,
	// then the rest; each kind in book order.
	Drifts []Drift
	// Counts has, for each book's slug, its anchors within Paths by their state.
	// With Since, those whose code is the same as then are not counted.
	Counts map[string]map[State]int

	since string
	// unjudged counts, for each slug, the changes of which OnlySuspect cannot tell.
	unjudged map[string]int
}

// Survey checks the anchors of the live notes of books, and explains those that drifted.
func (a *Anchors) Survey(ctx context.Context, books []*book.Book, request SurveyRequest) (Survey, error) {
	if a == nil {
		return Survey{}, fault.Forbidden.Errorf("drift needs access to the code, which this server lacks: start it with --code-root DIR")
	}
	l, end := a.begin(ctx)
	defer end()
	base, err := l.mergeBase(ctx, request.Since)
	if err != nil {
		return Survey{}, err
	}
	survey := Survey{Counts: map[string]map[State]int{}, since: request.Since, unjudged: map[string]int{}}
	for _, b := range books {
		counts := map[State]int{}
		survey.Counts[b.Slug()] = counts
		for n, anchor := range LiveAnchors(b) {
			finding := l.check(ctx, anchor)
			if !request.covers(anchor, finding) || request.Since != "" && !l.changedSince(ctx, base, l.subjectOf(anchor), finding) {
				continue
			}
			counts[finding.State]++
			d := Drift{b, n, anchor, l.explain(ctx, n, anchor, base)}
			if request.reports(d) {
				survey.Drifts = append(survey.Drifts, d)
			}
			if request.OnlySuspect && d.unjudged && len(d.Suspect) == 0 {
				survey.unjudged[b.Slug()]++
			}
		}
	}
	slices.SortStableFunc(survey.Drifts, func(a, b Drift) int { return a.rank() - b.rank() })
	return survey, ctx.Err()
}

func (l *look) mergeBase(ctx context.Context, ref string) (string, error) {
	if ref == "" {
		return "", nil
	}
	if l.history() == nil {
		return "", fmt.Errorf("cannot compare with %s: %w", book.Quote(ref), l.historyErr)
	}
	return l.history().MergeBase(ctx, ref)
}

func (r SurveyRequest) covers(anchor book.Anchor, finding Finding) bool {
	return len(r.Paths) == 0 || slices.ContainsFunc(r.Paths, func(path string) bool { return within(anchor, finding, path) })
}

// AnchoredTo reports whether the code of one of a node's anchors was, or is now,
// in a file, folder or declaration.
func (a *Anchors) AnchoredTo(ctx context.Context, n *book.Node, path string) bool {
	return slices.ContainsFunc(n.Anchors, func(anchor book.Anchor) bool {
		return anchor.Lies(path) || within(anchor, a.Check(ctx, anchor), path)
	})
}

// within reports whether an anchor's code was, or is now, in a file, folder or declaration.
func within(anchor book.Anchor, finding Finding, path string) bool {
	return anchor.Lies(path) || finding.MovedTo != "" && book.Anchor{Target: finding.MovedTo}.Lies(path)
}

func (r SurveyRequest) reports(d Drift) bool {
	switch {
	case d.State == Unknown:
		return r.Unknown
	case r.OnlySuspect:
		return len(d.Suspect) > 0 || r.Unknown && d.unjudged
	}
	return d.State.Drifted() || d.MovedTo != ""
}

func (d Drift) rank() int {
	switch {
	case len(d.Suspect) > 0:
		return 0
	case d.State.Drifted():
		return 1
	case d.State == Unknown:
		return 2
	}
	return 3
}

// byNote groups the drifts of each note, in the order of their first.
func (s Survey) byNote() [][]Drift {
	var groups [][]Drift
	places := map[*book.Node]int{}
	for _, d := range s.Drifts {
		if _, seen := places[d.Node]; !seen {
			places[d.Node] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[d.Node]] = append(groups[places[d.Node]], d)
	}
	return groups
}

// DriftedNotes returns the drifts of each note that needs a second look, and
// counts the notes whose code has only moved.
func (s Survey) DriftedNotes() (notes [][]Drift, onlyMoved int) {
	all := s.byNote()
	notes = slices.DeleteFunc(slices.Clone(all), func(drifts []Drift) bool { return !drifts[0].State.Drifted() })
	return notes, len(all) - len(notes)
}

// StoreMoves points the anchors of the edited book at where a survey found their
// code. They keep their fingerprints, so a change still shows. It returns how many it moved.
func (s Survey) StoreMoves(editor *book.Editor) (moved int, err error) {
	for _, drifts := range s.byNote() {
		n := editor.Book().Node(drifts[0].Node.ID)
		if n == nil || drifts[0].Book.Slug() != editor.Book().Slug() {
			continue
		}
		anchors := slices.Clone(n.Anchors)
		for _, d := range drifts {
			// Another writer may have changed the anchor since the survey.
			if at := slices.Index(anchors, d.Anchor); at >= 0 && d.MovedTo != "" {
				anchors[at] = d.moved(d.Anchor)
				moved++
			}
		}
		if _, err := editor.Update(n.ID, book.Patch{Anchors: new(distinct(anchors))}); err != nil {
			return 0, err
		}
	}
	return moved, nil
}
