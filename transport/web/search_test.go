package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func (s *site) redirects(path, want string) {
	s.Helper()
	if r := s.request(http.MethodGet, path); r.Code != http.StatusSeeOther || r.Header().Get("Location") != want {
		s.Errorf("GET %s: %d to %q, want 303 to %q", path, r.Code, r.Header().Get("Location"), want)
	}
}

func TestSearchListsRankedHitsThenSubstrings(t *testing.T) {
	s := newSite(t)
	s.rules()
	found := s.get("/ui/book/go/search?q=+NAMING+").shows(
		"Search Go Rules · outline", "2 hits for “NAMING” · 1 archived hit hidden",
		"1-1 Naming inject", "Also containing this text", "1-2 Errors draft", "Wrap errors when renaming fails.",
	).lacks("GOPATH")
	if marks := found.all("mark"); len(marks) != 2 || textOf(marks[0]) != "names" || textOf(marks[1]) != "naming" {
		t.Errorf("wrong marks in\n%s", found.source)
	}
	found.follow("Include archived").shows("3 hits", "GOPATH archived").lacks("hidden")

	s.get("/ui/book/go/search?q=").shows("What are you looking for?").lacks("hits")
	s.get("/ui/book/go/search?q=zebra").shows("Nothing found")
	s.get("/ui/book/go/search?q=shorr").shows("tried short", "Naming")
	for _, text := range []string{`**`, `a"b`, "C++", "%", "İ", "#", "#9-9", "status: done"} {
		s.get("/ui/book/go/search?q=" + url.QueryEscape(text)).shows("for “" + text + "”")
	}
}

func TestSearchByReference(t *testing.T) {
	s := newSite(t)
	r := s.rules()
	s.shelve("ops", "Ops", func(e *book.Editor) { add(e, book.Root, book.NewNode{Title: "Deploys", Body: "Since 1 May."}) })

	s.redirects("/ui/book/go/search?q=%231-2", nodePath("go", r.errors))
	s.get("/ui/book/ops/search?q=1").shows("Since 1 May.")
	s.get("/ui/search?q=%231").shows("Go Rules go 1 Style", "Ops ops 1 Deploys")
	for _, ref := range []string{r.errors.Short(), r.errors.String(), "outline:go/" + r.errors.String()} {
		s.get("/ui/book/go/search?q=" + ref).shows("1-2 Errors")
		s.get("/ui/search?q="+ref).shows("Go Rules", "1-2 Errors")
	}
	s.get("/ui/book/go/search?q=" + r.errors.Short()[:7]).lacks("1-2 Errors")
}

func TestSearchOfAllBooks(t *testing.T) {
	s := newSite(t)
	s.rules()
	for _, slug := range []string{"ops", "past"} {
		s.shelve(slug, "Book "+slug, func(e *book.Editor) {
			add(e, book.Root, book.NewNode{Title: "Alerts", Body: "Page on errors in " + slug})
		})
	}
	s.archive("past")
	s.get("/ui/book/go/search?q=errors").follow("Search all books").
		shows("Go Rules go", "1-2 Errors", "Book ops", "errors in ops").lacks("past").
		follow("Include archived").shows("Book past past archived", "errors in past")
	s.redirects("/ui/search?book=go&q=+a%26b+", "/ui/book/go/search?q=a%26b")
}

func TestSearchPagesReachEveryMatchOnce(t *testing.T) {
	s := newSite(t)
	s.shelve("many", "Many", func(e *book.Editor) {
		for i := range 250 {
			add(e, book.Root, book.NewNode{Title: fmt.Sprint("Note ", i), Body: "needle"})
		}
	})
	first := s.get("/ui/book/many/search?q=needle").shows("250 hits").counts(".item", 200)
	seen := map[string]bool{}
	for _, link := range append(first.all(".item"), first.follow("Next").counts(".item", 50).all(".item")...) {
		seen[attribute(link, "href")] = true
	}
	if len(seen) != 250 {
		t.Errorf("the pages list %d different nodes, want 250", len(seen))
	}
}
