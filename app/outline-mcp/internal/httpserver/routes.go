package httpserver

import (
	"context"
	"net/http"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
	"github.com/outlinemcp/outline-mcp/transport/web"
)

// routes is the handler of the whole server.
type routes struct {
	*http.ServeMux
	gate *gate
	view http.Handler // nil when no store is open
	// tools has the handler for callers who only read, and the one for the others.
	tools map[bool]*mcp.HTTPHandler
}

func newRoutes(ctx context.Context, c Config) (*routes, error) {
	g, err := newGate(ctx, c)
	if err != nil {
		return nil, err
	}
	r := &routes{ServeMux: http.NewServeMux(), gate: g, tools: map[bool]*mcp.HTTPHandler{}}
	for _, readOnly := range []bool{false, true} {
		options := c.Tools
		options.ReadOnly = options.ReadOnly || readOnly
		server, err := mcp.New(options)
		if err != nil {
			r.close()
			return nil, err
		}
		r.tools[readOnly] = server.HTTPHandler()
	}
	requests := newInFlight()
	r.mount("/mcp", g.forPrograms(requests.admit(http.HandlerFunc(r.serveMCP))))
	if g.provider != nil {
		r.mount(mcp.MetadataPath, http.HandlerFunc(g.serveMetadata))
	}
	if books := c.Tools.Service; books != nil {
		r.view = web.New(books, web.Options{
			Guard: g.forBrowsers, Anchors: c.Tools.Anchors, Logger: c.Tools.Logger, DatabaseURL: c.DatabaseURL, PublicURL: c.OAuth.PublicURL,
		})
		r.Handle("GET /{$}", http.RedirectHandler("/ui/", http.StatusFound))
		for pattern, handler := range (api{books, c.Tools.Logger}).routes() {
			r.Handle(pattern, g.forPrograms(requests.admit(handler)))
		}
	}
	r.Handle("/healthz", &health{books: c.Tools.Service, logger: c.Tools.Logger})
	r.Handle("/", g.forPrograms(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNotFound)
	})))
	return r, nil
}

// ServeHTTP gives the view its requests first. The mux would redirect a path such
// as /ui//x itself, without the view's access check and headers.
func (r *routes) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if r.view != nil && strings.HasPrefix(request.URL.EscapedPath()+"/", "/ui/") {
		r.view.ServeHTTP(w, request)
		return
	}
	r.ServeMux.ServeHTTP(w, request)
}

func (r *routes) serveMCP(w http.ResponseWriter, request *http.Request) {
	request.SetPathValue("book", bookInPath(request.URL.Path))
	caller, _ := service.CallerOf(request.Context())
	r.tools[caller.ReadOnly].ServeHTTP(w, request)
}

// bookInPath returns the slug of /mcp/SLUG, or "" for any other path.
func bookInPath(path string) string {
	slug := strings.TrimSuffix(strings.TrimPrefix(path, "/mcp/"), "/")
	if book.CheckSlug(slug) != nil {
		return ""
	}
	return slug
}

// resourceAt returns the path of the OAuth resource that covers a path.
func resourceAt(path string) string {
	if slug := bookInPath(path); slug != "" {
		return "/mcp/" + slug
	}
	return "/mcp"
}

func (r *routes) mount(path string, handler http.Handler) {
	r.Handle(path, handler)
	r.Handle(path+"/", handler)
}

func (r *routes) close() {
	for _, handler := range r.tools {
		handler.Close()
	}
}
