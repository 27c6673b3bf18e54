package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func TestArchivedChildrenAreHiddenCountedThenMarked(t *testing.T) {
	s := newSite(t)
	var top book.ID
	s.shelve("a", "A", func(e *book.Editor) {
		top = add(e, book.Root, book.NewNode{Title: "Top"})
		old := add(e, top, book.NewNode{Title: "Old", Status: book.Archived})
		add(e, old, book.NewNode{Title: "Sketch", Status: book.Draft})
		for i := range 101 {
			add(e, top, book.NewNode{Title: fmt.Sprint("Live ", i+1)})
		}
	})
	hidden := s.get(nodePath("a", top)).shows("Children 101 · 1 archived hidden", "1–100 of 101").lacks("Old")
	hidden.follow("Last").in(".results").texts(".item", "1-102 Live 101")
	hidden.follow("Show archived").shows("Children 102", "1-1 Old archived").follow("Old").shows("Sketch draft archived")
}

func TestShowArchivedIsRemembered(t *testing.T) {
	s := newSite(t)
	s.rules()
	s.get("/ui/").follow("Show archived").follow("Go Rules").follow("Naming").follow("History").follow("version 2").
		follow("Health").follow("Review").follow("Naming").follow("Contents").shows("GOPATH archived").
		follow("Hide archived").follow("Naming").lacks("Old")
}

func TestAnArchivedBookIsMarkedAndCounted(t *testing.T) {
	s := newSite(t)
	r := s.rules()
	s.archive("go")
	s.shelve("b", "B", func(e *book.Editor) { add(e, book.Root, book.NewNode{Title: "Shirt"}) })
	s.get(nodePath("go", r.naming)).shows("Go Rules archived", "This book is archived.")
	s.get("/ui/search?q=short").shows("1 archived hit hidden", "No note outside archived books has the word").
		follow("Include archived").shows("Go Rules archived", "Naming").lacks("No note")
}

func TestWhatIsNotInForceSaysSo(t *testing.T) {
	s := newSite(t)
	r := s.rules()
	s.get(nodePath("go", r.gopath)).shows("This node is archived")
	s.get(nodePath("go", r.errors)).shows("This is a draft")
	s.edit("go", func(e *book.Editor) { must(e.Link(r.errors, r.naming, book.RelSupersedes)) })
	s.get(nodePath("go", r.naming)).lacks("superseded")

	s.edit("go", func(e *book.Editor) {
		must(e.Link(add(e, book.Root, book.NewNode{Title: "Names"}), r.naming, book.RelSupersedes))
		must(e.Update(r.style, book.Patch{Status: book.Draft}))
	})
	s.get("/ui/book/go").shows("Naming inject superseded").follow("Naming").shows("superseded by Names")
	s.get("/ui/book/go/history").shows("active → draft")
	download := httptest.NewRecorder()
	s.handler.ServeHTTP(download, httptest.NewRequest(http.MethodGet, "/ui/book/go/download?format=markdown", nil))
	if !strings.Contains(download.Body.String(), "Naming (superseded, not in force)") {
		t.Errorf("the download is\n%s", download.Body)
	}
}
