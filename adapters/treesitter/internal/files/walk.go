package files

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const generatedFolder = "skipped: a folder of this name usually holds generated code; name it to include it"

// walk searches folders for the paths that match a list of segments.
type walk struct {
	ctx  context.Context
	disk Disk
	dir  string
	// budget is how many more entries of folders may be looked at.
	budget   int
	isSource func(name string) bool
	segments []segment
	// above holds the folders being searched, and linked those entered by a symlink.
	above, linked []fs.FileInfo

	found      []Found
	passedOver int
}

// start searches below base. Without segments it takes base itself, or if that is
// a folder every source file below it.
func (w *walk) start(base string, segments []segment) {
	info, err := w.disk.Stat(base)
	switch {
	case IsAbsent(err):
	case err != nil:
		w.unreadable(base, err)
	case info.IsDir():
		if w.segments, w.linked = segments, nil; segments == nil {
			w.segments = []segment{{globstar: true}, {source: w.isSource}}
		}
		w.folder(base, info, w.reach(nil, 0), rulesAbove(w.disk, w.dir, base))
	case segments == nil:
		w.file(base, info)
	}
}

// reach adds a segment to those that the next name may match. A globstar may
// match no name at all, so the segment after it is added too.
func (w *walk) reach(states []int, segment int) []int {
	for ; !slices.Contains(states, segment); segment++ {
		if states = append(states, segment); !w.segments[segment].globstar {
			break
		}
	}
	return states
}

// step is what a name means to the search.
type step struct {
	// asFile says that a file of this name matches, and asFolder lists the segments
	// for the entries of a folder of this name.
	asFile   bool
	asFolder []int
	// spelled says that the pattern has the name itself, and no wildcard for it.
	spelled bool
}

func (w *walk) step(states []int, name string) (s step) {
	for _, i := range states {
		segment := &w.segments[i]
		switch {
		case !segment.matches(name):
			continue
		case segment.globstar:
			s.asFolder = w.reach(s.asFolder, i)
		case i == len(w.segments)-1:
			s.asFile = true
		default:
			s.asFolder = w.reach(s.asFolder, i+1)
			s.spelled = s.spelled || name == segment.literal
		}
	}
	return s
}

func (w *walk) folder(dir string, info fs.FileInfo, states []int, rules ignoreRules) {
	entries, err := w.disk.list(dir)
	if err != nil {
		w.unreadable(dir, err)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	if len(w.above) > 0 && hasEntry(entries, ".git") {
		rules = slices.Concat(excludedIn(w.disk, dir), rules)
	}
	if hasEntry(entries, ".gitignore") {
		rules = rules.withFileIn(w.disk, dir)
	}
	w.above = append(w.above, info)
	for _, entry := range entries {
		if w.budget--; w.budget < 0 || w.ctx.Err() != nil {
			break
		}
		w.entry(dir, entry, w.step(states, entry.Name()), rules)
	}
	w.above = w.above[:len(w.above)-1]
}

func (w *walk) entry(dir string, entry fs.DirEntry, s step, rules ignoreRules) {
	link := entry.Type()&fs.ModeSymlink != 0
	if !s.asFile && (s.asFolder == nil || !link && !entry.IsDir()) {
		return
	}
	path := filepath.Join(dir, entry.Name())
	info, err := entry.Info()
	if link {
		info, err = w.disk.Stat(path)
	}
	folder := err == nil && info.IsDir()
	switch {
	case IsAbsent(err) && (!link || !s.asFile), err == nil && !folder && !s.asFile, folder && s.asFolder == nil:
		// It is gone, or of a kind that the pattern does not ask for here.
	case !s.spelled && (rules.ignore(path, folder) || entry.Name() == "node_modules"):
		w.passedOver++
	case err != nil:
		w.unreadable(path, err)
	case !folder:
		w.file(path, info)
	case !s.spelled && (entry.Name() == "dist" || entry.Name() == "build"):
		w.passedOver++
		w.skip(path, generatedFolder)
	case link && holds(w.above, info):
		w.skip(path, "skipped: a symlink loop")
	case link && holds(w.linked, info):
		w.skip(path, "skipped: a symlink to a folder that is listed already")
	default:
		if link {
			w.linked = append(w.linked, info)
		}
		if s.spelled && rules.ignore(path, true) {
			rules = nil
		}
		w.folder(path, info, s.asFolder, rules)
	}
}

func hasEntry(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}

func holds(folders []fs.FileInfo, folder fs.FileInfo) bool {
	return slices.ContainsFunc(folders, func(other fs.FileInfo) bool { return os.SameFile(other, folder) })
}

func (w *walk) file(path string, info fs.FileInfo) {
	if !info.Mode().IsRegular() {
		w.unreadable(path, errNotRegular)
		return
	}
	w.found = append(w.found, Found{Path: path, Info: info})
}

func (w *walk) unreadable(path string, err error) { w.skip(path, "skipped: unreadable: "+Reason(err)) }

func (w *walk) skip(path, problem string) {
	w.found = append(w.found, Found{Path: path, Problem: problem})
}
