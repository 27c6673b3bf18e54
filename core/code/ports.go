package code

import (
	"context"
	"iter"
	"time"
)

// Inspector is a Source that can search its files, so that anchors follow code
// that moved. Without it such an anchor is Missing.
type Inspector interface {
	// Exists reports whether there is a file, without reading it.
	Exists(path string) bool
	// SameLanguage reports whether code can move between two files with little or no
	// change, though their schemes may differ, as from JavaScript to TypeScript.
	SameLanguage(a, b string) bool
	// Inventory lists at most so many of the files that are not ignored, from a
	// folder outwards. The folder need not exist.
	Inventory(ctx context.Context, folder string, most int) (paths []string, complete bool)
	// Sketches reads files without parsing them. It gives nil for one that it cannot read.
	Sketches(ctx context.Context, paths []string) []*Sketch
	// Dissect takes a file apart. The result is shared: never change it.
	Dissect(ctx context.Context, path string) (*Dissection, error)
}

// Sketch is what is known of a file that was read but not parsed.
type Sketch struct {
	// Content equals the History's ContentAt for a file with the same bytes.
	Content string
	// Mentions reports whether the file may hold every word of a text.
	Mentions func(text string) bool
}

// Dissection is the text of a file and of its declarations.
type Dissection struct {
	// Excerpts are keyed by qualified name, and the whole file by "". A file
	// that is binary or too large has none.
	Excerpts map[string]Excerpt
	// Renamed returns the fingerprints that the declaration name could have had
	// if it had been called former.
	Renamed func(name, former string) []string
}

// Excerpt is a declaration with its overloads, or a whole file.
type Excerpt struct {
	Source string
	// Code is Source without its comments.
	Code      string
	FirstLine int
	// Tokens counts its names, keywords, literals and signs.
	Tokens int
	// Constant says that it gives a name to a value.
	Constant bool
}

// Historian is a Source that can read earlier versions of its files. Without it
// a changed anchor has no diff.
type Historian interface {
	// OpenHistory fails if the code root has no history that can be read.
	OpenHistory() (History, error)
}

// WorkingTree stands for the files as they are now, in place of a commit's id.
const WorkingTree = ""

// History is the commits of a repository. It is for one goroutine at a time.
type History interface {
	// Head returns the id of the commit that is checked out.
	Head() string
	// MergeBase returns the latest commit that Head and a branch, tag or commit both descend from.
	MergeBase(ctx context.Context, ref string) (string, error)
	// Changes yields, newest first, the commits up to from that added, changed
	// or removed a file. It looks at no more than most commits.
	Changes(ctx context.Context, from, path string, most int) iter.Seq[Commit]
	// Replaced lists the files of one commit that differ, or are gone, in another
	// or in the WorkingTree. They are in the language of the file like, or have its extension.
	Replaced(ctx context.Context, before, after, like string) []string
	// ContentAt identifies the bytes of a file in a commit. It is "" if there is no such file.
	ContentAt(commit, path string) string
	// FingerprintsAt and DissectAt fail with fault.NotFound if the commit has no such file.
	FingerprintsAt(ctx context.Context, commit, path string) (*Fingerprints, error)
	DissectAt(ctx context.Context, commit, path string) (*Dissection, error)
	Close()
}

// Commit is one step of a History. With the id WorkingTree it is the edits that
// are not committed yet.
type Commit struct {
	ID              string
	Parents         []string
	Author, Subject string
	Time            time.Time
}
