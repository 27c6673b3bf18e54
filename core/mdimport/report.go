package mdimport

import (
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// Report tells what a Merge did.
type Report struct {
	Source         string
	Files, Skipped int

	Created, Updated, Archived, Revived, Unchanged int
	// Links counts the links between the source's notes, Unresolved the
	// references to anything else on disk.
	Links, Unresolved int
	// Attachments counts the references to the source's other files, which are not stored.
	Attachments int
	// Kept are the nodes in which the book won over the source.
	Kept []Kept
	// MaxDepth is the book's new depth limit, or 0 if it did not grow.
	MaxDepth int
	// Top are the nodes of the source's top notes.
	Top []book.ID
	// AlwaysOn and Scoped count the nodes that gained inject and applies_to.
	AlwaysOn, Scoped int

	// notices name what was left out, a line each.
	notices []string
	// name is the source's own. Source differs if another source had it first.
	name string
}

// Kept is a node that was left alone.
type Kept struct {
	Node book.ID
	Why  Reason
}

// Reason says why a node was left alone.
type Reason string

// The reasons.
const (
	EditedInBook  Reason = "edited in the book"
	EditedInBoth  Reason = "edited in the book and in the source"
	LinksDiffer   Reason = "its links or pending revision differ from the file's"
	NoLineage     Reason = "the file is later, but only the whole export tells whether it builds on the node"
	GoneButEdited Reason = "gone from the source, but edited in the book"
	GoneButHolds  Reason = "gone from the source, but has nodes under it that stay"
)

// keep gives a node one line, with the first reason found.
func (r *Report) keep(id book.ID, why Reason) {
	if last := len(r.Kept) - 1; last < 0 || r.Kept[last].Node != id {
		r.Kept = append(r.Kept, Kept{id, why})
	}
}

func (r *Report) count(old, now *book.Node, changed, inSource bool) {
	switch {
	case old == nil:
		r.Created++
	case archives(old, now):
		r.Archived++
	case old.Status == book.Archived && now.Status != book.Archived:
		r.Revived++
	case changed:
		r.Updated++
	case inSource:
		r.Unchanged++
	}
}

func noticesOf(source *Source) (lines []string) {
	for _, unread := range source.Unread {
		lines = append(lines, book.OneLine(unread.Err.Error()))
	}
	for _, name := range source.Dangling {
		lines = append(lines, book.OneLine(name)+" is a symbolic link to a file that does not exist")
	}
	for _, twin := range twinsIn(source.Notes) {
		lines = append(lines, book.OneLine(twin))
	}
	return lines
}

func twinsIn(notes []*Note) (lines []string) {
	for _, note := range notes {
		for _, name := range note.OtherPaths {
			lines = append(lines, name+" is the same file as "+note.Path)
		}
		lines = append(lines, twinsIn(note.Children)...)
	}
	return lines
}

func (r *Report) countRule(old, now *book.Node) {
	gained := func(key string) bool {
		return now.Properties[key] != "" && now.Properties[key] != "false" && (old == nil || old.Properties[key] == "")
	}
	switch {
	case gained(book.PropertyInject):
		r.AlwaysOn++
	case gained("applies_to"):
		r.Scoped++
	}
}

// Text describes the import that made these changes, or that would make them in
// a dry run. It names at most listed archived and kept nodes each, as they stand in the
// merged book, and has no final newline.
func (r *Report) Text(merged *book.Book, changes []book.Change, dryRun bool, listed int) string {
	var text strings.Builder
	verb, would := "Imported", ""
	if dryRun {
		verb, would = "Dry run: would import", "would be "
	}
	fmt.Fprintf(&text, "%s %s: %d created, %d updated, %d archived, %d revived, %d unchanged (%d history entries %srecorded)\n",
		verb, book.Quote(r.Source), r.Created, r.Updated, r.Archived, r.Revived, r.Unchanged, len(changes), would)
	fmt.Fprintf(&text, "Files: %d read", r.Files)
	if r.Skipped > 0 {
		fmt.Fprintf(&text, ", %d skipped (hidden or not Markdown)", r.Skipped)
	}
	text.WriteString(".\n")
	if r.Links+r.Unresolved > 0 {
		fmt.Fprintf(&text, "Links: %d between notes, %d unresolved (their text is kept).\n", r.Links, r.Unresolved)
	}
	if r.Attachments > 0 {
		fmt.Fprintf(&text, "Attachments: %s to files that are not stored.\n", report.Count(r.Attachments, "link"))
	}
	if len(r.notices) > 0 {
		text.WriteString("Skipped:\n")
		writeList(&text, r.notices, listed)
	}
	if r.AlwaysOn+r.Scoped > 0 {
		fmt.Fprintf(&text, "New rules: %d for every session (inject), %d for matching files (applies_to).\n", r.AlwaysOn, r.Scoped)
	}
	if r.name != "" && r.name != r.Source && r.Updated+r.Unchanged == 0 {
		fmt.Fprintf(&text, "The book has another source called %[1]s, which stays as it is. If this is the same one, undo and import it with the source name %[1]s.\n", book.Quote(r.name))
	}
	if r.MaxDepth > 0 {
		fmt.Fprintf(&text, "max_depth raised to %d.\n", r.MaxDepth)
	}
	writeArchived(&text, merged, changes, listed)
	r.writeKept(&text, merged, listed)
	if dryRun {
		text.WriteString("Nothing changed.")
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func writeArchived(text *strings.Builder, merged *book.Book, changes []book.Change, listed int) {
	var lines []string
	fromNotes := false
	for _, c := range changes {
		if archives(c.Before, c.After) {
			lines, fromNotes = append(lines, label(merged, c.Node)), fromNotes || baselineOf(c.After).gone != ""
		}
	}
	if len(lines) == 0 {
		return
	}
	text.WriteString("Archived:\n")
	writeList(text, lines, listed)
	if fromNotes {
		text.WriteString("The archived nodes came from an earlier import of this name. If this is another source, import it under another source name or parent instead.\n")
	}
}

func archives(old, now *book.Node) bool {
	return old != nil && now != nil && old.Status != book.Archived && now.Status == book.Archived
}

func (r *Report) writeKept(text *strings.Builder, merged *book.Book, listed int) {
	if len(r.Kept) == 0 {
		return
	}
	fmt.Fprintf(text, "Left alone: %d (force lets the source win).\n", len(r.Kept))
	lines := make([]string, len(r.Kept))
	for i, kept := range r.Kept {
		lines[i] = label(merged, kept.Node) + ": " + string(kept.Why)
		if kept.Why == NoLineage {
			lines[i] += " (import its folder, with .outline-export.jsonl)"
		}
	}
	writeList(text, lines, listed)
}

func label(b *book.Book, id book.ID) string {
	return fmt.Sprintf("%s. %s (id: %s)", b.Number(id), book.Quote(b.Node(id).Title), id.Short())
}

func writeList(text *strings.Builder, lines []string, listed int) {
	for _, line := range lines[:min(listed, len(lines))] {
		text.WriteString("  " + line + "\n")
	}
	if len(lines) > listed {
		fmt.Fprintf(text, "  and %d more\n", len(lines)-listed)
	}
}
