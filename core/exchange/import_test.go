package exchange_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// file is an export with these nodes. "content" stands for that node_type.
func file(nodes string) string {
	return withIDs(`{"title":"B","max_depth":4,"nodes":[` + strings.ReplaceAll(nodes, "content,", `"node_type":"content",`) + `]}`)
}

func chain(depth int) (nodes []*book.Node) {
	parent := book.Root
	for range depth {
		n := &book.Node{ID: book.NewID(), Parent: parent, Title: "level"}
		nodes, parent = append(nodes, n), n.ID
	}
	return nodes
}

func TestADumpIntoAnEmptyBookGivesAnEqualBook(t *testing.T) {
	original := everything()
	copied := imported(t, empty(), dump(t, original), how{})
	same(t, copied.text, "Imported 'Go Rules': 3 nodes — 3 created, 0 updated, 0 deleted; book title / max_depth changed (4 history entries recorded)")
	for n := range original.Nodes() {
		if differing := book.Differing(n, copied.Node(n.ID)) &^ book.FieldPosition; differing != 0 || copied.Number(n.ID) != original.Number(n.ID) {
			t.Errorf("%s differs: %v, at %s", n.Title, differing.Names(), copied.Number(n.ID))
		}
	}
}

func TestABooksOwnDumpRecordsNothing(t *testing.T) {
	odd := func() []*book.Node {
		return []*book.Node{
			{ID: id(1), Title: "", Body: strings.Repeat("x", book.MaxBodyBytes+1), Properties: map[string]string{"": " "}},
			{ID: id(2), Title: " two\nlines ", VerifiedBy: "kim", UpdatedAt: -5, Links: []book.Link{
				{Rel: "dangling", Target: id(9)}, {Rel: "self", Target: id(2)}, {Rel: "Not Valid", Target: id(1)},
				{Rel: "twice", Target: id(1)}, {Rel: "twice", Target: id(1)},
			}},
			{Title: "Retired", Status: book.Archived, Proposal: &book.Proposal{Body: new(""), PropertiesPatch: map[string]string{}}},
			{Title: "Same", Proposal: &book.Proposal{Title: new("Same")}},
		}
	}
	for name, b := range map[string]*book.Book{
		"every field":   everything(),
		"no nodes":      empty(),
		"odd values":    built("", 0, odd()...),
		"max_depth 255": built(" B ", 255, chain(100)...),
		"too deep":      built("B", 2, chain(5)...),
	} {
		if again := imported(t, b, dump(t, b), how{}); len(again.changes) != 0 {
			t.Errorf("%s: %s", name, again.text)
		}
	}
}

func TestImportRecordsOnlyWhatDiffers(t *testing.T) {
	b := built("B", 4,
		&book.Node{ID: id(1), Title: "Same", UpdatedAt: then},
		&book.Node{ID: id(2), Title: "Edited", UpdatedAt: then},
		&book.Node{ID: id(3), Title: "Gone"})
	got := imported(t, b, file(`{content,"title":"No id"},{content,"id":"@1","title":"Same"},{content,"id":"@2","title":"Edited again"}`), how{})
	same(t, got.text, "Imported 'B': 3 nodes — 1 created, 1 updated, 1 deleted (3 history entries recorded)\n1 existing node(s) deleted, as they are not in the file")
	if got.Node(id(1)).UpdatedAt != then || got.Node(id(2)).UpdatedAt != now || got.Child(book.Root, 0).Title != "No id" {
		t.Errorf("stamps or order are wrong:\n%s", dump(t, got.Book))
	}
}

func TestNewIDsRemapLinks(t *testing.T) {
	got := imported(t, empty(), file(`
		{content,"children":[{content,"title":"Child","id":"@1"}],"title":"Parent","id":"a","links":[{"rel":" See_Also ","target":"{@1}"},{"rel":"see_also","target":"@1"}]},
		{content,"id":7,"title":"Other","links":[{"rel":"next","target":" a "}]}`), how{newIDs: true})
	parent, child, other := got.AtNumber("1"), got.AtNumber("1-1"), got.AtNumber("2")
	same(t, fmt.Sprint(parent.Links, other.Links), fmt.Sprintf("[{see_also %s}] [{next %s}]", child.ID, parent.ID))
	if child.ID == id(1) || !strings.HasSuffix(got.text, "; new ids)") {
		t.Errorf("child is %s after %s", child.ID, got.text)
	}
}

func TestWhatIsDroppedOrOverALimitIsReported(t *testing.T) {
	const stamp = `"base":"ab","at":"2026-03-01"`
	got := imported(t, built("B", 4), file(`
		{content,"id":"@1","title":"Old","status":"archived","children":[{content,"id":"@2","title":"Under","proposal":{"title":"X",`+stamp+`}}]},
		{content,"id":"@3","title":"None","proposal":{`+stamp+`},"links":[{"rel":"see_also","target":"@9"},{"rel":"Bad rel","target":"x"}]},
		{content,"id":"@4","title":"Both","proposal":{"properties":{},"properties_patch":{"a":"b"},`+stamp+`}},
		{content,"id":"@5","title":"Same","proposal":{"body":"clear",`+stamp+`},"childs":[]},
		{content,"id":"@6","title":"Two\nlines"}`), how{})
	same(t, got.text, withIDs(`Imported 'B': 6 nodes — 6 created, 0 updated, 0 deleted (6 history entries recorded)
4 proposal(s) dropped: they could never be approved
- Under — the node is archived, or lies under an archived node (id: @2)
- None — it gives no field (id: @3)
- Both — it gives both properties and properties_patch (id: @4)
- Same — it would change nothing (id: @5)
2 link(s) dropped: target not in file
- None --see_also--> @9 (id: @3)
- None --Bad rel--> "x" (id: @3)
1 node kept whole, though over a limit that binds new values
- Two lines — title has a line break: it must be one line (id: @6)
Unknown keys ignored: "childs"`))
	if got.Totals(book.Root).Proposals != 0 || got.Node(id(3)).Links != nil || got.Node(id(6)).Title != "Two\nlines" {
		t.Errorf("the book disagrees with the report:\n%s", dump(t, got.Book))
	}

	if untitled := imported(t, empty(), `{"title":"","nodes":[]}`, how{}); !strings.Contains(untitled.text, "though the title is empty") {
		t.Errorf("the empty title is not reported:\n%s", untitled.text)
	}
	many := imported(t, empty(), file(`{content,"title":"T","links":[`+strings.Repeat(`{"rel":"a","target":"x"},`, 13)+`{"rel":"a","target":"y"}]}`), how{})
	if strings.Count(many.text, "--a-->") != 10 || !strings.HasSuffix(many.text, "\n… 4 more") {
		t.Errorf("the list is not cut at 10:\n%s", many.text)
	}
}

func TestALinkToANodeThatTheImportDeletesIsDropped(t *testing.T) {
	got := imported(t, everything(), file(`{content,"id":"@2","title":"T","links":[{"rel":"see_also","target":"@3"}]}`), how{})
	if got.Node(id(2)).Links != nil || !strings.Contains(got.text, "1 link(s) dropped") {
		t.Errorf("links %v after %s", got.Node(id(2)).Links, got.text)
	}
}

func TestASectionExportNeedsForce(t *testing.T) {
	b := everything()
	marked := exported(t, b, exchange.JSON, exchange.Selection{Root: id(1)})
	for _, section := range []string{marked, strings.Replace(marked, "subtree_root", "comment", 1)} {
		if _, err := tryImport(b, section, how{}); !errors.Is(err, fault.Conflict) || !strings.Contains(err.Error(), `section "Style"`) {
			t.Errorf("without force: %v", err)
		}
		if got := imported(t, b, section, how{force: true}); got.Title() != "Style" || got.Len() != 1 || got.Number(id(2)) != "1" {
			t.Errorf("with force: %s", got.text)
		}
	}
}

func TestAFullDumpIsNeverTakenForASectionExport(t *testing.T) {
	b := everything()
	editor := b.Edit(book.Actor{}, now)
	wrapper := must(editor.Create(book.Root, 0, book.NewNode{Title: b.Title(), Type: book.Section}))
	must(editor.Move(id(1), wrapper.ID, 0))
	must(editor.Move(id(3), wrapper.ID, 1))
	if err := editor.Configure(book.Settings{Title: "Renamed", MaxDepth: 3}); err != nil {
		t.Fatal(err)
	}
	same(t, dump(t, imported(t, editor.Book(), dump(t, b), how{}).Book), dump(t, b))
}

func TestMaxDepthMayBeAbsentOrOutOfRange(t *testing.T) {
	for _, c := range []struct {
		stated       string
		height, want int
		note         string
	}{
		{"null", 2, 4, ""},
		{"null", 64, 64, ""},
		{`"6"`, 2, 6, ""},
		{"6.0", 2, 6, ""},
		{"255", 2, 64, "max_depth 255 is outside 1 to 64, so it was set to 64"},
		{"0", 5, 5, "max_depth 0 is outside 1 to 64, so it was set to 5"},
	} {
		text := strings.Replace(dump(t, built("B", 77, chain(c.height)...)), `"max_depth": 77`, `"max_depth": `+c.stated, 1)
		got := imported(t, empty(), text, how{})
		if _, note, _ := strings.Cut(got.text, "\n"); got.Head().MaxDepth != c.want || note != c.note {
			t.Errorf("max_depth %s, height %d: got %d and %q", c.stated, c.height, got.Head().MaxDepth, note)
		}
	}
}

func TestADocumentCanBeAppliedTwice(t *testing.T) {
	text := strings.ReplaceAll(dump(t, everything()), `"draft"`, `"archived"`) // drops the proposal
	document := must(exchange.ReadJSON(strings.NewReader(text), exchange.ReadOptions{}))
	var results [2]string
	for i := range results {
		editor := empty().Edit(book.Actor{}, now)
		results[i] = must(document.Apply(editor, false)).Text(nil, true) + dump(t, editor.Book())
	}
	same(t, results[1], results[0])
}
