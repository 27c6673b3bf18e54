package command

import (
	"fmt"
	"math"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// previewRows bounds the lists that follow an import.
const previewRows = 15

type markdownImport struct {
	source *mdimport.Source
	force  bool
	report mdimport.Report
}

func (m *markdownImport) apply(e *book.Editor, parent book.ID) (err error) {
	m.report, err = mdimport.Merge(e, m.source, mdimport.Options{Parent: parent, Force: m.force})
	return err
}

func (m *markdownImport) describe(written service.Written, dryRun bool) string {
	return m.report.Text(written.After, written.Changes, dryRun, math.MaxInt)
}

type jsonImport struct {
	document *exchange.Document
	force    bool
	report   exchange.Report
}

func (j *jsonImport) apply(e *book.Editor, _ book.ID) (err error) {
	j.report, err = j.document.Apply(e, j.force)
	return err
}

func (j *jsonImport) describe(written service.Written, dryRun bool) string {
	return j.report.Text(written.Changes, dryRun)
}

// describeImport says what an import did, and what a person may want to do next.
func describeImport(source importer, written service.Written, created, dryRun bool) string {
	var text strings.Builder
	slug, made, gone := written.After.Slug(), "Created", "Deleted"
	if dryRun {
		made, gone = "Would create", "Would delete"
	}
	if created {
		fmt.Fprintf(&text, "%s book '%s'.\n", made, slug)
	}
	text.WriteString(source.describe(written, dryRun) + "\n")

	added, deleted := nodesOnlyIn(written.After, written.Before), nodesOnlyIn(written.Before, written.After)
	if len(deleted) > 0 {
		fmt.Fprintf(&text, "\n%s:\n%s", gone, preview(written.Before, deleted))
	}
	if len(added) > 0 {
		fmt.Fprintf(&text, "\nNew:\n%s", preview(written.After, added))
	}
	if dryRun {
		return text.String()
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
		fmt.Fprintf(&text, `
Next:
  outline-mcp search --book %[1]s YOUR QUESTION
  outline-mcp call node_update '{"node_id": "%[2]s", "properties_patch": {"inject": "true"}}' --book %[1]s   # give a node to every session
  outline-mcp setup claude-code --book %[1]s   # connect a client
`, slug, written.After.Number(example))
	}
	fmt.Fprintf(&text, "(book: %s, version: %d)", slug, written.Version)
	return text.String()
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
