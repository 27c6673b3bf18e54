package code

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// mostNamesakeFiles bounds the other files that a cheap search parses to see
// whether they still have a declaration that is also in the file at hand.
const mostNamesakeFiles = 4

// Anchored is an anchor of a note, and what became of its code.
type Anchored struct {
	Node   *book.Node
	Anchor book.Anchor
	Finding
}

// Target returns where the code is now, or else where it was.
func (a Anchored) Target() string { return cmp.Or(a.MovedTo, a.Anchor.Target) }

// InFile returns the anchors of a book's live notes whose code is in one of the
// files or declarations ("path#Name"), or is missing from there. That includes
// code which has moved there, and leaves out code which has moved away. Paths are
// relative to the code root. That of a folder stands for the files that are gone from it.
//
// Its cost does not grow with the repository. So code that has moved far away to none
// of the files, in a change that is not committed yet, is Missing from its old file.
func (a *Anchors) InFile(ctx context.Context, b *book.Book, targets ...string) (found []Anchored) {
	if a == nil {
		return storedAt(b, targets)
	}
	l, end := a.begin(ctx)
	defer end()
	anchors := l.indexOf(b)
	files := make([]string, len(targets))
	for i, target := range targets {
		files[i], _ = l.split(target)
	}
	check := func(s subject) Finding {
		finding, _ := l.checkNearby(ctx, s, files...)
		return finding
	}
	for i, target := range targets {
		for _, file := range append(anchors.goneFrom(files[i]), files[i]) {
			for _, anchored := range anchors.inFile(ctx, file, mostNamesakeFiles, check) {
				if within(anchored.Anchor, anchored.Finding, target) {
					found = append(found, anchored)
				}
			}
		}
	}
	return found
}

// storedAt is InFile without access to the code.
func storedAt(b *book.Book, targets []string) (found []Anchored) {
	for n, anchor := range LiveAnchors(b) {
		at := func(target string) bool {
			return path.Clean(target) != "." && anchor.Lies(target) && !strings.HasPrefix(anchor.Target, target+"/")
		}
		if slices.ContainsFunc(targets, at) {
			found = append(found, Anchored{n, anchor, noAccess()})
		}
	}
	return found
}

// index is the live anchors of a book, in book order.
type index struct {
	*look
	entries []indexEntry
	// byFile and byName, which is keyed by last name, hold places in entries.
	byFile, byName map[string][]int
	// gone and present part the keys of byFile, once they are needed.
	gone, present []string
}

type indexEntry struct {
	node *book.Node
	subject
}

func (l *look) indexOf(b *book.Book) *index {
	x := &index{look: l, byFile: map[string][]int{}, byName: map[string][]int{}}
	for n, anchor := range LiveAnchors(b) {
		s := l.subjectOf(anchor)
		if !insideRoot(s.file) {
			continue
		}
		x.byFile[s.file] = append(x.byFile[s.file], len(x.entries))
		if s.name != "" {
			x.byName[lastName(s.name)] = append(x.byName[lastName(s.name)], len(x.entries))
		}
		x.entries = append(x.entries, indexEntry{n, s})
	}
	return x
}

// goneFrom returns the first anchored files that were in a folder, and are no more.
func (x *index) goneFrom(folder string) (gone []string) {
	if x.inspector == nil {
		return nil
	}
	prefix := folder + "/"
	for file := range x.byFile {
		if strings.HasPrefix(file, prefix) && !x.inspector.Exists(file) {
			gone = append(gone, file)
		}
	}
	slices.Sort(gone)
	return firstOf(gone, nearbyFiles)
}

func (x *index) inFile(ctx context.Context, file string, mostFiles int, check func(subject) Finding) []Anchored {
	possible := slices.Concat(x.byFile[file], x.possibleArrivals(ctx, file, mostFiles))
	slices.Sort(possible)
	var found []Anchored
	for _, i := range slices.Compact(possible) {
		e := x.entries[i]
		if x.foreign(ctx, e.Anchor) {
			continue
		}
		if finding := check(e.subject); x.placeOf(e.subject, finding).file == file {
			found = append(found, Anchored{e.node, e.Anchor, finding})
		}
	}
	return found
}

// possibleArrivals returns the entries of other files whose code may be in a file
// now. It parses no other file. Of those that still mention the name it takes mostFiles.
func (x *index) possibleArrivals(ctx context.Context, file string, mostFiles int) (possible []int) {
	if x.inspector == nil || len(x.entries) == 0 || !insideRoot(file) || !x.inspector.Exists(file) {
		return nil
	}
	copies, namesakes := x.namesakesIn(ctx, file)
	var doubted []string
	for _, i := range slices.Concat(copies, namesakes) {
		e := x.entries[i]
		switch {
		case slices.Contains(doubted, e.file), len(x.mentioning(ctx, []string{e.file}, lastName(e.name))) == 0:
		case len(doubted) < mostFiles:
			doubted = append(doubted, e.file)
		default:
			continue
		}
		possible = append(possible, i)
	}
	slices.Sort(possible)
	return slices.Concat(possible, x.renamedIn(ctx, file, possible))
}

// renamedIn returns the lost entries, apart from the sorted ones that are known,
// whose code a file has under another name.
func (x *index) renamedIn(ctx context.Context, file string, known []int) (renamed []int) {
	const mostGuesses = 10_000 // each is one declaration under one lost name
	guesses := 0
	for _, i := range x.lost(ctx, file) {
		s := x.entries[i].subject
		if _, isKnown := slices.BinarySearch(known, i); isKnown || !x.mayHold(s, file) {
			continue
		}
		if s.name != "" {
			if guesses >= mostGuesses {
				continue
			}
			guesses += len(x.dissectAt(ctx, WorkingTree, file).Excerpts)
		}
		if x.holdsRenamed(ctx, file, s) {
			renamed = append(renamed, i)
		}
	}
	return renamed
}

// namesakesIn returns the entries of other files whose text a file has, and
// those of which it has only the name. Each list starts with the nearest.
func (x *index) namesakesIn(ctx context.Context, file string) (copies, namesakes []int) {
	byOrigin := map[string][]int{}
	for name, entries := range x.byName {
		if len(x.mentioning(ctx, []string{file}, name)) == 0 {
			continue
		}
		for _, i := range entries {
			if e := x.entries[i]; e.file != file && x.mayHold(e.subject, file) {
				byOrigin[e.file] = append(byOrigin[e.file], i)
			}
		}
	}
	for _, origin := range byNearness(file, slices.Collect(maps.Keys(byOrigin))) {
		prints := x.printsAt(ctx, WorkingTree, file)
		for _, i := range byOrigin[origin] {
			e := x.entries[i]
			hasText := func(name string) bool { return prints.Unchanged(name, e.Fingerprint) }
			if slices.ContainsFunc(x.namesIn(file, prints)[lastName(e.name)], hasText) {
				copies = append(copies, i)
			} else if prints.Of(e.name) != "" {
				namesakes = append(namesakes, i)
			}
		}
	}
	return copies, namesakes
}

// holdsRenamed reports whether a file is, or declares, an anchor's code under another name.
func (l *look) holdsRenamed(ctx context.Context, file string, s subject) bool {
	if s.name == "" {
		return l.hasFileName(s, file) || s.is(l.printsAt(ctx, WorkingTree, file), "", s.Fingerprint)
	}
	dissection := l.dissectAt(ctx, WorkingTree, file)
	for name := range dissection.Excerpts {
		if name != "" && slices.Contains(dissection.renamed(name, s.name), s.Fingerprint) {
			return true
		}
	}
	return false
}

// lost returns the entries whose file is gone or, if it is near another, no longer has their name.
func (x *index) lost(ctx context.Context, near string) (lost []int) {
	if x.gone == nil && x.present == nil {
		for file := range x.byFile {
			if x.inspector.Exists(file) {
				x.present = append(x.present, file)
			} else {
				x.gone = append(x.gone, file)
			}
		}
	}
	for _, file := range byNearness(near, x.gone) {
		lost = append(lost, x.byFile[file]...)
	}
	scheme := x.source.Scheme(near)
	others := slices.DeleteFunc(slices.Clone(x.present), func(file string) bool {
		return file == near || scheme == "" || x.entries[x.byFile[file][0]].Scheme != scheme
	})
	others = firstOf(byNearness(near, others), nearbyFiles)
	x.sketch(ctx, others)
	for _, file := range others {
		for _, i := range x.byFile[file] {
			if sketch := x.sketches[file]; sketch != nil && !sketch.Mentions(lastName(x.entries[i].name)) {
				lost = append(lost, i)
			}
		}
	}
	return lost
}
