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
	// DatabaseURL names the store in the commands that pages show, so it must
	// hold no secret. Without it they show no command for a stored book.
	DatabaseURL string
	// PublicURL names the server in the commands for a logged-in account. It
	// defaults to the address in the request.
	PublicURL string
}

type view struct {
	Options
	service *service.Service
}

// New returns the handler for /ui and everything under /ui/.
func New(books *service.Service, options Options) http.Handler {
	options.Logger = cmp.Or(options.Logger, slog.Default())
	v := &view{options, books}
	mux := http.NewServeMux()
	for pattern, page := range map[string]func(*visit) error{
		"/ui":                               (*visit).shelf,
		"/ui/{$}":                           (*visit).shelf,
		"/ui/search":                        (*visit).searchShelf,
		"/ui/review":                        (*visit).reviewShelf,
		"/ui/book/{slug}":                   (*visit).contents,
		"/ui/book/{slug}/{$}":               (*visit).contents,
		"/ui/book/{slug}/node/{id}":         (*visit).node,
		"/ui/book/{slug}/search":            (*visit).searchBook,
		"/ui/book/{slug}/history":           (*visit).history,
		"/ui/book/{slug}/history/{version}": (*visit).version,
		"/ui/book/{slug}/review":            (*visit).reviewBook,
		"/ui/book/{slug}/health":            (*visit).health,
		"/ui/book/{slug}/download":          (*visit).download,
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

func noSuchPage(*visit) error {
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
			v.visit(w, r).errorPage(http.StatusMethodNotAllowed, "These pages only read. Books are changed through MCP or the command line.")
			return
		}
		next.ServeHTTP(w, r)
	})
}

// serve turns a page's error, or its panic, into an error page.
func (v *view) serve(page func(*visit) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, done := v.Anchors.Look(r.Context()) // so that a page searches the code once
		defer done()
		visit := v.visit(w, r.WithContext(ctx))
		defer func() {
			switch cause := recover(); cause {
			case nil:
			case http.ErrAbortHandler:
				panic(cause)
			default:
				visit.fail(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
		}()
		if err := page(visit); err != nil {
			visit.fail(err)
		}
	})
}

func (v *visit) fail(err error) {
	switch fault.KindOf(err) {
	case fault.NotFound:
		v.errorPage(http.StatusNotFound, err.Error())
	case fault.Invalid:
		v.errorPage(http.StatusBadRequest, err.Error())
	default:
		if !errors.Is(v.ctx.Err(), context.Canceled) {
			v.Logger.Error("a page failed", "path", v.r.URL.Path, "error", err)
		}
		v.errorPage(http.StatusInternalServerError, "This page could not be made. The server's log has the cause; try again in a moment.")
	}
}

func (v *visit) errorPage(status int, message string) {
	page := struct {
		frame
		Status  int
		Message string
	}{v.frame("", http.StatusText(status)), status, message}
	if err := render(v.w, status, "error", page); err != nil {
		v.Logger.Error("the error page failed", "error", err)
		http.Error(v.w, message, status)
	}
}
