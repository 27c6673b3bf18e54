package web_test

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/web"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// site is the view of a memory store.
type site struct {
	testing.TB
	books   *service.Service
	handler http.Handler
	log     bytes.Buffer
}

func newSite(t testing.TB) *site {
	return siteOn(t, memory.New(), web.Options{DatabaseURL: "sqlite:/srv/a.db"})
}

func siteOn(t testing.TB, store service.Store, options web.Options) *site {
	clock := func() time.Time { return time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC) }
	return siteOf(t, service.New(store, service.Options{Clock: clock}), options)
}

func siteOf(t testing.TB, books *service.Service, options web.Options) *site {
	s := &site{TB: t, books: books}
	options.Logger = slog.New(slog.NewTextHandler(&s.log, nil))
	s.handler = web.New(s.books, options)
	return s
}

// shelve creates a book, and fills it as version 2 unless fill is nil.
func (s *site) shelve(slug, title string, fill func(*book.Editor)) {
	s.Helper()
	if err := s.books.Create(s.Context(), service.Write{Tool: "init"}, must(book.New(slug, title, 4))); err != nil {
		s.Fatal(err)
	}
	if fill != nil {
		s.edit(slug, fill)
	}
}

func (s *site) edit(slug string, edit func(*book.Editor)) {
	s.Helper()
	s.editAs("tester", slug, edit)
}

func (s *site) editAs(author, slug string, edit func(*book.Editor)) {
	s.Helper()
	w := service.Write{Slug: slug, Tool: "node_update", Actor: book.Actor{Name: author}}
	if _, err := s.books.Write(s.Context(), w, func(tx *service.Tx) error { edit(tx.Editor); return nil }); err != nil {
		s.Fatal(err)
	}
}

func (s *site) archive(slug string) {
	s.edit(slug, func(e *book.Editor) {
		settings := e.Book().Head().Settings
		settings.Archived = true
		must(0, e.Configure(settings))
	})
}

func add(e *book.Editor, parent book.ID, fields book.NewNode) book.ID {
	return must(e.Create(parent, book.Last, fields)).ID
}

// rules is the book "go" at version 2.
type rules struct{ style, naming, errors, old, gopath book.ID }

func (s *site) rules() (r rules) {
	s.shelve("go", "Go Rules", func(e *book.Editor) {
		r.style = add(e, book.Root, book.NewNode{Title: "Style", Type: book.Section})
		r.naming = add(e, r.style, book.NewNode{
			Title: "Naming", Body: "Use **short** names.", Placeholder: "package name",
			Properties: map[string]string{"scope": "go", "inject": "true"},
		})
		r.errors = add(e, r.style, book.NewNode{Title: "Errors", Body: "Wrap errors when renaming fails.", Status: book.Draft})
		r.old = add(e, book.Root, book.NewNode{Title: "Old", Type: book.Section, Status: book.Archived})
		r.gopath = add(e, r.old, book.NewNode{Title: "GOPATH", Body: "Names of folders."})
		must(e.Link(r.naming, r.errors, "see_also"))
		must(e.Verify(r.naming, "kim", nil))
		must(e.Propose(r.naming, book.Proposal{Body: new("Use clear names."), By: "lee", Note: "tighter"}, false))
	})
	return r
}

func nodePath(slug string, id book.ID) string { return "/ui/book/" + slug + "/node/" + id.String() }

// as returns the site as a caller sees it.
func (s *site) as(caller service.Caller) *site {
	return &site{TB: s.TB, books: s.books, handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.handler.ServeHTTP(w, r.WithContext(service.WithCaller(r.Context(), caller)))
	})}
}

func (s *site) request(method, path string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	s.handler.ServeHTTP(response, httptest.NewRequestWithContext(s.Context(), method, path, nil))
	return response
}

// page is a parsed response.
type page struct {
	*site
	path, source string
	root         *html.Node
}

func (s *site) get(path string) page {
	s.Helper()
	return s.getStatus(path, http.StatusOK)
}

func (s *site) getStatus(path string, status int) page {
	s.Helper()
	response := s.request(http.MethodGet, path)
	if response.Code != status {
		s.Fatalf("GET %s: status %d, want %d\n%s", path, response.Code, status, &s.log)
	}
	source := response.Body.String()
	return page{s, path, source, must(html.Parse(strings.NewReader(source)))}
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// all returns the elements with a tag name or, after a dot, a first class.
func (p page) all(selector string) (found []*html.Node) {
	for n := range p.root.Descendants() {
		class, _, _ := strings.Cut(attribute(n, "class"), " ")
		if n.Type == html.ElementNode && (n.Data == selector || "."+class == selector) {
			found = append(found, n)
		}
	}
	return found
}

// in narrows the page to the first such element.
func (p page) in(selector string) page {
	p.Helper()
	found := p.all(selector)
	if len(found) == 0 {
		p.Fatalf("%s has no %s", p.path, selector)
	}
	p.root = found[0]
	return p
}

func textOf(root *html.Node) string {
	var text strings.Builder
	for n := range root.Descendants() {
		if n.Type == html.TextNode && n.Parent.Data != "style" {
			text.WriteString(n.Data)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// shows checks that the texts appear, in this order.
func (p page) shows(texts ...string) page {
	p.Helper()
	whole := textOf(p.root)
	rest := whole
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			p.Fatalf("%s lacks %q at its place in:\n%.3000s", p.path, text, whole)
		}
	}
	return p
}

func (p page) lacks(texts ...string) page {
	p.Helper()
	for _, text := range texts {
		if strings.Contains(textOf(p.root), text) {
			p.Errorf("%s shows %q", p.path, text)
		}
	}
	return p
}

func (p page) counts(selector string, want int) page {
	p.Helper()
	if got := len(p.all(selector)); got != want {
		p.Errorf("%s has %d of %s, want %d", p.path, got, selector, want)
	}
	return p
}

// texts checks the whole text of each such element.
func (p page) texts(selector string, want ...string) page {
	p.Helper()
	var got []string
	for _, n := range p.all(selector) {
		got = append(got, textOf(n))
	}
	if !slices.Equal(got, want) {
		p.Errorf("%s has as %s\n%q, want\n%q", p.path, selector, got, want)
	}
	return p
}

func (p page) href(text string) string {
	p.Helper()
	for _, link := range p.all("a") {
		if strings.Contains(textOf(link), text) {
			return attribute(link, "href")
		}
	}
	p.Fatalf("%s has no link %q", p.path, text)
	return ""
}

// follow opens the first link with that text.
func (p page) follow(text string) page {
	p.Helper()
	address, _, _ := strings.Cut(p.href(text), "#")
	return p.get(address)
}
