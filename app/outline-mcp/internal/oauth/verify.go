package oauth

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/outlinemcp/outline-mcp/core/access"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// algorithms are all that have a public key. The provider lists only those of its ID tokens.
var algorithms = []string{
	oidc.RS256, oidc.RS384, oidc.RS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.EdDSA,
}

// Verify checks an access token for the resource at a path, and returns whose it
// is. The error is fault.Unavailable if the provider's keys cannot be had.
// Any other says what is wrong with the token.
func (p *Provider) Verify(ctx context.Context, token, path string) (access.Login, error) {
	if strings.Count(token, ".") != 2 {
		return access.Login{}, errors.New("it is neither a token of this server nor a JWT")
	}
	keys := &watchedKeys{provider: p}
	// The audience is checked below, since more than one names this server.
	config := &oidc.Config{SkipClientIDCheck: true, SupportedSigningAlgs: algorithms}
	verified, err := oidc.NewVerifier(p.Issuer, keys, config).Verify(ctx, token)
	if keys.failure != nil {
		return access.Login{}, fault.Unavailable.Errorf("cannot get the keys of the OpenID provider: %w", keys.failure)
	}
	if err != nil {
		return access.Login{}, err
	}
	ours := []string{p.PublicURL, p.PublicURL + "/mcp", p.PublicURL + strings.TrimSuffix(path, "/")}
	if !slices.ContainsFunc(verified.Audience, func(audience string) bool { return slices.Contains(ours, strings.TrimSuffix(audience, "/")) }) {
		return access.Login{}, fmt.Errorf("its audience is %q, but must be %s", verified.Audience, p.PublicURL+"/mcp")
	}
	return loginOf(verified)
}

func loginOf(token *oidc.IDToken) (access.Login, error) {
	// Providers differ in the types of these claims.
	var claims struct {
		Email         any `json:"email"`
		EmailVerified any `json:"email_verified"`
		Groups        any `json:"groups"`
	}
	if err := token.Claims(&claims); err != nil {
		return access.Login{}, err
	}
	if token.Subject == "" {
		return access.Login{}, errors.New("it has no subject")
	}
	login := access.Login{Subject: token.Subject}
	if claims.EmailVerified == true || claims.EmailVerified == "true" {
		login.Email, _ = claims.Email.(string)
	}
	groups, isList := claims.Groups.([]any)
	if !isList {
		groups = []any{claims.Groups}
	}
	for _, group := range groups {
		if name, isText := group.(string); isText {
			login.Groups = append(login.Groups, name)
		}
	}
	return login, nil
}

// watchedKeys tells a provider that is down from a bad signature, which the library's verifier does not.
type watchedKeys struct {
	provider *Provider
	failure  error
}

func (w *watchedKeys) VerifySignature(ctx context.Context, token string) ([]byte, error) {
	keys, err := w.provider.keySet(ctx)
	if err != nil {
		w.failure = err
		return nil, err
	}
	payload, err := keys.VerifySignature(ctx, token)
	if errors.Unwrap(err) != nil { // only a failed fetch has a cause
		w.failure = err
	}
	return payload, err
}
