package httpserver

import (
	"encoding/json"
	"log/slog"
	"net/http"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/remote"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const maxDecisionBytes = 1 << 20

// api is what `outline-mcp --server` needs besides the tools.
type api struct {
	books  *service.Service
	logger *slog.Logger
}

func (a api) routes() map[string]http.Handler {
	return map[string]http.Handler{
		"GET /api/v1/books":                   a.serve(a.shelf),
		"GET /api/v1/books/{slug}":            a.serve(a.book),
		"POST /api/v1/books/{slug}/decisions": a.serve(a.decide),
	}
}

func (a api) serve(handle func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Type", "application/json")
		err := handle(w, r)
		if err == nil || r.Context().Err() != nil {
			return
		}
		if kind := fault.KindOf(err); kind == "" || kind == fault.Unavailable {
			a.logger.Error("a request failed", "path", r.URL.Path, "error", err)
			err = fault.Unavailable.Errorf("the server could not do this; its log has the cause")
		}
		remote.WriteRefusal(w, err)
	})
}

func (a api) shelf(w http.ResponseWriter, r *http.Request) error {
	books, err := a.books.Shelf(r.Context())
	if err != nil {
		return err
	}
	_ = json.NewEncoder(w).Encode(books) // the caller has gone
	return nil
}

func (a api) book(w http.ResponseWriter, r *http.Request) error {
	b, err := a.books.Open(r.Context(), r.PathValue("slug"))
	if err != nil {
		return err
	}
	tag := remote.TagOf(b.Version())
	w.Header().Set("ETag", tag)
	if r.Header.Get("If-None-Match") == tag {
		w.WriteHeader(http.StatusNotModified)
		return nil
	}
	w.Header().Set("Content-Type", remote.BookType)
	_ = remote.WriteBook(w, b) // the caller has gone
	return nil
}

func (a api) decide(w http.ResponseWriter, r *http.Request) error {
	var d remote.Decision
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxDecisionBytes)).Decode(&d); err != nil {
		return fault.Invalid.Errorf("the decision cannot be read: %w", err)
	}
	if err := book.CheckBatch(len(d.Refs)); err != nil {
		return err
	}
	write := service.Write{Slug: r.PathValue("slug"), Tool: "review", Actor: book.Actor{Name: d.By}, IfVersion: d.IfVersion}
	written, _, err := a.books.Decide(r.Context(), write, d.Decision, d.Refs...)
	if err != nil {
		return err
	}
	_ = json.NewEncoder(w).Encode(remote.Decided{Version: written.Version, Changes: written.Changes}) // the caller has gone
	return nil
}
