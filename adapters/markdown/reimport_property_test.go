package markdown_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// smallVault draws from few names and texts, so that successive ones overlap.
var smallVault = rapid.Custom(func(t *rapid.T) files {
	line := rapid.SampledFrom([]string{"# A", "# B", "## A", "## C", "### D", "one", "two", "[[f]]", "[[g#A]]"})
	text := rapid.Map(rapid.SliceOfN(line, 0, 7), func(lines []string) string { return strings.Join(lines, "\n") })
	return rapid.MapOfN(rapid.SampledFrom([]string{"f.md", "g.md", "g/f.md", "g/h/i.md"}), text, 1, 3).Draw(t, "files")
})

func (d *desk) live() string {
	var rows strings.Builder
	for v := range d.Walk(book.Scope{}) {
		var targets []string
		for _, link := range v.Links {
			targets = append(targets, fmt.Sprint(d.Node(link.Target).Origin.Path, d.Node(link.Target).Origin.Headings))
		}
		slices.Sort(targets)
		fmt.Fprintf(&rows, "%d %s %s %q %q\n", v.Depth, v.Type, v.Title, v.Body, targets)
	}
	return rows.String()
}

func TestAnUneditedBookAlwaysReadsAsItsLatestSource(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newDesk(t)
		for _, vault := range rapid.SliceOfN(smallVault, 2, 5).Draw(t, "vaults") {
			fresh := newDesk(t)
			fresh.importFiles(vault)
			d.importFiles(vault)
			equal(t, d.live(), fresh.live())
			equal(t, d.kept(), "")
		}
	})
}

func TestNoImportLosesOrHidesWhatWasWrittenInTheBook(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newDesk(t)
		var written []book.ID
		for _, vault := range rapid.SliceOfN(smallVault, 2, 5).Draw(t, "vaults") {
			d.importFiles(vault)
			for _, id := range written {
				if d.Node(id).Body != "mine" || d.Retired(id) {
					t.Fatalf("%q was overwritten or hidden in %s", d.Node(id).Title, d.shape())
				}
			}
			live := rapid.SampledFrom(slices.Collect(d.Walk(book.Scope{})))
			edited, moved, target := live.Draw(t, "edited").ID, live.Draw(t, "moved").ID, live.Draw(t, "target").ID
			must(t, d.try(func(e *book.Editor) error {
				_, _ = e.Move(moved, target, 0) // refused if under itself or too deep
				_, err := e.Update(edited, book.Patch{Body: new("mine")})
				return err
			}))
			written = append(written, edited)
		}
	})
}
