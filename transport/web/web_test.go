package web_test

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/web"
)

func checkHeaders(t *testing.T, what string, header http.Header) {
	t.Helper()
	for name, want := range map[string]string{
		"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
		"X-Content-Type-Options":  "nosniff", "Cache-Control": "no-store", "Referrer-Policy": "no-referrer",
	} {
		if got := header.Get(name); got != want {
			t.Errorf("%s: %s is %q", what, name, got)
		}
	}
}

func TestStatusesAndHeaders(t *testing.T) {
	s := newSite(t)
	r := s.rules()
	for status, paths := range map[int][]string{
		http.StatusOK:       {"/ui", "/ui/search", "/ui/book/go/history?limit=1000", "/ui/book/go?offset=5000"},
		http.StatusSeeOther: {"/ui/search?book=go", "/ui/book/go/node/" + r.naming.Short()},
		http.StatusBadRequest: {
			"/ui/book/a%20b", "/ui/book/a%2Fb", "/ui/search?book=", "/ui/search?book=//x", "/ui/search?q=%00", "/ui/search?q=%ff",
			"/ui/search?q=" + strings.Repeat("a", 1001), "/ui/book/go/node/naming", nodePath("go", book.Root), "/ui/book/go?here=x",
			"/ui/book/go/history?since=x", "/ui/book/go/history?since=2026-03-02&until=2026-03-01", "/ui/book/go/history?author=%00",
			"/ui/book/go/history?limit=0", "/ui/book/go/history?limit=1001", "/ui/book/go/history?limit=x", "/ui/book/go/history?node=x",
			"/ui/book/go/history/0", "/ui/book/go/history/2?at=x", "/ui/book/go?offset=-1", "/ui/book/go?depth=0",
			"/ui/book/go/health?check=x", "/ui/book/go/download?format=pdf",
		},
		http.StatusNotFound: {"/ui/x", "/ui/book/", "/ui/book/go/x", "/ui/book/none", "/ui/book/none/download", nodePath("go", book.NewID()), "/ui/book/go/history/3"},
	} {
		for _, path := range paths {
			for _, method := range []string{http.MethodGet, http.MethodHead} {
				response := s.request(method, path)
				checkHeaders(t, path, response.Header())
				if response.Code != status || response.Header().Get("Content-Type") != "text/html; charset=utf-8" {
					t.Errorf("%s %.80s: %d %s, want a page with %d", method, path, response.Code, response.Header().Get("Content-Type"), status)
				}
			}
		}
	}
	for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodDelete} {
		response := s.request(method, "/ui/book/go")
		checkHeaders(t, method, response.Header())
		if response.Code != http.StatusMethodNotAllowed || response.Header().Get("Allow") != "GET, HEAD" {
			t.Errorf("%s: %d, Allow: %s", method, response.Code, response.Header().Get("Allow"))
		}
	}
}

func TestGuardComesBeforeRoutesAndMethods(t *testing.T) {
	s := siteOn(t, memory.New(), web.Options{Guard: func(http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no", http.StatusUnauthorized) })
	}})
	response := s.request(http.MethodPost, "/ui/nowhere")
	checkHeaders(t, "a refusal", response.Header())
	if response.Code != http.StatusUnauthorized {
		t.Errorf("status %d", response.Code)
	}
}

type failingStore struct{ service.Store }

func (failingStore) Books(context.Context) ([]service.BookInfo, error) {
	return nil, fault.Unavailable.Errorf("disk 7 is gone")
}

func TestFaultsAreLoggedAndNotShown(t *testing.T) {
	s := siteOn(t, failingStore{}, web.Options{})
	for path, detail := range map[string]string{"/ui/": "disk 7", "/ui/book/go": "nil pointer"} {
		s.getStatus(path, http.StatusInternalServerError).shows("log has the cause").lacks(detail)
		if !strings.Contains(s.log.String(), detail) {
			t.Errorf("the log lacks %q:\n%s", detail, &s.log)
		}
	}
}

// The crawl also proves that no link of the view leads to an error.
func TestUsersTextStaysTextOnEveryPage(t *testing.T) {
	const hostile = `"'></title></pre></a><script>x()</script><img src=x onerror=x()>{{.}}`
	s := newSite(t)
	fields := book.NewNode{
		Title: hostile, Body: hostile + "\n\n# " + hostile + "\n\n[a](javascript:x())", Placeholder: hostile,
		Properties: map[string]string{hostile: hostile}, Anchors: []book.Anchor{{Target: hostile}},
	}
	var gone book.ID
	s.shelve("bad", hostile, func(e *book.Editor) {
		top := add(e, book.Root, fields)
		child := add(e, top, fields)
		gone = add(e, top, fields)
		must(e.Link(child, top, "see_also"))
		must(e.Verify(top, hostile, nil))
		must(e.Propose(child, book.Proposal{Title: new(hostile + "2"), Body: new(hostile), By: hostile, Note: hostile}, false))
	})
	s.edit("bad", func(e *book.Editor) { must(e.Remove(gone)) })

	query := url.QueryEscape(hostile)
	queue := []string{"/ui/", "/ui/search?q=" + query, "/ui/book/bad/search?q=" + query}
	for i := 0; i < len(queue); i++ {
		for _, link := range checkInert(s.get(queue[i])) {
			if !slices.Contains(queue, link) && !strings.Contains(link, "/download") {
				queue = append(queue, link)
			}
		}
	}
	if len(queue) < 20 {
		t.Errorf("the crawl saw only %q", queue)
	}
	checkInert(s.getStatus(nodePath("bad", gone), http.StatusNotFound).shows(hostile))
	checkInert(s.getStatus("/ui/book/"+url.PathEscape(hostile), http.StatusBadRequest).shows("<script>"))
}

// checkInert returns the page's links, having checked that it can run and load nothing.
func checkInert(p page) (links []string) {
	p.Helper()
	p.counts("script", 0).counts("img", 0).counts("link", 0).counts("title", 1).counts("main", 1)
	for n := range p.root.Descendants() {
		for _, a := range n.Attr {
			switch {
			case strings.HasPrefix(a.Key, "on"), a.Key == "src", a.Val == "ZgotmplZ":
				p.Errorf("%s: <%s %s=%q>", p.path, n.Data, a.Key, a.Val)
			case a.Key == "href" && strings.HasPrefix(a.Val, "/ui"):
				address, _, _ := strings.Cut(a.Val, "#")
				links = append(links, address)
			case a.Key == "href" && !strings.HasPrefix(a.Val, "#"):
				p.Errorf("%s links to %q", p.path, a.Val)
			}
		}
		if n.Type == html.TextNode && n.Parent.Data == "style" && (strings.Contains(n.Data, "url(") || strings.Contains(n.Data, "@import")) {
			p.Errorf("%s: the style loads something", p.path)
		}
	}
	return links
}
