package mdimport

import (
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Report tells what a Merge did.
type Report struct {
	Source         string
	Files, Skipped int

	Created, Updated, Archived, Revived, Unchanged int
	// Links counts the links between the source's notes, Unresolved the
	// references to anything else on disk.
	Links, Unresolved int
	// Kept are the nodes in which the book won over the source.
	Kept []Kept
	// MaxDepth is the book's new depth limit, or 0 if it did not grow.
	MaxDepth int
	// Top are the nodes of the source's top notes.
	Top []book.ID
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
	GoneButEdited Reason = "gone from the source, but edited in the book"
	GoneButHolds  Reason = "gone from the source, but has nodes under it that stay"
)

func (r *Report) keep(id book.ID, why Reason) { r.Kept = append(r.Kept, Kept{id, why}) }

func (r *Report) count(old, now *book.Node, changed, inSource bool) {
	switch {
	case old == nil:
		r.Created++
	case old.Status != book.Archived && now.Status == book.Archived:
		r.Archived++
	case old.Status == book.Archived && now.Status != book.Archived:
		r.Revived++
	case changed:
		r.Updated++
	case inSource:
		r.Unchanged++
	}
}

// Text describes the import that made these changes, or that would make them in
// a dry run. It names at most listed of the kept nodes, as they stand in the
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
	if r.MaxDepth > 0 {
		fmt.Fprintf(&text, "max_depth raised to %d.\n", r.MaxDepth)
	}
	if r.Archived > 0 {
		text.WriteString("The archived nodes came from an earlier import of this name. If this is another source, import it under another source name or parent instead.\n")
	}
	r.writeKept(&text, merged, listed)
	if dryRun {
		text.WriteString("Nothing changed.")
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func (r *Report) writeKept(text *strings.Builder, merged *book.Book, listed int) {
	if len(r.Kept) == 0 {
		return
	}
	fmt.Fprintf(text, "Left alone: %d (force lets the source win).\n", len(r.Kept))
	for _, kept := range r.Kept[:min(listed, len(r.Kept))] {
		fmt.Fprintf(text, "  %s. %s (id: %s): %s\n", merged.Number(kept.Node), book.Quote(merged.Node(kept.Node).Title), kept.Node.Short(), kept.Why)
	}
	if len(r.Kept) > listed {
		fmt.Fprintf(text, "  and %d more\n", len(r.Kept)-listed)
	}
}
