package e2e

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/zitadel/oidc/v3/pkg/crypto"
	"github.com/zitadel/oidc/v3/pkg/op"
)

// oauthSite is a server behind a proxy, whose address is its --public-url, with a provider.
type oauthSite struct {
	*user
	*oidcProvider
	server *httpServer
}

func newOAuthSite(t *testing.T, p *oidcProvider) oauthSite {
	t.Helper()
	u := newUser(t)
	u.ok("call", "init", `{"slug":"team","title":"Team"}`)
	u.ok("access", "add", "ada", "--role", "write", "--oidc", "email="+strings.ToLower(adaEmail))
	proxy := httptest.NewUnstartedServer(nil)
	t.Cleanup(proxy.Close)
	public := "http://" + proxy.Listener.Addr().String()
	server := u.serveHTTP("--oidc-issuer", p.issuer, "--public-url", public)
	behind, _ := url.Parse(server.url)
	proxy.Config.Handler = httputil.NewSingleHostReverseProxy(behind)
	proxy.Start()
	server.url = public
	return oauthSite{u, p, server}
}

type claims = map[string]any

// claims are those of Ada's token, but for the changes. nil leaves one out.
func (s oauthSite) claims(changes claims) claims {
	all := claims{
		"iss": s.issuer, "aud": s.server.url + "/mcp", "exp": time.Now().Add(time.Hour).Unix(),
		"sub": adaSubject, "email": adaEmail, "email_verified": true,
	}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	return all
}

func (s oauthSite) sign(key op.SigningKey, changes claims) string {
	s.t.Helper()
	signer, err := op.SignerFromKey(key)
	if err != nil {
		s.t.Fatal(err)
	}
	token, err := crypto.Sign(s.claims(changes), signer)
	if err != nil {
		s.t.Fatal(err)
	}
	return token
}

// knock returns how the server answers a ping with a token.
func (s oauthSite) knock(token, path string) (status int, challenge, body string) {
	s.t.Helper()
	c := s.server.client(token)
	status, header, body := c.do(c.newRequest(http.MethodPost, path, strings.NewReader(requestLine(1, "ping", "{}"))))
	return status, header.Get("WWW-Authenticate"), body
}

func (s oauthSite) expect(what, token string, want int) {
	s.t.Helper()
	if status, _, body := s.knock(token, "/mcp"); status != want {
		s.t.Errorf("%s: status %d, want %d: %s", what, status, want, body)
	}
}

func TestTheTypeScriptClientLogsInAndWrites(t *testing.T) {
	packages := os.Getenv("OUTLINE_MCP_TEST_TYPESCRIPT_CLIENT")
	if packages == "" {
		t.Skip("OUTLINE_MCP_TEST_TYPESCRIPT_CLIENT is not set: run scripts/test")
	}
	s := newOAuthSite(t, startProvider(t))
	for _, line := range []string{"sdk", "client"} {
		for _, path := range []string{"/mcp/team", "/mcp?book=team"} {
			client := exec.CommandContext(t.Context(), "node", "testdata/oauth_client.mjs", packages, line, s.server.url+path, oauthClientID, oauthCallback)
			client.Env = s.env
			output, err := client.CombinedOutput()
			if err != nil {
				t.Fatalf("%s at %s: %v\n%s", line, path, err, output)
			}
			contains(t, string(output), "Written through "+line, "(book: team")
		}
		contains(t, s.ok("call", "book_history", `{"book":"team","limit":1}`), "ada (authenticated) via typescript-"+line)
	}
}

// sharedSecret signs with HMAC, which no public key can check.
type sharedSecret struct{ signingKey }

func (sharedSecret) Key() any                                    { return make([]byte, 32) }
func (sharedSecret) SignatureAlgorithm() jose.SignatureAlgorithm { return jose.HS256 }

func TestOnlyTheProvidersTokensForThisServerAreTaken(t *testing.T) {
	s, other := newOAuthSite(t, startProvider(t)), startProvider(t)
	public, good := s.server.url, s.sign(s.key, nil)
	for _, audience := range []any{public, public + "/", public + "/mcp", []string{"other", public + "/mcp"}} {
		s.expect("a good token", s.sign(s.key, claims{"aud": audience}), http.StatusOK)
	}

	encode := func(part claims) string {
		text, _ := json.Marshal(part)
		return base64.RawURLEncoding.EncodeToString(text)
	}
	parts := strings.Split(good, ".")
	for name, token := range map[string]string{
		"expired":                    s.sign(s.key, claims{"exp": time.Now().Add(-time.Second).Unix()}),
		"without an expiry":          s.sign(s.key, claims{"exp": nil}),
		"not valid yet":              s.sign(s.key, claims{"nbf": time.Now().Add(30 * time.Minute).Unix()}),
		"unsigned":                   encode(claims{"alg": "none"}) + "." + parts[1] + ".",
		"without its signature":      parts[0] + "." + parts[1] + ".",
		"altered":                    parts[0] + "." + encode(s.claims(claims{"sub": "other"})) + "." + parts[2],
		"signed with a secret":       s.sign(sharedSecret{s.key}, nil),
		"of a foreign issuer":        s.sign(other.key, claims{"iss": other.issuer}),
		"with a foreign issuer":      s.sign(s.key, claims{"iss": other.issuer}),
		"with a foreign key":         s.sign(other.key, nil),
		"with a key under our name":  s.sign(signingKey{s.key.id, other.key.private}, nil),
		"for another server":         s.sign(s.key, claims{"aud": "https://other.example/mcp"}),
		"for a longer address":       s.sign(s.key, claims{"aud": public + "0/mcp"}),
		"for the client (ID token)":  s.sign(s.key, claims{"aud": oauthClientID}),
		"for one book's address":     s.sign(s.key, claims{"aud": public + "/mcp/team"}),
		"without an audience":        s.sign(s.key, claims{"aud": nil}),
		"without a subject":          s.sign(s.key, claims{"sub": nil}),
		"opaque":                     "2YotnFZFEjr1zCsicMWpAA",
		"made of three other things": "a.b.c",
	} {
		status, challenge, body := s.knock(token, "/mcp")
		if status != http.StatusUnauthorized || !strings.Contains(challenge, `error="invalid_token"`) || strings.Contains(body, token) {
			t.Errorf("a token that is %s: %d, %s, %s", name, status, challenge, body)
		}
	}
}

// settle allows for go-oidc, which stores fetched keys just after it has answered with them.
func (s oauthSite) settle(token string, want int) {
	if status, _, _ := s.knock(token, "/mcp"); status != want {
		time.Sleep(time.Second)
	}
}

func TestRotatedKeysWork(t *testing.T) {
	s := newOAuthSite(t, startProvider(t))
	old := s.sign(s.key, nil)
	s.expect("the first key", old, http.StatusOK)
	s.change(func() { s.key = newSigningKey(t) })
	fresh := s.sign(s.key, nil)
	s.settle(fresh, http.StatusOK)
	s.expect("the new key", fresh, http.StatusOK)
	s.settle(old, http.StatusUnauthorized)
	s.expect("the withdrawn key", old, http.StatusUnauthorized)

	s.change(func() { s.isDown = true })
	s.expect("a known key while the provider is down", fresh, http.StatusOK)
	s.expect("an unknown key while it is down", s.sign(newSigningKey(t), nil), http.StatusServiceUnavailable)
}

func TestTheServerStartsWhileTheProviderIsDown(t *testing.T) {
	p := startProvider(t)
	p.change(func() { p.isDown = true })
	s := newOAuthSite(t, p)
	s.server.await("logins fail until it can")
	s.expect("a login", s.sign(s.key, nil), http.StatusServiceUnavailable)
	s.expect("a personal token", s.addAccess("bo", "--role", "read"), http.StatusOK)
	p.change(func() { p.isDown = false })
	s.expect("a login once it is back", s.sign(s.key, nil), http.StatusOK)
}

func TestChallengesLeadToTheMetadata(t *testing.T) {
	s := newOAuthSite(t, startProvider(t))
	const wellKnown = "/.well-known/oauth-protected-resource"
	for _, path := range []string{"/mcp", "/mcp/team", "/mcp/absent"} {
		status, challenge, _ := s.knock("", path)
		want := `Bearer realm="outline-mcp", resource_metadata="` + s.server.url + wellKnown + path + `", scope="openid email"`
		if status != http.StatusUnauthorized || challenge != want {
			t.Errorf("%s: %d %s, want 401 %s", path, status, challenge, want)
		}
	}
	for _, path := range []string{"", "/mcp", "/mcp/team", "/mcp/absent"} {
		contains(t, s.server.client("").get(wellKnown+path, http.StatusOK),
			`"resource":"`+s.server.url+cmp.Or(path, "/mcp")+`"`, `"authorization_servers":["`+s.issuer+`"]`, `"scopes_supported":["openid","email"]`)
	}
	s.server.client("").get(wellKnown+"/other", http.StatusNotFound)
}

func TestALoginHasTheRightsOfItsEntries(t *testing.T) {
	s := newOAuthSite(t, startProvider(t))
	bo := claims{"sub": "user-18", "email": "bo@team.example", "groups": []string{"sales", "engineers"}}
	for name, changes := range map[string]claims{
		"a stranger": bo, "an unverified email": {"email_verified": false}, "an email not said to be verified": {"email_verified": nil},
	} {
		status, challenge, _ := s.knock(s.sign(s.key, changes), "/mcp")
		if status != http.StatusForbidden || !strings.Contains(challenge, `error="insufficient_scope"`) {
			t.Errorf("%s: %d %s", name, status, challenge)
		}
	}

	c := s.server.client(s.sign(s.key, bo))
	s.ok("access", "add", "engineers", "--role", "write", "--oidc", "groups=engineers")
	c.ok("node_create", `{"book":"team","title":"From the group"}`)
	contains(t, c.ok("book_history", `{"book":"team"}`), "bo@team.example (authenticated) via test-client")

	s.ok("access", "add", "bo", "--role", "read", "--oidc", "sub=user-18")
	s.ok("access", "revoke", "bo")
	s.expect("a revoked member of the group", c.token, http.StatusForbidden)
	s.expect("another person", s.sign(s.key, nil), http.StatusOK)
}
