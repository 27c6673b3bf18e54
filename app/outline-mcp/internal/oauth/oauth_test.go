package oauth

import (
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-jose/go-jose/v4"
)

func TestSettingsAreCheckedAndTidied(t *testing.T) {
	const issuer = "https://login.example/"
	for given, want := range map[string]string{
		"https://Notes.Example:443/":          "https://notes.example",
		"https://notes.example:8443/mcp/\r\n": "https://notes.example:8443",
		"http://[::1]:1":                      "http://[::1]:1",
	} {
		if s, err := ParseSettings(issuer, given, "openid, email"); err != nil || s.PublicURL != want || s.Issuer != issuer || len(s.Scopes) != 2 {
			t.Errorf("%q: %+v, %v", given, s, err)
		}
	}
	for _, c := range [][4]string{
		{issuer, "", "", "needs --public-url"},
		{issuer, "notes.example", "", "no path"},
		{issuer, "https://notes.example/notes", "", "no path"},
		{issuer, "https://kim:hunter2@notes.example", "", "no path"},
		{issuer, "http://notes.example", "", "in the clear"},
		{issuer, "https://notes.example", `a"b`, "--oidc-scopes"},
		{"http://login.example", "https://notes.example", "", "loopback alone"},
		{issuer + ".well-known/openid-configuration", "https://notes.example", "", "the issuer itself"},
	} {
		if _, err := ParseSettings(c[0], c[1], c[2]); err == nil || !strings.Contains(err.Error(), c[3]) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", c, err)
		}
	}
}

// keyServer answers as a provider, with no socket.
type keyServer struct {
	keys   jose.JSONWebKeySet
	isDown bool
}

func (s *keyServer) RoundTrip(r *http.Request) (*http.Response, error) {
	response := httptest.NewRecorder()
	switch {
	case s.isDown:
		response.WriteHeader(http.StatusBadGateway)
	case r.URL.Path == "/keys":
		_ = json.NewEncoder(response).Encode(s.keys)
	default:
		fmt.Fprint(response, `{"issuer":"https://login.example","jwks_uri":"https://login.example/keys"}`)
	}
	return response.Result(), nil
}

func TestAWithdrawnKeyEndsOnceTheProviderAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		public, private, _ := ed25519.GenerateKey(nil)
		signer, _ := jose.NewSigner(jose.SigningKey{Algorithm: jose.EdDSA, Key: private}, nil)
		signed, _ := signer.Sign([]byte(`{"iss":"https://login.example","aud":"https://notes.example","sub":"kim","exp":4000000000,"groups":"staff"}`))
		token, _ := signed.CompactSerialize()
		server := &keyServer{keys: jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: public}}}}
		p := NewProvider(Settings{Issuer: "https://login.example", PublicURL: "https://notes.example"})
		p.client = &http.Client{Transport: server}
		expect := func(when string, admitted bool) {
			t.Helper()
			login, err := p.Verify(t.Context(), token, "/mcp")
			if (err == nil) != admitted || admitted && fmt.Sprint(login) != "{kim  [staff]}" {
				t.Errorf("%s: %v, %v", when, login, err)
			}
			synctest.Wait()
		}

		expect("at first", true)
		server.keys, server.isDown = jose.JSONWebKeySet{}, true
		time.Sleep(keysLifetime)
		expect("while the provider is down", true)
		server.isDown = false
		time.Sleep(retryPause)
		expect("once it is back", false)
	})
}
