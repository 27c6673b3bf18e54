package report_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
)

var idSuffix = regexp.MustCompile(` \(id: [0-9a-f-]+\)`)

func hunks(earlier, later *book.Book) string {
	var text strings.Builder
	c := report.CompareBooks(earlier, later, 3)
	for i := range c.Len() {
		text.WriteString(c.Hunk(i))
	}
	return idSuffix.ReplaceAllString(text.String(), "")
}

func TestBooksAreComparedNodeByNode(t *testing.T) {
	e, style, naming, errs := sample()
	earlier := e.Book()
	must(e.Create(book.Root, 0, book.NewNode{Title: "Intro"})) // renumbers all the others
	must(e.Update(naming.ID, book.Patch{Status: book.Draft, SetProperties: map[string]string{"inject": "true"}}))
	must(e.Link(naming.ID, style.ID, "see_also"))
	must(e.Remove(errs.ID))
	if err := e.Configure(book.Settings{Title: "Go", MaxDepth: 4, Archived: true}); err != nil {
		t.Fatal(err)
	}
	expect(t, hunks(earlier, e.Book()), `@@ book @@ title "Go Rules" → "Go"
@@ added @@ 1. Intro
Title: "Intro"
Type: content
Status: active
Position: at the top level
@@ changed @@ 2-1. Naming
Status: active → draft
Properties:
  + inject = "true"
Links:
  + see_also → 2. Style
@@ removed @@ 1-2. Errors
Title: "Errors"
Type: content
Status: active
Position: under 2. Style
`)
}

func TestOnlyAChangeOfParentOrOrderIsAMove(t *testing.T) {
	e, style, naming, errs := sample()
	earlier := e.Book()
	must(e.Move(errs.ID, style.ID, 0))
	expect(t, hunks(earlier, e.Book()), "@@ moved @@ 1-1. Errors\nPosition: 1-2 → 1-1, earlier among its siblings\n")
	expect(t, hunks(e.Book(), earlier), "@@ moved @@ 1-2. Errors\nPosition: 1-1 → 1-2, later among its siblings\n")

	if back := must(e.Move(naming.ID, style.ID, 0)); back.Order == naming.Order {
		t.Fatal("the test needs a new key")
	}
	expect(t, hunks(earlier, e.Book()), "")

	must(e.Move(naming.ID, book.Root, book.Last))
	expect(t, hunks(earlier, e.Book()), "@@ moved @@ 2. Naming\nPosition: 1-1 → 2, to the top level from under 1. Style\n")
}
