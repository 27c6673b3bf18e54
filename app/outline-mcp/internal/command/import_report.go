package command

import (
	"fmt"
	"math"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/core/importing"
	"github.com/outlinemcp/outline-mcp/core/secrets"
)

// previewRows bounds the lists that follow an import.
const previewRows = 15

// describeImport says what an import did, and what a person may want to do next.
func describeImport(result importing.Result, dryRun bool) string {
	written, created := result.Written, result.Created
	var text strings.Builder
	slug, made, gone := written.After.Slug(), "Created", "Deleted"
	if dryRun {
		made, gone = "Would create", "Would delete"
	}
	if created {
		fmt.Fprintf(&text, "%s book '%s'.\n", made, slug)
	}
	text.WriteString(result.Text(math.MaxInt) + "\n")

	added, deleted := nodesOnlyIn(written.After, written.Before), nodesOnlyIn(written.Before, written.After)
	if len(deleted) > 0 {
		fmt.Fprintf(&text, "\n%s:\n%s", gone, preview(written.Before, deleted))
	}
	if len(added) > 0 {
		fmt.Fprintf(&text, "\nNew:\n%s", preview(written.After, added))
	}
	if warning := secrets.Warning(written.After, written.Changes); warning != "" {
		fmt.Fprintf(&text, "\n%s\n", warning)
	}
	if dryRun {
		return secrets.Mask(text.String())
	}
	if !created && len(written.Changes) > 0 {
		fmt.Fprintf(&text, "\nTo undo this import:\n  outline-mcp call undo '{\"version\": %d}' --book %s\n", written.Version, slug)
	}
	if created && len(added) > 0 {
		example := added[len(added)-1].ID
		for _, v := range topRows(added) {
			if v.Body != "" {
				example = v.ID
			}
		}
		fmt.Fprintf(&text, "\nNext:\n  outline-mcp search --book %s YOUR QUESTION\n", slug)
		if len(delivery.Rules(written.After)) == 0 {
			fmt.Fprintf(&text, `  outline-mcp call node_update '{"node_id": "%s", "properties_patch": {"inject": "all"}}' --book %s   # give a node to every session`+"\n",
				written.After.Number(example), slug)
		}
		fmt.Fprintf(&text, "  outline-mcp setup claude-code --book %s --apply   # connect a client\n", slug)
	}
	fmt.Fprintf(&text, "(book: %s, version: %d)", slug, written.Version)
	return secrets.Mask(text.String())
}

// nodesOnlyIn returns the nodes of b that other lacks, in book order, with
// their depth counted from the nearest node that both have.
func nodesOnlyIn(b, other *book.Book) (visits []book.Visit) {
	depths := map[book.ID]int{}
	for v := range b.All() {
		if other.Node(v.ID) == nil {
			v.Depth = depths[v.Parent] + 1
			depths[v.ID], visits = v.Depth, append(visits, v)
		}
	}
	return visits
}

// topRows returns the first rows of as many levels as it takes to fill a preview.
func topRows(visits []book.Visit) (rows []book.Visit) {
	perLevel := map[int]int{}
	for _, v := range visits {
		perLevel[v.Depth]++
	}
	levels, count := 1, perLevel[1]
	for perLevel[levels+1] > 0 && (count < previewRows/3 || count+perLevel[levels+1] <= previewRows) {
		levels++
		count += perLevel[levels]
	}
	for _, v := range visits {
		if v.Depth <= levels && len(rows) < previewRows {
			rows = append(rows, v)
		}
	}
	return rows
}

func preview(b *book.Book, visits []book.Visit) string {
	var text strings.Builder
	rows := topRows(visits)
	for _, v := range rows {
		fmt.Fprintf(&text, "%s%s. %s\n", strings.Repeat("  ", v.Depth), b.Number(v.ID), book.OneLine(v.Title))
	}
	if more := len(visits) - len(rows); more > 0 {
		fmt.Fprintf(&text, "  and %d more\n", more)
	}
	return text.String()
}
