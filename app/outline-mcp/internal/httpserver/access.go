package httpserver

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// The variables that hold the tokens. They have no flags, which other users of a machine can see.
const (
	TokenVariable     = "OUTLINE_MCP_HTTP_TOKEN"
	ReadTokenVariable = "OUTLINE_MCP_HTTP_READ_TOKEN"
)

// Tokens are the shared secrets; "" is unset. With either one set, every caller needs one.
type Tokens struct{ Full, Read string }

// Check refuses tokens with which it is not safe to serve at an address.
func (t Tokens) Check(address netip.AddrPort) error {
	switch {
	case !t.required() && !address.Addr().IsLoopback():
		return fault.Invalid.Errorf("%s is not a loopback address, so anyone who reaches it could read and change every book: set %s (make one with `openssl rand -hex 32`), or bind %s",
			address, TokenVariable, DefaultBind)
	case t.required() && t.Full == t.Read:
		return fault.Invalid.Errorf("%s and %s are the same, so readers could write: give them different values", TokenVariable, ReadTokenVariable)
	}
	return nil
}

func (t Tokens) required() bool { return t != Tokens{} }

// mode describes the tokens without showing them.
func (t Tokens) mode() string {
	switch {
	case t.Full != "" && t.Read != "":
		return "token and read token"
	case t.Full != "":
		return "token"
	case t.Read != "":
		return "read token"
	}
	return "none"
}

type rights int

const (
	noRights rights = iota
	readRights
	fullRights
)

func (t Tokens) rightsOf(secret string) rights {
	// Hashes are compared, so that the time taken does not tell a token's length either.
	given := sha256.Sum256([]byte(secret))
	is := func(token string) bool {
		want := sha256.Sum256([]byte(token))
		return subtle.ConstantTimeCompare(given[:], want[:]) == 1 && token != ""
	}
	switch full, read := is(t.Full), is(t.Read); {
	case full:
		return fullRights
	case read:
		return readRights
	}
	return noRights
}

// scheme is a way to present a token.
type scheme struct {
	secretOf          func(*http.Request) string
	challenge, advice string
}

var (
	bearer = scheme{
		secretOf: func(r *http.Request) string {
			if secret, found := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); found {
				return secret
			}
			return ""
		},
		challenge: `Bearer realm="outline-mcp"`,
		advice:    "Unauthorized. Send the header Authorization: Bearer TOKEN.",
	}
	basic = scheme{
		secretOf: func(r *http.Request) string {
			_, password, _ := r.BasicAuth()
			return password
		},
		challenge: `Basic realm="outline-mcp", charset="UTF-8"`,
		advice:    "Unauthorized. Log in with any user name, and the token as the password.",
	}
)

// admit returns the caller's rights. If there are none it has answered the request.
func (t Tokens) admit(w http.ResponseWriter, r *http.Request, by scheme) rights {
	switch {
	case !t.required() && !isLocalHost(r.Host):
		// A site that points its name at 127.0.0.1 still sends that name.
		http.Error(w, "Forbidden. Without "+TokenVariable+" this server answers only as localhost, 127.0.0.1 or [::1].", http.StatusForbidden)
		return noRights
	case hasForeignOrigin(r):
		http.Error(w, "Forbidden. Pages of another origin may not call this server.", http.StatusForbidden)
		return noRights
	case !t.required():
		return fullRights
	}
	granted := t.rightsOf(by.secretOf(r))
	if granted == noRights {
		w.Header().Set("WWW-Authenticate", by.challenge)
		http.Error(w, by.advice, http.StatusUnauthorized)
	}
	return granted
}

func (t Tokens) guard(by scheme) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if t.admit(w, r, by) != noRights {
				next.ServeHTTP(w, r)
			}
		})
	}
}

func isLocalHost(host string) bool {
	if name, port, err := net.SplitHostPort(host); err == nil {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return false
		}
		host = name
	}
	return strings.EqualFold(host, "localhost") || host == "127.0.0.1" || host == "[::1]" || host == "::1"
}

// hasForeignOrigin also covers GET, which http.CrossOriginProtection lets through
// and which opens an event stream here. The scheme cannot be compared: a proxy may have ended TLS.
func hasForeignOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin != "" && !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host)
}
