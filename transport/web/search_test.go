package web_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/web"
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
	s.redirects("/ui/book/go/node/"+r.errors.Short(), nodePath("go", r.errors))
	s.get("/ui/book/go/search?q=%239-9").shows("No node has the number #9-9.")
	s.get("/ui/search?q=%231").lacks("has the number")
	s.get("/ui/book/ops/search?q=1").shows("Since 1 May.")
	s.get("/ui/search?q=%231").shows("Go Rules 1 Style", "Ops 1 Deploys")
	for _, ref := range []string{r.errors.Short(), "[" + r.errors.Short() + "]", r.errors.String(), "outline:go/" + r.errors.String()} {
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
		shows("1 archived hit hidden", "Go Rules", "1-2 Errors", "Book ops", "errors in ops").lacks("past").
		follow("Include archived").shows("Book past archived", "errors in past")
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

func TestSearchOfAllBooksListsTheBestFirst(t *testing.T) {
	s := newSite(t)
	s.shelve("a", "A", func(e *book.Editor) {
		add(e, book.Root, book.NewNode{Title: "Retry queue", Body: "Retry the queue."})
		add(e, book.Root, book.NewNode{Title: "Weak", Body: "A long text that in passing names a queue."})
	})
	s.shelve("b", "B", func(e *book.Editor) { add(e, book.Root, book.NewNode{Title: "Second", Body: "Retry the queue."}) })
	s.get("/ui/search?q=retry+queue").texts(".item", "1 Retry queue", "1 Second", "2 Weak")
}

func TestSnippetsHoldNoMarkdown(t *testing.T) {
	filler := strings.Repeat("Other words. ", 20)
	for _, c := range []struct{ body, query, want string }{
		{"## Plan\n\n- **Drain** the [queue](https://q.example/a) of [[Mail|mail]]\n- `stop`", "queue", "Plan · Drain the queue of mail · stop"},
		{"**" + filler + "the needle** here", "needle", "…Other words. Other words. the needle here"},
		{"See [the docs](https://zebra.example).", "zebra", "See [the docs](https://zebra.example)."},
		{"İİİ *renaming*", "namin", "İİİ renaming"},
		{strings.Repeat(filler, 100) + "a **needle**", "needle", "…words. Other words. Other words. a needle"},
	} {
		s := newSite(t)
		s.shelve("a", "A", func(e *book.Editor) { add(e, book.Root, book.NewNode{Title: "Note", Body: c.body}) })
		s.get("/ui/book/a/search?q="+c.query).in(".results").texts("p", c.want).texts("mark", c.query)
	}
}

// topics puts a text on one axis if it is about money, and else on another.
type topics struct{ failure error }

func (m topics) Embed(_ context.Context, texts []string) (meaning.Embedded, error) {
	var vectors [][]float32
	for _, text := range texts {
		vector := []float32{0, 1}
		if strings.Contains(text, "invoice") || strings.Contains(text, "bill") {
			vector = []float32{1, 0}
		}
		vectors = append(vectors, vector)
	}
	return meaning.Embedded{Model: "topics", Vectors: vectors}, m.failure
}

func TestSearchByMeaning(t *testing.T) {
	search := func(model topics) page {
		s := siteOf(t, service.New(memory.New(), service.Options{Embeddings: service.Embeddings{Model: model}}), web.Options{})
		s.shelve("a", "A", func(e *book.Editor) {
			add(e, book.Root, book.NewNode{Title: "Money", Body: "Send the **invoice**."})
			add(e, book.Root, book.NewNode{Title: "Names", Body: "Keep them short."})
		})
		return s.get("/ui/book/a/search?q=bill")
	}
	search(topics{}).shows("Money by meaning", "Send the invoice.").lacks("words alone")
	search(topics{errors.New("the model is down")}).shows("by words alone", "the model is down", "Nothing found")
}

func TestAPastedIDFindsItsNodeAlone(t *testing.T) {
	s := newSite(t)
	id := s.rules().naming.String()
	for _, pasted := range []string{"(id: " + id + ")", "outline:go/" + id, "`" + id[:8] + "`"} {
		s.get("/ui/search?q="+url.QueryEscape(pasted)).texts(".item", "1-1 Naming")
	}
}
