// Package delivery answers "what should the model see now?" for a list of books,
// a moment and a budget. It alone gives meaning to the properties inject and
// applies_to. It needs no store.
package delivery

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
)

// DefaultBudget keeps a text under the 10,000 bytes at which clients cut a hook's output.
const DefaultBudget = 9500

// Moment is a point in a conversation at which notes may be due.
type Moment int

// The moments.
const (
	// Start gives the always-on rules and the contents. It also follows a compaction.
	Start Moment = iota
	// Prompt gives the few notes that bear on Request.Prompt, and those of Request.Files.
	Prompt
	// Read gives the rules that apply to Request.Files, and the notes anchored in them.
	Read
	// Edited is Read, and asks to mend or verify the notes whose code in those files has changed.
	Edited
)

// Layout is the form of the text at the Start.
type Layout int

// The layouts.
const (
	// Lean has the rules, then at most 1,500 bytes of contents. It reads no code but the rules' own.
	Lean Layout = iota
	// Full has the contents as far as the budget goes, the rules, and a count of what needs attention.
	Full
	// RulesOnly is Full without the contents.
	RulesOnly
	// Continued has just the warnings and rules that were not Seen, for a conversation that had its start.
	Continued
)

// File is a file that was read or edited. Its paths use slashes.
type File struct {
	// Path starts from the code root, as anchors do.
	Path string
	// InProject starts from the project's folder, where that is another. applies_to matches either.
	InProject string
}

// Request describes a moment.
type Request struct {
	// Books are the layers, in order. Archived ones give nothing.
	Books []*book.Book
	// NoDefault says that the first book is not the default one, so that its notes name it too.
	NoDefault bool
	// Warnings are lines about layers that are missing. Only the Start prints them.
	Warnings []string

	Moment Moment
	Prompt string
	Files  []File
	// Declarations are anchor targets, path#Name, whose notes are due with those of their members.
	Declarations []string

	// Budget bounds the text, by default to DefaultBudget. It counts bytes, or else Characters.
	Budget     int
	Characters bool
	Layout     Layout
	// Opening replaces the Start's first lines, which name the books. It has no final newline.
	Opening string

	// Anchors, unless nil, lets the text say which notes' code has changed.
	Anchors *code.Anchors
	// Rank finds the notes that bear on the prompt. The default goes by words, with an index built for this call.
	Rank Ranker
	// Notice is a line that says why Rank lacks meaning. With Seen, the text has it once.
	Notice string
	// Seen, unless nil, reports whether an earlier Result of this conversation had a key.
	// A key of the form NAME=VALUE takes the place of earlier ones of that NAME.
	Seen func(key string) bool
	// Skip, unless nil, leaves out a node, such as one from a file that the client loads itself.
	Skip func(*book.Book, *book.Node) bool
	// Offers, unless nil, reports whether the model has a tool. The text names no other.
	Offers func(tool string) bool

	drift driftCheck
}

// Result is what is due.
type Result struct {
	// Notes are those that Text gives or names.
	Notes []Note
	// Text is for the model. It is "" when nothing is due.
	Text string
	// Keys stand for what was given, for Request.Seen. A note's key changes with its text.
	Keys []string
	// Warnings are the request's, and its notice.
	Warnings []string
}

// Deliver returns what is due at a moment. Only a Prompt uses a search index.
func Deliver(ctx context.Context, r Request) Result {
	if len(r.Books) == 0 && r.Moment != Start {
		return Result{Warnings: r.Warnings}
	}
	r.Budget = cmp.Or(r.Budget, DefaultBudget)
	ctx, done := r.Anchors.Look(ctx)
	defer done()
	r.drift = driftCheck{inFiles: map[book.Anchor]code.Anchored{}}
	var result Result
	if r.Moment == Start {
		result = r.start(ctx)
		for _, warning := range r.Warnings {
			result.Keys = append(result.Keys, warningKey(warning))
		}
	} else {
		result = r.recall(ctx)
	}
	for _, note := range result.Notes {
		result.Keys = append(result.Keys, note.keys()...)
	}
	result.Warnings = r.Warnings
	if r.Notice != "" {
		result.Warnings = append(slices.Clip(r.Warnings), r.Notice)
	}
	return result
}

func (r *Request) size(text string) int {
	if r.Characters {
		return utf8.RuneCountInString(text)
	}
	return len(text)
}

// cut is the last resort, for a budget too small for the opening.
func (r *Request) cut(text string) string {
	const mark = "…"
	if r.size(text) <= r.Budget {
		return text
	}
	room := r.Budget - r.size(mark)
	if room < 0 {
		return ""
	}
	for at, char := range text {
		room -= r.size(string(char))
		if room < 0 {
			return text[:at] + mark
		}
	}
	return text
}

func (r *Request) offers(tool string) bool { return r.Offers == nil || r.Offers(tool) }

func (r *Request) seen(key string) bool { return r.Seen != nil && r.Seen(key) }

// has reports whether the model was given a note's text, and no other text of it since, as on another branch.
func (r *Request) has(n Note) bool {
	replaced := r.seen(n.givenKey()) && !r.seen(n.latestKey())
	return r.seen(n.wholeKey()) && !replaced
}

func (r *Request) skips(n Note) bool { return r.Skip != nil && r.Skip(n.Book, n.Node) }

// isDefault reports whether a call that names no book means b.
func (r *Request) isDefault(b *book.Book) bool { return !r.NoDefault && b == r.Books[0] }
