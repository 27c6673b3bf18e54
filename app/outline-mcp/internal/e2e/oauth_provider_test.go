package e2e

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

// The one client that the provider knows, and the one person who logs in.
const (
	oauthClientID = "test-connector"
	oauthCallback = "http://127.0.0.1/callback"
	adaSubject    = "user-17"
	adaEmail      = "Ada@team.example"
)

// oidcProvider is zitadel's OpenID provider on loopback, and its storage. The
// embedded interface stands for the methods that the code flow never calls.
type oidcProvider struct {
	op.Storage
	issuer string

	mu     sync.Mutex
	key    signingKey
	logins map[string]*oidcLogin // by id and by code
	isDown bool
}

type resourceKey struct{}

func startProvider(t *testing.T) *oidcProvider {
	t.Helper()
	mux := http.NewServeMux()
	p := &oidcProvider{key: newSigningKey(t), logins: map[string]*oidcLogin{}}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	p.issuer = server.URL
	zitadel, err := op.NewProvider(&op.Config{CodeMethodS256: true, CryptoKey: [32]byte{1}}, p, op.StaticIssuer(p.issuer), op.WithAllowInsecure())
	if err != nil {
		t.Fatal(err)
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.isDown {
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}
		// The library does not read the resource of RFC 8707, which becomes the audience.
		zitadel.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), resourceKey{}, r.URL.Query().Get("resource"))))
	})
	mux.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		next := op.AuthCallbackURL(zitadel)(op.ContextWithIssuer(r.Context(), p.issuer), r.URL.Query().Get("id"))
		http.Redirect(w, r, next, http.StatusFound)
	})
	return p
}

// change runs between two requests.
func (p *oidcProvider) change(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

func (p *oidcProvider) CreateAuthRequest(ctx context.Context, request *oidc.AuthRequest, _ string) (op.AuthRequest, error) {
	if request.CodeChallengeMethod != oidc.CodeChallengeMethodS256 {
		return nil, errors.New("PKCE is required")
	}
	resource, _ := ctx.Value(resourceKey{}).(string)
	l := &oidcLogin{AuthRequest: request, id: rand.Text(), resource: resource}
	p.logins[l.id] = l
	return l, nil
}

func (p *oidcProvider) AuthRequestByID(_ context.Context, id string) (op.AuthRequest, error) {
	if l := p.logins[id]; l != nil {
		return l, nil
	}
	return nil, errors.New("no such login")
}

func (p *oidcProvider) AuthRequestByCode(ctx context.Context, code string) (op.AuthRequest, error) {
	return p.AuthRequestByID(ctx, "code "+code)
}

func (p *oidcProvider) SaveAuthCode(_ context.Context, id, code string) error {
	p.logins["code "+code] = p.logins[id]
	return nil
}

func (p *oidcProvider) DeleteAuthRequest(_ context.Context, id string) error {
	delete(p.logins, id)
	return nil
}

func (*oidcProvider) CreateAccessToken(context.Context, op.TokenRequest) (string, time.Time, error) {
	return rand.Text(), time.Now().Add(time.Hour), nil
}

func (*oidcProvider) GetPrivateClaimsFromScopes(context.Context, string, string, []string) (map[string]any, error) {
	return map[string]any{"email": adaEmail, "email_verified": true}, nil
}

func (*oidcProvider) SetUserinfoFromScopes(_ context.Context, info *oidc.UserInfo, subject, _ string, _ []string) error {
	info.Subject = subject
	return nil
}

func (*oidcProvider) GetClientByClientID(_ context.Context, id string) (op.Client, error) {
	if id != oauthClientID {
		return nil, errors.New("no such client")
	}
	return connector{}, nil
}

func (p *oidcProvider) SigningKey(context.Context) (op.SigningKey, error) { return p.key, nil }
func (p *oidcProvider) KeySet(context.Context) ([]op.Key, error) {
	return []op.Key{publicKey{p.key}}, nil
}

func (*oidcProvider) SignatureAlgorithms(context.Context) ([]jose.SignatureAlgorithm, error) {
	return []jose.SignatureAlgorithm{jose.ES256}, nil
}

type signingKey struct {
	id      string
	private *ecdsa.PrivateKey
}

func newSigningKey(t *testing.T) signingKey {
	t.Helper()
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	return signingKey{rand.Text(), private}
}

func (k signingKey) ID() string                                { return k.id }
func (k signingKey) Key() any                                  { return k.private }
func (signingKey) SignatureAlgorithm() jose.SignatureAlgorithm { return jose.ES256 }

type publicKey struct{ signingKey }

func (k publicKey) Key() any                         { return &k.private.PublicKey }
func (publicKey) Algorithm() jose.SignatureAlgorithm { return jose.ES256 }
func (publicKey) Use() string                        { return "sig" }

// oidcLogin is a request for authorization, which Ada grants at once.
type oidcLogin struct {
	*oidc.AuthRequest
	id, resource string
}

func (l *oidcLogin) GetID() string         { return l.id }
func (l *oidcLogin) GetAudience() []string { return []string{l.resource} }
func (l *oidcLogin) GetClientID() string   { return l.ClientID }
func (l *oidcLogin) GetNonce() string      { return l.Nonce }
func (l *oidcLogin) GetScopes() []string   { return l.Scopes }
func (*oidcLogin) GetACR() string          { return "" }
func (*oidcLogin) GetAMR() []string        { return nil }
func (*oidcLogin) GetAuthTime() time.Time  { return time.Now() }
func (*oidcLogin) GetSubject() string      { return adaSubject }
func (*oidcLogin) Done() bool              { return true }

func (l *oidcLogin) GetCodeChallenge() *oidc.CodeChallenge {
	return &oidc.CodeChallenge{Challenge: l.CodeChallenge, Method: l.CodeChallengeMethod}
}

// connector is a public client that gets its access tokens as JWTs.
type connector struct{}

func (connector) GetID() string                       { return oauthClientID }
func (connector) RedirectURIs() []string              { return []string{oauthCallback} }
func (connector) PostLogoutRedirectURIs() []string    { return nil }
func (connector) ApplicationType() op.ApplicationType { return op.ApplicationTypeNative }
func (connector) AuthMethod() oidc.AuthMethod         { return oidc.AuthMethodNone }
func (connector) ResponseTypes() []oidc.ResponseType {
	return []oidc.ResponseType{oidc.ResponseTypeCode}
}
func (connector) GrantTypes() []oidc.GrantType         { return []oidc.GrantType{oidc.GrantTypeCode} }
func (connector) LoginURL(id string) string            { return "/login?id=" + id }
func (connector) AccessTokenType() op.AccessTokenType  { return op.AccessTokenTypeJWT }
func (connector) IDTokenLifetime() time.Duration       { return time.Hour }
func (connector) DevMode() bool                        { return false }
func (connector) IsScopeAllowed(string) bool           { return false }
func (connector) IDTokenUserinfoClaimsAssertion() bool { return false }
func (connector) ClockSkew() time.Duration             { return 0 }

func (connector) RestrictAdditionalIdTokenScopes() func([]string) []string     { return allScopes } //nolint:revive,staticcheck // The library names it.
func (connector) RestrictAdditionalAccessTokenScopes() func([]string) []string { return allScopes }

func allScopes(scopes []string) []string { return scopes }
