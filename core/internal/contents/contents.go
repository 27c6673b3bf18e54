// Package contents writes a book's table of contents.
package contents

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Heading opens a table of contents.
func Heading(b *book.Book) string {
	return fmt.Sprintf("# %s (%d nodes)\n\n", book.OneLine(b.Title()), b.Len())
}

// Line is one row of a table of contents, with the properties that are "true", and inject=all.
// A draft is marked only if it awaits a person.
func Line(b *book.Book, v book.Visit) string {
	line := strings.Repeat("  ", v.Depth-1) + b.Number(v.ID) + ". " + book.OneLine(v.Title)
	if v.Status == book.Archived {
		line += " [archived]"
	}
	if b.IsProtectedDraft(v.Node) {
		line += " [draft, not in force]"
	}
	var flags []string
	for key := range v.Properties {
		if v.Flag(key) {
			flags = append(flags, book.OneLine(key))
		}
	}
	if v.Properties[book.PropertyInject] == book.InjectAll {
		flags = append(flags, "inject=all")
	}
	if len(flags) > 0 {
		slices.Sort(flags)
		line += " [" + strings.Join(flags, ", ") + "]"
	}
	return line + "\n"
}

// MoreLine counts the rows that a bound left out. It is empty for none.
func MoreLine(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("… %d more nodes not shown (raise max_depth / limit)\n", count)
}

// HiddenLine counts the retired rows that were left out. It is empty for none.
func HiddenLine(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("… %d archived nodes hidden (include_archived: true to show)\n", count)
}

// Fit returns the table of contents down to the deepest level that fits whole
// in room, as size measures it, or, if not even the top level does, its first rows.
// It leaves out drafts that await a person, since a rule's title is often all of it.
func Fit(b *book.Book, room int, size func(string) int) string {
	totals := b.Totals(book.Root)
	heading, hidden := Heading(b), HiddenLine(totals.Nodes-totals.Live)
	if totals.Live == 0 {
		heading = "No matching nodes.\n" // as the toc tool has it
	}
	more := func(shown int) string {
		if shown == totals.Live {
			return ""
		}
		return fmt.Sprintf("… %d more nodes not shown (see toc)\n", totals.Live-shown)
	}
	fitted := ""
	for depth := 1; depth <= totals.Height; depth++ {
		var rows strings.Builder
		used, shown := size(heading+hidden), 0
		for v := range withoutProtectedDrafts(b, b.Walk(book.Scope{MaxDepth: depth})) {
			line := Line(b, v)
			used += size(line)
			if used+size(more(shown+1)) > room {
				if depth == 1 && shown > 0 {
					return heading + rows.String() + more(shown) + hidden
				}
				return fitted
			}
			rows.WriteString(line)
			shown++
		}
		if used <= room {
			fitted = heading + rows.String() + more(shown) + hidden
		}
	}
	return fitted
}

// withoutProtectedDrafts also leaves out what is under them.
func withoutProtectedDrafts(b *book.Book, visits iter.Seq[book.Visit]) iter.Seq[book.Visit] {
	return func(yield func(book.Visit) bool) {
		draftDepth := 0
		for v := range visits {
			if draftDepth > 0 && v.Depth > draftDepth {
				continue
			}
			draftDepth = 0
			if b.IsProtectedDraft(v.Node) {
				draftDepth = v.Depth
			} else if !yield(v) {
				return
			}
		}
	}
}
