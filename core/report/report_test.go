package report_test

import (
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
)

const (
	start book.Time = 1772355600000 // 2026-03-01T09:00:00Z
	hour  book.Time = 3_600_000
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sample has 1. Style, 1-1. Naming and 1-2. Errors.
func sample() (e *book.Editor, style, naming, errs *book.Node) {
	e = must(book.New("go", "Go Rules", 4)).Edit(book.Actor{}, start)
	style = must(e.Create(book.Root, book.Last, book.NewNode{Title: "Style", Type: book.Section}))
	naming = must(e.Create(style.ID, book.Last, book.NewNode{
		Title: "Naming", Body: "Use short names.", Properties: map[string]string{"scope": "go", "old": "x"},
	}))
	errs = must(e.Create(style.ID, book.Last, book.NewNode{Title: "Errors"}))
	return e, style, naming, errs
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestEndpoint(t *testing.T) {
	e, style, naming, _ := sample()
	expect(t, report.Endpoint(e.Book(), naming.ID), "1-1. Naming (id: "+naming.ID.String()+")")
	must(e.Update(style.ID, book.Patch{Status: book.Archived}))
	expect(t, report.Endpoint(e.Book(), naming.ID), "1-1. Naming [archived] (id: "+naming.ID.String()+")")
	absent := book.NewID()
	expect(t, report.Endpoint(e.Book(), absent), "(not in the book) (id: "+absent.String()+")")
}

func TestAgeIsFloored(t *testing.T) {
	for age, want := range map[book.Time]string{
		-hour: "just now", 59_999: "just now", 60_000: "1m ago", hour - 1: "59m ago",
		hour: "1h ago", 24*hour - 1: "23h ago", 71 * hour: "2d ago",
	} {
		expect(t, report.Age(start, start+age), want)
	}
}

func TestSettingsChangeListsOnlyWhatDiffers(t *testing.T) {
	a, b := book.Settings{Title: "A", MaxDepth: 3}, book.Settings{Title: `B "2"`, MaxDepth: 4, Archived: true}
	expect(t, report.SettingsChange(a, b), `title "A" → "B \"2\"", max_depth 3 → 4, archived`)
	expect(t, report.SettingsChange(book.Settings{Archived: true}, book.Settings{}), "unarchived")
	expect(t, report.SettingsChange(a, a), "")
}

func TestRevision(t *testing.T) {
	e, _, naming, _ := sample()
	n := must(e.Propose(naming.ID, book.Proposal{
		Title: new("Names"), Body: new("Use short, clear names."), By: "lee", Note: "tighten\nwording",
		Properties: map[string]string{"owner": "lee", "scope": "all"},
	}, false))
	expect(t, report.ProposalLine(n, start+2*hour), "pending by lee (title, body, properties) 2h ago")
	expect(t, report.Revision(e.Book(), n, start+2*hour), "# Pending revision of 1-1. Naming (id: "+n.ID.String()+`)
Proposed by lee at 2026-03-01T09:00:00.000Z (2h ago)
Note: tighten
      wording

Title: "Naming" → "Names"
Body:
--- current
+++ proposed
@@ -1 +1 @@
-Use short names.
+Use short, clear names.
Properties:
  + owner = "lee"
  ~ scope: "go" → "all"
  - old (was "x")
`)
	n = must(e.Update(n.ID, book.Patch{Append: "!"}))
	expect(t, report.ProposalLine(n, start), "pending by lee (title, body, properties) just now [stale: node changed since]")
	if shown := report.Revision(e.Book(), n, start); !strings.Contains(shown, "\nWARNING: ") {
		t.Errorf("no warning in\n%s", shown)
	}
}

func TestRevisionDiffShowsOnlyGivenFields(t *testing.T) {
	for want, p := range map[string]book.Proposal{
		"Title: unchanged (\"T\")\nBody: unchanged\nProperties: unchanged\n": {Title: new("T"), Body: new("b"), Properties: map[string]string{}},
		"Body: removed\n--- current\n+++ proposed\n@@ -1 +0,0 @@\n-b\n":      {Body: new("")},
		"Body: only the final newline differs\n":                             {Body: new("b\n")},
		"Properties:\n  + \"a\\nb\" = \"100%\\n\"\n":                         {PropertiesPatch: map[string]string{"a\nb": "100%\n"}},
	} {
		expect(t, report.RevisionDiff(&book.Node{Title: "T", Body: "b", Proposal: &p}), want)
	}
}

func TestComparisonShowsEachFieldThatDiffers(t *testing.T) {
	e, style, naming, errs := sample()
	must(e.Update(naming.ID, book.Patch{
		Title: new("Names"), Status: book.Draft, Type: book.Section, Placeholder: new("name"), Append: "\nC:\\new 100%",
		RemoveProperties: []string{"old"}, Anchors: &[]book.Anchor{{Target: "a.go#F"}},
	}))
	must(e.Link(naming.ID, errs.ID, "see_also"))
	must(e.Verify(naming.ID, "kim", nil))
	after := must(e.Move(naming.ID, book.Root, 0))
	expect(t, report.Comparison{Book: e.Book(), Context: 3}.Node(naming, after), `Title: "Naming" → "Names"
Type: content → section
Status: active → draft
Position: to the top level from under 2. Style (id: `+style.ID.String()+`)
Placeholder: "" → "name"
Verified: never → 2026-03-01T09:00:00.000Z by kim
Properties:
  - old (was "x")
Links:
  + see_also → 2-1. Errors (id: `+errs.ID.String()+`)
Anchors:
  + a.go#F
Body:
--- before
+++ after
@@ -1 +1,2 @@
 Use short names.
+C:\new 100%
`)
}

func TestComparisonTellsAReorder(t *testing.T) {
	e, _, _, errs := sample()
	earlier := e.Book()
	after := must(e.Move(errs.ID, errs.Parent, 0))
	expect(t, report.Comparison{Book: e.Book()}.Node(errs, after), "Position: earlier among its siblings\n")
	expect(t, report.Comparison{Earlier: e.Book(), Later: earlier}.Node(after, errs), "Position: 1-1 → 1-2, later among its siblings\n")
}

func TestComparisonShowsANodeThatComesOrGoes(t *testing.T) {
	_, style, _, _ := sample()
	const want = "Title: \"Style\"\nType: section\nStatus: active\nPosition: at the top level\n"
	expect(t, report.Comparison{}.Node(nil, style), want)
	expect(t, report.Comparison{}.Node(style, nil), want)
	expect(t, report.Comparison{}.Node(nil, nil), "")
}

func TestComparisonKeepsTheTextOfARejectedRevision(t *testing.T) {
	e, _, naming, _ := sample()
	pending := must(e.Propose(naming.ID, book.Proposal{Title: new("Names"), By: "lee", Note: "shorter"}, false))
	expect(t, report.Comparison{}.Node(pending, naming), "Revision: pending by lee (title), note \"shorter\" → none\nTitle: \"Naming\" → \"Names\"\n")
}

func TestACountAgreesWithItsNoun(t *testing.T) {
	cases := []struct {
		count      int
		noun, want string
	}{
		{0, "node", "0 nodes"},
		{1, "node", "1 node"},
		{2, "day", "2 days"},
		{1, "history entry", "1 history entry"},
		{2, "history entry", "2 history entries"},
	}
	for _, c := range cases {
		if got := report.Count(c.count, c.noun); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
