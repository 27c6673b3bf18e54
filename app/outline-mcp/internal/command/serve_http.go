package command

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/httpserver"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

// These two have no variables: one left in a shell's profile would turn every
// client's stdio server into an HTTP server.
const (
	flagHTTP = "mcp-http"
	flagBind = "bind"
)

func httpFlag() cli.Flag {
	return &cli.BoolFlag{
		Name: flagHTTP, Local: true,
		Usage: "serve MCP over HTTP, with the browser view; tokens come from " + httpserver.TokenVariable + " and " + httpserver.ReadTokenVariable,
	}
}

func bindFlag() cli.Flag {
	return &cli.StringFlag{
		Name: flagBind, Value: httpserver.DefaultBind, Local: true,
		Usage: "the `HOST:PORT` of --" + flagHTTP + "; beyond loopback it needs a token and a database URL",
	}
}

// serveHTTP judges the address and the tokens before it opens the store, which may create one.
func serveHTTP(ctx context.Context, w *workspace, profile mcp.Profile) error {
	address, err := httpserver.Resolve(ctx, w.cmd.String(flagBind))
	if err != nil {
		return err
	}
	tokens := httpserver.Tokens{Full: os.Getenv(httpserver.TokenVariable), Read: os.Getenv(httpserver.ReadTokenVariable)}
	if err := tokens.Check(address); err != nil {
		return err
	}
	if profile != mcp.ProfileCode {
		if err := w.openStore(ctx, !address.Addr().IsLoopback()); err != nil {
			return err
		}
	}
	options := w.serverOptions()
	options.Tools = profile
	// A .outline-book near the server says nothing about its callers.
	options.DefaultBook = func() (string, error) { return strings.TrimSpace(w.cmd.String(flagBook)), nil }
	return errors.Join(httpserver.Run(ctx, httpserver.Config{Address: address, Tokens: tokens, Tools: options}), w.close())
}
