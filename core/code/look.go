package code

import (
	"context"
	"iter"
	"sync"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// look is one look at the code. It remembers what it has read, so that many
// anchors cost one search of the repository.
type look struct {
	*Anchors
	mu sync.Mutex
	// inspector is nil if the source cannot be searched.
	inspector Inspector

	files    map[string]readFile
	sketches map[string]*Sketch
	findings map[book.Anchor]Finding
	names    map[string]nameIndex
	// identity is that of the repository, once it was asked for.
	identity *string
	// everything is the inventory of the whole code root, once listed is set.
	everything []string
	listed     bool
	// opened is the history, once it was asked for, or historyErr says why there is none.
	opened     History
	historyErr error
	// searchUntil ends the searches that are bounded in time, from the first of them on.
	searchUntil time.Time
	// guesses counts the declarations that were tried under a lost name.
	guesses int
}

type readFile struct {
	prints *Fingerprints
	err    error
}

type lookKey struct{ anchors *Anchors }

// Look returns a context in which each file is read, and each anchor followed,
// at most once. Use it for one request, since it sees no later edit, and then call done.
func (a *Anchors) Look(ctx context.Context) (_ context.Context, done func()) {
	if a == nil || ctx.Value(lookKey{a}) != nil {
		return ctx, func() {}
	}
	l := &look{
		Anchors: a, files: map[string]readFile{}, sketches: map[string]*Sketch{},
		findings: map[book.Anchor]Finding{}, names: map[string]nameIndex{},
	}
	l.inspector, _ = a.source.(Inspector)
	return context.WithValue(ctx, lookKey{a}, l), l.close
}

// begin takes the look of a context, or a new one, for the caller alone.
func (a *Anchors) begin(ctx context.Context) (l *look, end func()) {
	ctx, done := a.Look(ctx)
	l = ctx.Value(lookKey{a}).(*look)
	l.mu.Lock()
	return l, func() {
		l.mu.Unlock()
		done()
	}
}

func (l *look) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.opened != nil {
		l.opened.Close()
		l.opened = nil
	}
}

// history returns nil if there is none.
func (l *look) history() History {
	if l.opened != nil || l.historyErr != nil {
		return l.opened
	}
	if historian, ok := l.source.(Historian); ok {
		l.opened, l.historyErr = historian.OpenHistory()
	} else {
		l.historyErr = fault.Unavailable.Errorf("this source of code keeps no history")
	}
	return l.opened
}

func (l *look) read(ctx context.Context, file string) (*Fingerprints, error) {
	known, found := l.files[file]
	if !found {
		known.prints, known.err = l.source.Fingerprints(ctx, file)
		if ctx.Err() == nil {
			l.files[file] = known
		}
	}
	return known.prints, known.err
}

func (l *look) repository(ctx context.Context) string {
	if l.identity == nil {
		l.identity = new(l.source.Repository(ctx))
	}
	return *l.identity
}

func (l *look) namesIn(file string, prints *Fingerprints) nameIndex {
	if l.names[file] == nil {
		l.names[file] = indexNames(prints)
	}
	return l.names[file]
}

// printsAt returns a file's fingerprints in a commit or the WorkingTree. They are
// empty if it is not there.
func (l *look) printsAt(ctx context.Context, commit, file string) *Fingerprints {
	var prints *Fingerprints
	var err error
	if commit == WorkingTree {
		prints, err = l.read(ctx, file)
	} else {
		prints, err = l.history().FingerprintsAt(ctx, commit, file)
	}
	if err != nil {
		return &Fingerprints{}
	}
	return prints
}

// dissectAt is like printsAt.
func (l *look) dissectAt(ctx context.Context, commit, file string) *Dissection {
	var dissection *Dissection
	var err error
	switch {
	case commit != WorkingTree:
		dissection, err = l.history().DissectAt(ctx, commit, file)
	case l.inspector != nil:
		dissection, err = l.inspector.Dissect(ctx, file)
	}
	if err != nil || dissection == nil {
		return &Dissection{}
	}
	return dissection
}

// sketch reads those of the files that it has not read yet.
func (l *look) sketch(ctx context.Context, files []string) {
	if l.inspector == nil {
		return
	}
	var unread []string
	for _, file := range files {
		if _, known := l.sketches[file]; !known {
			unread = append(unread, file)
		}
	}
	sketches := l.inspector.Sketches(ctx, unread)
	if ctx.Err() != nil {
		return
	}
	for i, file := range unread {
		l.sketches[file] = sketches[i]
	}
}

// mentioning returns the files that may hold every word of a text.
func (l *look) mentioning(ctx context.Context, files []string, text string) []string {
	l.sketch(ctx, files)
	var found []string
	for _, file := range files {
		if sketch := l.sketches[file]; sketch != nil && sketch.Mentions(text) {
			found = append(found, file)
		}
	}
	return found
}

// inventory lists the files of the whole code root.
func (l *look) inventory(ctx context.Context, near string) []string {
	const mostFiles = 200_000
	if !l.listed {
		l.everything, _ = l.inspector.Inventory(ctx, near, mostFiles)
		l.listed = ctx.Err() == nil
	}
	return l.everything
}

// allCommits bounds a walk through the whole history.
const allCommits = 20_000

// changes is History.Changes, which may start from the WorkingTree.
func (l *look) changes(ctx context.Context, from, file string, mostCommits int) iter.Seq[Commit] {
	// Each version is parsed, so a search for one that was never committed must end.
	const mostVersions = 200
	return func(yield func(Commit) bool) {
		history := l.history()
		if history == nil {
			return
		}
		if from == WorkingTree {
			from = history.Head()
			if !yield(Commit{ID: WorkingTree, Parents: []string{from}}) {
				return
			}
		}
		versions := 0
		for commit := range history.Changes(ctx, from, file, mostCommits) {
			versions++
			if !yield(commit) || versions == mostVersions {
				return
			}
		}
	}
}
