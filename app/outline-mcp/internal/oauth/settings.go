// Package oauth makes the HTTP server an OAuth resource server: it describes the
// resource to clients, and checks the access tokens of one OpenID provider.
package oauth

import (
	"net/netip"
	"net/url"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// DefaultScopes are those with which most providers put an email address in a token.
const DefaultScopes = "openid email"

// Settings name the provider and this server. The zero value is no OAuth.
type Settings struct {
	// Issuer is exactly the provider's issuer, a final slash included.
	Issuer string
	// PublicURL is the origin at which clients reach this server.
	PublicURL string
	// Scopes are what clients should ask the provider for. They give no rights here.
	Scopes []string
}

// ParseSettings checks the values of the flags. No error repeats a URL, which may hold a password.
func ParseSettings(issuer, publicURL, scopes string) (Settings, error) {
	s := Settings{Issuer: strings.TrimSpace(issuer), Scopes: strings.Fields(strings.ReplaceAll(scopes, ",", " "))}
	publicURL = strings.TrimSpace(publicURL)
	if publicURL != "" {
		public, ok := parseURL(publicURL)
		if !ok || strings.TrimSuffix(strings.TrimRight(public.Path, "/"), "/mcp") != "" {
			return Settings{}, fault.Invalid.Errorf("--public-url needs the address at which clients reach this server, with no path, such as https://notes.example")
		}
		if s.Issuer != "" && !isSafe(public) {
			return Settings{}, fault.Invalid.Errorf("--public-url must start with https://, unless it is on loopback: OAuth tokens may not travel in the clear")
		}
		defaultPort := map[string]string{"http": ":80", "https": ":443"}[public.Scheme]
		s.PublicURL = public.Scheme + "://" + strings.TrimSuffix(strings.ToLower(public.Host), defaultPort)
	}
	if s.Issuer == "" {
		return s, nil
	}
	switch provider, ok := parseURL(s.Issuer); {
	case !ok || !isSafe(provider):
		return Settings{}, fault.Invalid.Errorf("--oidc-issuer needs the provider's issuer, such as https://login.example/realms/team; http:// is for loopback alone")
	case strings.Contains(provider.Path, "/.well-known/"):
		return Settings{}, fault.Invalid.Errorf("--oidc-issuer needs the issuer itself: leave out /.well-known/ and what follows")
	case s.PublicURL == "":
		return Settings{}, fault.Invalid.Errorf("--oidc-issuer needs --public-url, since a token must be meant for that address")
	case strings.ContainsFunc(strings.Join(s.Scopes, ""), func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' }):
		return Settings{}, fault.Invalid.Errorf("--oidc-scopes needs scopes parted by spaces, in ASCII without quotes or backslashes")
	}
	return s, nil
}

func parseURL(text string) (*url.URL, bool) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil || strings.ContainsAny(text, `?#"\`) {
		return nil, false
	}
	return u, u.Scheme == "http" || u.Scheme == "https"
}

func isSafe(u *url.URL) bool {
	address, err := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || strings.EqualFold(u.Hostname(), "localhost") || err == nil && address.IsLoopback()
}
