// Package httpserver is the shared server: MCP, the browser view and the health
// check on one address, behind the token, Host and Origin rules.
package httpserver

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
	"github.com/outlinemcp/outline-mcp/transport/web"
)

const (
	headerTimeout  = 10 * time.Second
	requestTimeout = 2 * time.Minute // to send up to 16 MiB
	stallTimeout   = time.Minute
	idleTimeout    = 2 * time.Minute
	// shutdownTimeout is under the 30 seconds that service managers commonly wait.
	shutdownTimeout = 25 * time.Second
	maxHeaderBytes  = 64 << 10
)

// Config says what to serve, where and to whom.
type Config struct {
	Address netip.AddrPort
	Tokens  Tokens
	// Tools.Logger is required. Without Tools.Service there is no browser view.
	Tools mcp.Options
}

// Run serves until ctx ends, and then lets the calls in flight finish.
func Run(ctx context.Context, c Config) error {
	routes, err := newRoutes(c)
	if err != nil {
		return err
	}
	defer routes.close()
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(c.Address))
	if err != nil {
		return fault.Unavailable.Errorf("cannot listen on %s; stop what uses it, or choose another address with --bind: %w", c.Address, err)
	}
	logger := c.Tools.Logger
	server := &http.Server{
		Handler:           routes,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       requestTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
	server.RegisterOnShutdown(routes.close)
	c.Address = netip.AddrPortFrom(c.Address.Addr(), listener.Addr().(*net.TCPAddr).AddrPort().Port())
	announce(c)

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(stallListener{listener, stallTimeout}) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serve HTTP: %w", err)
	case <-ctx.Done():
	}
	logger.Info("shutting down: finishing the calls in flight")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		logger.Warn("requests were still running, and were cut off", "after", shutdownTimeout.String())
		return server.Close()
	}
	return nil
}

func announce(c Config) {
	for variable, token := range map[string]string{TokenVariable: c.Tokens.Full, ReadTokenVariable: c.Tokens.Read} {
		if token != strings.TrimSpace(token) {
			c.Tools.Logger.Warn("a token begins or ends with a blank or a line break, which clients may be unable to send", "variable", variable)
		}
	}
	base := "http://" + c.Address.String()
	facts := []any{"address", c.Address.String(), "auth", c.Tokens.mode(), "mcp", base + "/mcp"}
	if c.Tools.Service != nil {
		facts = append(facts, "view", base+"/ui/")
	}
	c.Tools.Logger.Info("serving MCP over streamable HTTP", facts...)
}

// routes is the handler of the whole server.
type routes struct {
	*http.ServeMux
	view  http.Handler // nil when no store is open
	tools map[rights]*mcp.HTTPHandler
}

func newRoutes(c Config) (*routes, error) {
	if err := c.Tokens.Check(c.Address); err != nil {
		return nil, err
	}
	r := &routes{ServeMux: http.NewServeMux(), tools: map[rights]*mcp.HTTPHandler{}}
	for _, granted := range []rights{fullRights, readRights} {
		options := c.Tools
		options.ReadOnly = options.ReadOnly || granted == readRights
		server, err := mcp.New(options)
		if err != nil {
			r.close()
			return nil, err
		}
		r.tools[granted] = server.HTTPHandler()
	}
	r.mount("/mcp", http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if granted := c.Tokens.admit(w, request, bearer); granted != noRights {
			r.tools[granted].ServeHTTP(w, request)
		}
	}))
	if books := c.Tools.Service; books != nil {
		r.view = web.New(books, web.Options{Guard: c.Tokens.guard(basic), Anchors: c.Tools.Anchors, Logger: c.Tools.Logger})
		r.Handle("GET /{$}", http.RedirectHandler("/ui/", http.StatusFound))
	}
	r.Handle("/healthz", &health{books: c.Tools.Service, logger: c.Tools.Logger})
	r.Handle("/", c.Tokens.guard(bearer)(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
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

func (r *routes) mount(path string, handler http.Handler) {
	r.Handle(path, handler)
	r.Handle(path+"/", handler)
}

func (r *routes) close() {
	for _, handler := range r.tools {
		handler.Close()
	}
}
