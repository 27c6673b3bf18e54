// Package web is the browser view: read-only pages under /ui that need no script
// and load nothing from anywhere.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"

	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Options tune the view. The zero value is ready to use.
type Options struct {
	// Guard wraps the pages in the access check. It runs before the routes and
	// the method are looked at, and its refusals carry the view's headers.
	Guard func(http.Handler) http.Handler
	// Anchors shows which notes have drifted from their code. Nil is no code access.
	Anchors *code.Anchors
	// Logger gets the faults that pages do not show. It defaults to slog.Default.
	Logger *slog.Logger
}

type view struct {
	service *service.Service
	anchors *code.Anchors
	logger  *slog.Logger
}

// New returns the handler for /ui and everything under /ui/.
func New(books *service.Service, options Options) http.Handler {
	v := &view{service: books, anchors: options.Anchors, logger: cmp.Or(options.Logger, slog.Default())}
	mux := http.NewServeMux()
	for pattern, page := range map[string]func(http.ResponseWriter, *http.Request) error{
		"/ui":                               v.shelf,
		"/ui/{$}":                           v.shelf,
		"/ui/search":                        v.searchShelf,
		"/ui/review":                        v.reviewShelf,
		"/ui/book/{slug}":                   v.contents,
		"/ui/book/{slug}/{$}":               v.contents,
		"/ui/book/{slug}/node/{id}":         v.node,
		"/ui/book/{slug}/search":            v.searchBook,
		"/ui/book/{slug}/history":           v.history,
		"/ui/book/{slug}/history/{version}": v.version,
		"/ui/book/{slug}/review":            v.reviewBook,
		"/ui/book/{slug}/health":            v.health,
		"/ui/book/{slug}/download":          v.download,
		"/":                                 noSuchPage,
	} {
		mux.Handle(pattern, v.serve(page))
	}
	handler := v.readOnly(mux)
	if options.Guard != nil {
		handler = options.Guard(handler)
	}
	return withHeaders(handler)
}

func noSuchPage(http.ResponseWriter, *http.Request) error {
	return fault.NotFound.Errorf("There is no page at this address.")
}

func withHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")
		h.Set("Referrer-Policy", "no-referrer")
		// Browsers look up the hosts of links before any click, whatever the policy above.
		h.Set("X-DNS-Prefetch-Control", "off")
		next.ServeHTTP(w, r)
	})
}

func (v *view) readOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			w.Header().Set("Allow", "GET, HEAD")
			v.errorPage(w, http.StatusMethodNotAllowed, "These pages only read. Books are changed through MCP or the command line.")
			return
		}
		next.ServeHTTP(w, r)
	})
}

// serve turns a page's error, or its panic, into an error page.
func (v *view) serve(page func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			switch cause := recover(); cause {
			case nil:
			case http.ErrAbortHandler:
				panic(cause)
			default:
				v.fail(w, r, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
		}()
		if err := page(w, r); err != nil {
			v.fail(w, r, err)
		}
	})
}

func (v *view) fail(w http.ResponseWriter, r *http.Request, err error) {
	switch fault.KindOf(err) {
	case fault.NotFound:
		v.errorPage(w, http.StatusNotFound, err.Error())
	case fault.Invalid:
		v.errorPage(w, http.StatusBadRequest, err.Error())
	default:
		if !errors.Is(r.Context().Err(), context.Canceled) {
			v.logger.Error("a page failed", "path", r.URL.Path, "error", err)
		}
		v.errorPage(w, http.StatusInternalServerError, "This page could not be made. The server's log has the cause; try again in a moment.")
	}
}

func (v *view) errorPage(w http.ResponseWriter, status int, message string) {
	page := struct {
		frame
		Status  int
		Message string
	}{frame{Title: http.StatusText(status)}, status, message}
	if err := render(w, status, "error", page); err != nil {
		v.logger.Error("the error page failed", "error", err)
		http.Error(w, message, status)
	}
}
