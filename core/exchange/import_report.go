package exchange

import (
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// listedItems is how many items of one kind a report names.
const listedItems = 10

// Report is what an import left out or adjusted.
type Report struct {
	title            string
	nodes            int
	newIDs           bool
	proposals, links remarks
	notes            []string
	unknown          []string
}

// remarks counts findings about nodes, and keeps the first few.
type remarks struct {
	count int
	lines []string
}

func (r *remarks) add(e *entry, detail string) {
	if r.count++; r.count <= listedItems {
		r.lines = append(r.lines, fmt.Sprintf("- %s%s (id: %s)", book.OneLine(e.title), detail, e.id))
	}
}

// block returns the remarks under a heading that follows their count.
func (r remarks) block(heading string) []string {
	if r.count == 0 {
		return nil
	}
	block := append([]string{fmt.Sprintf("%d %s", r.count, heading)}, r.lines...)
	if more := r.count - len(r.lines); more > 0 {
		block = append(block, fmt.Sprintf("… %d more", more))
	}
	return block
}

// Text describes the import that made these changes, or that would make them in
// a dry run. It has no final newline.
func (r Report) Text(changes []book.Change, dryRun bool) string {
	var created, updated, deleted int
	var settings, ids string
	for _, c := range changes {
		switch {
		case c.Action == book.ActionBook:
			settings = "; book title / max_depth changed"
		case c.Before == nil:
			created++
		case c.After == nil:
			deleted++
		default:
			updated++
		}
	}
	if r.newIDs {
		ids = "; new ids"
	}
	verb, would := "Imported", ""
	if dryRun {
		verb, would = "Dry run: would import", "would be "
	}
	text := []string{fmt.Sprintf("%s '%s': %d nodes — %d created, %d updated, %d deleted%s (%d history entries %srecorded%s)",
		verb, book.OneLine(r.title), r.nodes, created, updated, deleted, settings, len(changes), would, ids)}
	if deleted > 0 {
		text = append(text, fmt.Sprintf("%d existing node(s) %sdeleted, as they are not in the file", deleted, would))
	}
	text = append(text, r.proposals.block("proposal(s) dropped: they could never be approved")...)
	text = append(text, r.links.block("link(s) dropped: target not in file")...)
	if overLimit := report.OverLimit(changes); overLimit != "" {
		text = append(text, overLimit)
	}
	text = append(text, r.notes...)
	if len(r.unknown) > 0 {
		text = append(text, "Unknown keys ignored: "+quoteSome(r.unknown))
	}
	if dryRun {
		text = append(text, "Nothing changed.")
	}
	return strings.Join(text, "\n")
}

func quoteSome(keys []string) string {
	quoted := make([]string, len(keys))
	for i, key := range keys {
		if quoted[i] = book.Quote(key); i == listedItems {
			quoted[i] = "…"
		}
	}
	return strings.Join(quoted, ", ")
}
