package markdown_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

func sameBook(t tester, got, want *book.Book) {
	t.Helper()
	equal(t, got.Head().Settings, want.Head().Settings)
	equal(t, got.Len(), want.Len())
	for n := range want.Nodes() {
		other := got.Node(n.ID)
		if other == nil {
			t.Fatalf("%q is missing", n.Title)
		}
		if fields := book.Differing(n, other); fields != 0 {
			t.Fatalf("%v differ:\n%#v\n%#v\n%#v\n%#v", fields.Names(), n, other, n.Proposal, other.Proposal)
		}
	}
}

var awkwardText = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.SampledFrom([]string{
		"a", "A", "CON", ".", "..", "/", `\`, "#", ": ", " ", "\n", "\r\n", "\r", "\t", "---", "\n---\n", "...", `"`, "'", "é", "e\u0301", "ß", "SS",
		"\ufeff", "\u2028", "\u0085", "\x7f", "\x1b", "日本語", "🌲", ".md", "# H\n", "[[a]]", "```", "null", "~", "1e3", "<<", "&a", "*a", "{", "- ", `\u0000`,
		"<!-- outline-mcp:begin -->\n", "<!-- outline-mcp:end -->\n", "outline:\n  id: ", strings.Repeat("長", 400),
	}), rapid.StringN(0, 3, -1))
	return strings.ReplaceAll(strings.Join(rapid.SliceOfN(piece, 0, 4).Draw(t, "pieces"), ""), "\x00", "")
})

func awkwardNode(t *rapid.T, earlier []*book.Node) *book.Node {
	text := func() string { return awkwardText.Draw(t, "text") }
	pairs := rapid.MapOfN(awkwardText, awkwardText, 0, 2)
	n := &book.Node{
		ID: book.NewID(), Title: text(), Body: text(), Placeholder: text(), Properties: pairs.Draw(t, "properties"),
		Type:      rapid.SampledFrom([]book.Type{book.Section, book.Content}).Draw(t, "type"),
		Status:    rapid.SampledFrom([]book.Status{book.Active, book.Draft, book.Archived}).Draw(t, "status"),
		UpdatedAt: book.Time(rapid.Int64Range(0, 4e12).Draw(t, "updated")),
	}
	if at := rapid.IntRange(-1, len(earlier)-1).Draw(t, "parent"); at >= 0 {
		n.Parent = earlier[at].ID
	}
	if rapid.Bool().Draw(t, "everything") {
		n.VerifiedAt, n.VerifiedBy = n.UpdatedAt+1, text()
		n.Links = []book.Link{{Rel: "null", Target: book.NewID()}}
		for _, target := range earlier[:min(2, len(earlier))] {
			n.Links = append(n.Links, book.Link{Rel: "see_also", Target: target.ID})
		}
		n.Anchors = []book.Anchor{{Target: text(), Fingerprint: text(), Scheme: text(), Repository: text()}}
		n.Origin = &book.Origin{Source: text(), Path: text(), Headings: []string{text()}, Occurrence: len(earlier), Hash: text()}
		n.Proposal = &book.Proposal{Body: rapid.Ptr(awkwardText, true).Draw(t, "body"), Title: new(text()), Base: text(), By: text(), Note: text(), At: n.UpdatedAt}
		if rapid.Bool().Draw(t, "patch") {
			n.Proposal.PropertiesPatch = pairs.Draw(t, "patch")
		} else {
			n.Proposal.Properties = pairs.Draw(t, "proposed")
		}
	}
	return n
}

func awkwardBook(t *rapid.T) *desk {
	var nodes []*book.Node
	for i := range rapid.IntRange(0, 8).Draw(t, "nodes") {
		n := awkwardNode(t, nodes)
		n.Order = book.OrderAt(rapid.IntRange(-i, i).Draw(t, "order"))
		nodes = append(nodes, n)
	}
	d := newDesk(t)
	head := d.Head()
	head.Title, head.MaxDepth = awkwardText.Draw(t, "title"), 9
	var err error
	d.Book, err = book.Build(head, nodes)
	must(t, err)
	return d
}

var unportableName = regexp.MustCompile(`(?i)[\\:*?"<>#\x00-\x1f]|[. ]/|(^|[/|])(con[./]|\.)`)

func TestFolderExportImportsBackToAnEqualBook(t *testing.T) {
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		folder, err := os.MkdirTemp(parent, "")
		must(t, err)
		d := awkwardBook(t)
		d.export(folder)

		names, seen := listing(t, folder), map[string]bool{}
		for name := range strings.SplitSeq(strings.ToLower(names), "|") {
			if seen[name] || unportableName.MatchString(name) {
				t.Fatalf("%q is repeated or not portable", name)
			}
			seen[name] = true
		}
		clone := newDesk(t)
		clone.importFolder(folder)
		sameBook(t, clone.Book, d.Book)
		equal(t, clone.export(folder).Written, 0)
		d.importFolder(folder)
		equal(t, len(d.changes), 0)
	})
}

func BenchmarkReadFolderExport(b *testing.B) {
	notes, d, folder := files{}, newDesk(b), b.TempDir()
	for i := range 100 {
		notes[fmt.Sprintf("note %d.md", i)] = "---\ntag: a\n---\n" + strings.Repeat(fmt.Sprintf("## Part\nSee [[note %d]].\n", i/2), 9)
	}
	d.importFiles(notes)
	d.export(folder)
	b.ReportAllocs()
	for b.Loop() {
		_, err := markdown.Reader{}.ReadPath(b.Context(), os.DirFS(folder), ".", mdimport.ReadOptions{})
		must(b, err)
	}
}
