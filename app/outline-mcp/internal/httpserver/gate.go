package httpserver

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/oauth"
	"github.com/outlinemcp/outline-mcp/core/access"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// gate finds out who makes a request, and puts that caller in its context.
type gate struct {
	tokens    Tokens
	list      *access.List    // nil without a store
	provider  *oauth.Provider // nil without OAuth
	publicURL string
	// alwaysLocked is set where a token is needed even while the access list is empty.
	alwaysLocked bool
	readOnly     bool
	logger       *slog.Logger
}

func newGate(ctx context.Context, c Config) (*gate, error) {
	g := &gate{tokens: c.Tokens, list: c.Access, publicURL: c.OAuth.PublicURL, readOnly: c.Tools.ReadOnly, logger: c.Tools.Logger}
	if c.OAuth.Issuer != "" {
		if g.list == nil {
			return nil, fault.Invalid.Errorf("--oidc-issuer needs the access list, which is in the store, and --tools code opens none")
		}
		g.provider = oauth.NewProvider(c.OAuth)
	}
	if g.publicURL != "" && g.list == nil && !c.Tokens.required() {
		return nil, fault.Invalid.Errorf("with --public-url every caller needs a token, and --tools code opens no access list: set %s", TokenVariable)
	}
	g.alwaysLocked = c.Tokens.required() || g.provider != nil
	locked, err := g.locked(ctx)
	if err != nil {
		return nil, err
	}
	if c.Tokens.required() || !locked {
		if err := c.Tokens.Check(c.Address); err != nil {
			return nil, err
		}
	}
	// Whoever can reach the server from elsewhere must not get in once the list is emptied.
	g.alwaysLocked = g.alwaysLocked || !c.Address.Addr().IsLoopback() || g.publicURL != ""
	return g, nil
}

// locked reports whether callers need a token now.
func (g *gate) locked(ctx context.Context) (bool, error) {
	if g.alwaysLocked || g.list == nil {
		return g.alwaysLocked, nil
	}
	return g.list.InUse(ctx)
}

// mode describes the ways in, without showing a secret.
func (g *gate) mode(ctx context.Context) string {
	var ways []string
	if g.tokens.required() {
		ways = append(ways, g.tokens.mode())
	}
	if g.list != nil {
		if inUse, _ := g.list.InUse(ctx); inUse || g.alwaysLocked && len(ways) == 0 { // requests report a failing store
			ways = append(ways, "access list")
		}
	}
	if g.provider != nil {
		ways = append(ways, "OAuth")
	}
	if len(ways) == 0 {
		return "none"
	}
	return strings.Join(ways, ", ")
}

func (g *gate) checkProvider(ctx context.Context) {
	if err := g.provider.Check(ctx); err != nil && ctx.Err() == nil {
		g.logger.Warn("the OpenID provider of --oidc-issuer cannot be used, so logins fail until it can", "error", err)
	}
}

// forPrograms admits by a Bearer token.
func (g *gate) forPrograms(next http.Handler) http.Handler {
	return g.guard(next, g.bearerCaller, g.refuseBearer)
}

// forBrowsers admits by a token that is given as the password of a Basic login.
func (g *gate) forBrowsers(next http.Handler) http.Handler {
	return g.guard(next, func(r *http.Request) (service.Caller, error) {
		_, password, _ := r.BasicAuth()
		return g.holderOf(r.Context(), password)
	}, refuseBasic)
}

func (g *gate) guard(next http.Handler, identify func(*http.Request) (service.Caller, error), refuse func(http.ResponseWriter, *http.Request, *refusal)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hasForeignOrigin(r, g.publicURL) {
			http.Error(w, "Forbidden. Pages of another origin may not call this server.", http.StatusForbidden)
			return
		}
		caller, err := identify(r)
		if refused, isRefusal := errors.AsType[*refusal](err); isRefusal {
			var locked bool
			locked, err = g.locked(r.Context())
			switch {
			case err != nil:
			case locked:
				refuse(w, r, refused)
				return
			case !isLocalHost(r.Host):
				// A site that points its name at 127.0.0.1 still sends that name.
				http.Error(w, "Forbidden. Without "+TokenVariable+" or an access list this server answers only as localhost, 127.0.0.1 or [::1].", http.StatusForbidden)
				return
			}
		}
		if err != nil {
			g.fail(w, r, err)
			return
		}
		caller.ReadOnly = caller.ReadOnly || g.readOnly
		next.ServeHTTP(w, r.WithContext(service.WithCaller(r.Context(), caller)))
	})
}

func (g *gate) fail(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() == nil {
		g.logger.Error("a caller could not be checked", "error", err)
	}
	http.Error(w, "Unavailable. The server cannot check who is calling just now; its log has the cause.", http.StatusServiceUnavailable)
}

// holderOf returns the caller of a shared or a personal token.
func (g *gate) holderOf(ctx context.Context, secret string) (service.Caller, error) {
	if granted := g.tokens.rightsOf(secret); granted != noRights {
		return service.Caller{ReadOnly: granted == readRights}, nil
	}
	secret = strings.TrimSpace(secret)
	if secret == "" {
		return service.Caller{}, &refusal{}
	}
	if g.list != nil && access.IsToken(secret) {
		caller, err := g.list.AdmitToken(ctx, secret)
		if !errors.Is(err, access.ErrNoAccess) {
			return caller, err
		}
	}
	return service.Caller{}, &refusal{invalidToken, "The token is unknown, or has expired or been revoked."}
}

func (g *gate) bearerCaller(r *http.Request) (service.Caller, error) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return service.Caller{}, &refusal{}
	}
	if g.tokens.rightsOf(secret) == noRights { // a shared token may begin with a blank
		secret = strings.TrimLeft(secret, " ")
	}
	caller, err := g.holderOf(r.Context(), secret)
	if err == nil || g.provider == nil || secret == "" || access.IsToken(secret) {
		return caller, err
	}
	return g.loginCaller(r, secret)
}

func (g *gate) loginCaller(r *http.Request, token string) (service.Caller, error) {
	login, err := g.provider.Verify(r.Context(), token, resourceAt(r.URL.Path))
	if errors.Is(err, fault.Unavailable) {
		return service.Caller{}, err
	}
	if err != nil {
		return service.Caller{}, &refusal{invalidToken, "The token was refused: " + err.Error() + "."}
	}
	caller, err := g.list.AdmitLogin(r.Context(), login)
	if errors.Is(err, access.ErrNoAccess) {
		return service.Caller{}, withoutEntry(login)
	}
	return caller, err
}
