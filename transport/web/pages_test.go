package web_test

import (
	"bytes"
	"context"
	"fmt"
	"mime"
	"net/http"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/web"
)

func TestShelf(t *testing.T) {
	s := newSite(t)
	s.get("/ui").shows("The shelf is empty", "outline-mcp import")
	s.shelve("past", "Past", nil)
	s.archive("past")
	s.get("/ui/").shows("Every book is archived")
	s.rules()

	shelf := s.get("/ui/").shows("Shelf · outline", "1 book · 1 archived book hidden", "Go Rules go 2 2026-03-01").lacks("Past")
	shelf.follow("Show totals").shows("2/5").follow("Show archived").shows("2/5", "Past archived")
	for _, on := range []string{"1", "true", "yes"} {
		s.get("/ui?archived=" + on).shows("Past")
	}
	s.get("/ui?archived=0").lacks("Past")
	shelf.follow("Go Rules").shows("Go Rules · outline")
}

func TestContents(t *testing.T) {
	s := newSite(t)
	s.rules()
	contents := s.get("/ui/book/go/").shows(
		"go 5 nodes max depth 4 version 2", "outline:go", "2 archived nodes hidden",
		"1 Style 1-1 Naming inject ✓ 2026-03-01 ✎ revision 1 link 1-2 Errors draft",
	).lacks("GOPATH")
	all := contents.follow("Show archived").shows("2 Old archived 2-1 GOPATH archived")
	all.in(".choices").follow("1").shows("1 Style 2 Old").lacks("Naming")

	s.shelve("new", "New", nil)
	s.get("/ui/book/new").shows("This book has no nodes yet", "--book new")
}

func TestNode(t *testing.T) {
	s := newSite(t)
	r := s.rules()
	naming := s.get(nodePath("go", r.naming)).shows("Naming · outline")
	naming.in("main").shows(
		"Go Rules › Style", "Naming", "content active updated 2026-03-01 verified 2026-03-01 by kim",
		"#1-1 "+r.naming.Short()+" outline:go/"+r.naming.String(), "inject", "scope", "Use short names.", "package name",
		"pending by lee (body) just now", "tighter", "-Use **short** names.", "+Use clear names.",
		"→ see_also 1-2 Errors", "Previous Style", "Next › Errors", "2026-03-01 09:00 UTC create by tester",
	)
	naming.in(".tree").shows("1 Style 1-1 Naming 1-2 Errors").lacks("Old")
	naming.follow("Errors").shows("never verified", "← see_also 1-1 Naming").lacks("Next ›")

	s.get(nodePath("go", r.style)).shows("Children 2", "1-1 Naming", "Use short names.", "1-2 Errors draft").lacks("‹ Previous")
	s.get(nodePath("go", r.gopath)).shows("active, under the archived Old").in(".tree").shows("2 Old 2-1 GOPATH")
}

func TestNodeListsItsNewestHundredEntries(t *testing.T) {
	s := newSite(t)
	r := s.rules()
	for i := range 102 {
		s.edit("go", func(e *book.Editor) { must(e.Update(r.errors, book.Patch{Title: new(fmt.Sprint("Errors ", i))})) })
	}
	s.get(nodePath("go", r.errors)).shows("3 older entries").in(".lines").shows("see_also")
	s.get(nodePath("go", r.errors)).counts(".action", 100).follow("09:00 UTC").shows("Version 104", `"Errors 100" → "Errors 101"`)
}

func TestRemovedNodeLeadsToItsHistory(t *testing.T) {
	s := newSite(t)
	r := s.rules()
	s.edit("go", func(e *book.Editor) { must(e.Remove(r.errors)) })
	s.getStatus(nodePath("go", r.errors), http.StatusNotFound).shows("was removed", "Errors").
		follow("See its history").shows("2 entries of Errors "+r.errors.Short(), "-Wrap errors")
	s.redirects("/ui/book/go/node/"+r.errors.Short(), nodePath("go", r.errors))
}

// What was moved in may break the limits of today, and its history may be bare.
func TestMovedInBook(t *testing.T) {
	store, id := memory.New(), book.NewID()
	n := &book.Node{
		ID: id, Order: book.OrderAt(0), Type: book.Content, Status: book.Active,
		Body: "# <b>\n" + strings.Repeat("x", book.MaxBodyBytes), Links: []book.Link{{Rel: "see_also", Target: book.NewID()}},
	}
	b := must(book.Build(must(book.New("old", "Old", 4)).Head(), []*book.Node{n}))
	first := service.Commit{Version: b.Version(), Author: "importer", Changes: []book.Change{
		{Action: book.ActionCreate, At: 1_700_000_000_000, Node: id, After: n},
		{Action: book.ActionRestore, At: 1_700_000_060_000, Node: id},
		{Action: book.ActionDelete, At: 1_700_000_120_000, Node: book.NewID()},
		{Action: book.ActionRestore, At: 1_700_000_180_000},
	}}
	must(0, store.Install(t.Context(), service.Archive{Book: b, Commits: service.Each([]service.Commit{first}), Snapshots: service.Each[service.Snapshot](nil)}, false))

	s := siteOn(t, store, web.Options{})
	s.get(nodePath("old", id)).shows("(untitled)", "updated unknown", "shown as plain text", "# <b>", "not in the book").counts("b", 0).lacks("importer")
	s.get("/ui/book/old/history").shows("(node not recorded) version 1, moved in", "(title not recorded)", "restore", "create").lacks("importer", "Book settings").
		follow("open the diff").shows("1 change to this node", "+# <b>")
}

func TestHistory(t *testing.T) {
	s := newSite(t)
	r := s.rules()
	s.edit("go", func(e *book.Editor) {
		must(e.Update(r.errors, book.Patch{Body: new("-- dashes\n+ plus\n@@ at"), SetProperties: map[string]string{"owner": "kim"}}))
	})
	s.edit("go", func(e *book.Editor) { must(e.Update(r.errors, book.Patch{Body: new("+ plus\n@@ at\n++ more")})) })
	s.edit("go", func(e *book.Editor) { must(e.Remove(r.gopath)) })
	s.archive("go")

	history := s.get("/ui/book/go/history?limit=").shows(
		"9 entries", "book_update Book settings version 6 by tester · archived",
		"delete GOPATH "+r.gopath.Short()+" no longer in the book", "update 1-2 Errors version 4 by tester · body",
	)
	diff := history.follow("version 4").shows("Version 4", "by tester node_update", `"version":4`).counts("del", 1).counts("ins", 1)
	diff.in("del").shows("--- dashes")
	diff.in("ins").shows("+++ more")
	diff.follow("‹ Version 3").in("ins").shows(`+ owner = "kim"`)

	short := s.get("/ui/book/go/history?limit=2").lacks("version 4")
	short.follow("Load more").shows("version 2").lacks("Load more")
	short.follow("Next").shows("version 4", "version 3", "3–4 of 9")
	s.get("/ui/book/go/history/1").shows("beginning").lacks("undo")
}

func TestReview(t *testing.T) {
	s := newSite(t)
	s.shelve("ops", "Ops", nil)
	s.get("/ui/review").shows("Nothing awaits review")
	r := s.rules()
	s.edit("ops", func(e *book.Editor) {
		locked := add(e, book.Root, book.NewNode{Title: "Locked", Properties: map[string]string{"protected": "true"}})
		add(e, locked, book.NewNode{Title: "Fridays", Body: "Never deploy.", Status: book.Draft})
	})
	s.get("/ui/book/go/review").shows("1 pending revision", "1-1 Naming", "+Use clear names.", "review approve "+r.naming.String()+" --if-version 2 --book go").
		lacks("Fridays", "needs force").
		follow("All books").shows("1 pending revision · 1 protected draft", "Go Rules › Style", "Ops › Locked", "Fridays", "+Never deploy.")

	s.edit("go", func(e *book.Editor) { must(e.Update(r.naming, book.Patch{Append: "!"})) })
	s.get("/ui/book/go/review").shows("needs force")
}

func TestHealth(t *testing.T) {
	s := newSite(t)
	s.rules()
	s.get("/ui/book/go/health").shows("Nodes5", "active3 draft1 archived1", "Nothing to tidy", "✓ root_content")
	s.get("/ui/book/go/health?check=root_content").shows("✓ root_content").lacks("Nothing to tidy", "similar_titles")
	s.edit("go", func(e *book.Editor) {
		for i := range 60 {
			add(e, book.Root, book.NewNode{Title: fmt.Sprint("Stray", i)})
		}
	})
	health := s.get("/ui/book/go/health").shows("root_content 60", "Stray49").lacks("Stray50 ")
	if bars := health.in(".chart").all("i"); attribute(bars[0], "style") != "--share:100" || attribute(bars[1], "style") != "--share:2" {
		t.Errorf("63 active and 1 draft have the bars %v and %v", bars[0].Attr, bars[1].Attr)
	}
	health.follow("Page through").follow("Next").shows("Stray50", "51–60 of 60")
}

// changedCode is a code root in which every file differs from its anchor.
type changedCode struct{ code.Source }

func (changedCode) Scheme(string) string                 { return "" }
func (changedCode) Repository(context.Context) string    { return "" }
func (changedCode) Foreign(context.Context, string) bool { return false }
func (changedCode) Fingerprints(context.Context, string) (*code.Fingerprints, error) {
	return &code.Fingerprints{Bytes: book.NewID().String()}, nil
}

func TestDriftShowsOnlyWithCodeAccess(t *testing.T) {
	store, anchors := memory.New(), code.NewAnchors(changedCode{})
	s := siteOn(t, store, web.Options{Anchors: anchors})
	s.shelve("app", "App", func(e *book.Editor) {
		add(e, book.Root, book.NewNode{Title: "Build", Anchors: must(anchors.Resolve(t.Context(), []string{"Makefile"}))})
	})
	s.get("/ui/book/app").shows("Build drifted").follow("Build").shows("Makefile changed")
	s.get("/ui/book/app/health").shows("drifted_anchors 1")
	siteOn(t, store, web.Options{}).get("/ui/book/app").lacks("drifted").follow("Build").shows("Makefile unknown")
}

func TestDownload(t *testing.T) {
	s := newSite(t)
	s.rules()
	s.edit("go", func(e *book.Editor) { must(0, e.Configure(book.Settings{Title: `規則"; x=../y`, MaxDepth: 4})) })
	b := must(s.books.Open(t.Context(), "go"))
	download := func(path, label string) string {
		return s.request(http.MethodGet, s.get(path).href(label)).Body.String()
	}
	var dump bytes.Buffer
	must(0, exchange.Write(&dump, b, exchange.JSON, exchange.Selection{}))
	if got := download("/ui/book/go", "JSON"); got != dump.String() {
		t.Errorf("the JSON download is\n%s", got)
	}
	if got := download("/ui/book/go", "Markdown"); strings.Contains(got, "GOPATH") || !strings.Contains(got, "Errors (draft, not in force)") {
		t.Errorf("the Markdown download is\n%s", got)
	}
	if got := download("/ui/book/go?archived=1", "Markdown"); !strings.Contains(got, "GOPATH (archived)") || !strings.Contains(got, "Naming\n") {
		t.Errorf("the Markdown download with archived nodes is\n%s", got)
	}
	for label, format := range map[string]exchange.Format{"JSON": exchange.JSON, "Markdown": exchange.Markdown} {
		response := s.request(http.MethodGet, s.get("/ui/book/go").href(label))
		disposition, params, err := mime.ParseMediaType(response.Header().Get("Content-Disposition"))
		if err != nil || disposition != "attachment" || len(params) != 1 || params["filename"] != exchange.FileName(b, book.Root, format) {
			t.Errorf("the %s download is sent as %s %v (%v)", label, disposition, params, err)
		}
	}
}

func TestHealthDoesNotRepeatASecret(t *testing.T) {
	key := "ghp_" + strings.Repeat("a1B2c3", 6)
	s := newSite(t)
	s.shelve("a", "A", func(e *book.Editor) { add(e, book.Root, book.NewNode{Title: "Token " + key}) })
	s.get("/ui/book/a/health").shows("secrets 1", "Token").lacks(key)
}

func TestACheckThatDidNotRunIsNotSaidToPass(t *testing.T) {
	s := newSite(t)
	s.rules()
	s.get("/ui/book/go/health?check=similar_notes").shows("Not checked in full", "search by meaning is off").lacks("No findings")
}
