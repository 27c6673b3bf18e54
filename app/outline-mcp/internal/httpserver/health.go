package httpserver

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/outlinemcp/outline-mcp/core/service"
)

const healthTimeout = 3 * time.Second

// health says whether the store answers. It needs no token, so it tells nothing
// more, and any number of callers cost one query at a time.
type health struct {
	books  *service.Service // nil when no store is open
	logger *slog.Logger
	probes singleflight.Group
}

func (h *health) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "use GET", http.StatusMethodNotAllowed)
		return
	}
	select {
	case result := <-h.probes.DoChan("", h.probe):
		if result.Err == nil {
			fmt.Fprintln(w, "ok")
			return
		}
	case <-time.After(healthTimeout):
	}
	http.Error(w, "the store does not answer", http.StatusServiceUnavailable)
}

func (h *health) probe() (_ any, err error) {
	if h.books == nil {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), healthTimeout)
	defer cancel()
	if _, err = h.books.Shelf(ctx); err != nil {
		h.logger.Error("the health check failed", "error", err)
	}
	return nil, err
}
