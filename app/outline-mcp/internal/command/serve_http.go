package command

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/httpserver"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/oauth"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

// These two have no variables: one left in a shell's profile would turn every
// client's stdio server into an HTTP server.
const (
	flagHTTP = "mcp-http"
	flagBind = "bind"
)

const (
	flagIssuer    = "oidc-issuer"
	flagPublicURL = "public-url"
	flagScopes    = "oidc-scopes"
)

func oauthFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: flagPublicURL, Sources: fromEnv(flagPublicURL), Local: true, Usage: "the `URL` at which clients reach --" + flagHTTP + "; every caller then needs a token"},
		&cli.StringFlag{Name: flagIssuer, Sources: fromEnv(flagIssuer), Local: true, Usage: "accept the OAuth tokens of the OpenID provider at `URL`; needs --" + flagPublicURL},
		&cli.StringFlag{Name: flagScopes, Sources: fromEnv(flagScopes), Local: true, Value: oauth.DefaultScopes, Usage: "the `SCOPES` that clients should ask that provider for"},
	}
}

func httpFlag() cli.Flag {
	return &cli.BoolFlag{
		Name: flagHTTP, Local: true,
		Usage: "serve MCP over HTTP, with the browser view; tokens come from 'outline-mcp access', " + httpserver.TokenVariable + " and " + httpserver.ReadTokenVariable,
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
	if tokens != (httpserver.Tokens{}) || !mayHaveAccessList(w.cmd, profile) {
		if err := tokens.Check(address); err != nil {
			return err
		}
	}
	login, err := oauthSettings(w.cmd)
	if err != nil {
		return err
	}
	if profile != mcp.ProfileCode {
		if err := w.openStore(ctx, !address.Addr().IsLoopback()); err != nil {
			return err
		}
	}
	w.KeepEmbedded(ctx)
	options := w.ServerOptions()
	options.Tools = profile
	config := httpserver.Config{Address: address, Tokens: tokens, Access: w.accessList(), OAuth: login, Tools: options}
	if w.Store != nil {
		config.DatabaseURL = w.Store.Location.PublicURL()
	}
	return errors.Join(httpserver.Run(ctx, config), w.Close())
}

// mayHaveAccessList reports whether it takes the store to tell if callers need a token.
func mayHaveAccessList(cmd *cli.Command, profile mcp.Profile) bool {
	location, err := storeLocation(cmd, true)
	if err != nil || profile == mcp.ProfileCode {
		return false
	}
	if location.Kind == stores.Embedded && !cmd.IsSet(flagIssuer) {
		_, err = os.Stat(location.Path)
	}
	return err == nil
}

// oauthSettings refuses a value that is set but blank, as a variable that failed to expand is.
func oauthSettings(cmd *cli.Command) (oauth.Settings, error) {
	for _, flag := range []string{flagIssuer, flagPublicURL} {
		if cmd.IsSet(flag) && strings.TrimSpace(cmd.String(flag)) == "" {
			return oauth.Settings{}, fault.Invalid.Errorf("--%s is blank: give it or %s a URL, or remove it", flag, envName(flag))
		}
	}
	return oauth.ParseSettings(cmd.String(flagIssuer), cmd.String(flagPublicURL), cmd.String(flagScopes))
}
