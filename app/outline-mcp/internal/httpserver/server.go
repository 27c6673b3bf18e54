// Package httpserver is the shared server: MCP, the browser view and the health
// check on one address, behind the access, Host and Origin rules.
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

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/oauth"
	"github.com/outlinemcp/outline-mcp/core/access"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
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
	// Access is nil without a store.
	Access *access.List
	OAuth  oauth.Settings
	// DatabaseURL is the store as the browser view names it, with no secret.
	DatabaseURL string
	// Tools.Logger is required. Without Tools.Service there is no browser view.
	Tools mcp.Options
}

// Run serves until ctx ends, and then lets the calls in flight finish.
func Run(ctx context.Context, c Config) error {
	routes, err := newRoutes(ctx, c)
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
	announce(ctx, c, routes.gate)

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

func announce(ctx context.Context, c Config, g *gate) {
	for variable, token := range map[string]string{TokenVariable: c.Tokens.Full, ReadTokenVariable: c.Tokens.Read} {
		if token != strings.TrimSpace(token) {
			c.Tools.Logger.Warn("a token begins or ends with a blank or a line break, which clients may be unable to send", "variable", variable)
		}
	}
	base := "http://" + c.Address.String()
	facts := []any{"address", c.Address.String(), "auth", g.mode(ctx), "mcp", base + "/mcp"}
	if c.Tools.Service != nil {
		facts = append(facts, "view", base+"/ui/")
	}
	c.Tools.Logger.Info("serving MCP over streamable HTTP", facts...)
	if g.provider != nil {
		go g.checkProvider(ctx)
	}
}
