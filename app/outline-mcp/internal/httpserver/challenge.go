package httpserver

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/access"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

// The error codes of RFC 6750.
const (
	invalidToken      = "invalid_token"
	insufficientScope = "insufficient_scope"
)

// refusal says why a request has no caller. The zero value is a request without a token.
type refusal struct{ code, reason string }

func (r *refusal) Error() string { return r.reason }

// withoutEntry tells a person what their login holds, for whoever keeps the access list.
func withoutEntry(login access.Login) *refusal {
	return &refusal{insufficientScope, fmt.Sprintf("You are logged in, but the access list gives you no rights. Your token has sub %q, the verified email %q and the groups %q.",
		login.Subject, login.Email, login.Groups)}
}

func refuseBasic(w http.ResponseWriter, _ *http.Request, _ *refusal) {
	w.Header().Set("WWW-Authenticate", `Basic realm="outline-mcp", charset="UTF-8"`)
	http.Error(w, "Unauthorized. Log in with any user name, and the token as the password.", http.StatusUnauthorized)
}

func (g *gate) refuseBearer(w http.ResponseWriter, r *http.Request, refused *refusal) {
	challenge := `Bearer realm="outline-mcp"`
	if refused.code != "" {
		challenge += fmt.Sprintf(", error=%q", refused.code)
	}
	if p := g.provider; p != nil {
		challenge += fmt.Sprintf(", resource_metadata=%q", p.PublicURL+mcp.MetadataPath+resourceAt(r.URL.Path))
		if len(p.Scopes) > 0 {
			challenge += fmt.Sprintf(", scope=%q", strings.Join(p.Scopes, " "))
		}
	}
	status := http.StatusUnauthorized
	if refused.code == insufficientScope {
		status = http.StatusForbidden
	}
	w.Header().Set("WWW-Authenticate", challenge)
	http.Error(w, http.StatusText(status)+". "+cmp.Or(refused.reason, "Send the header Authorization: Bearer TOKEN."), status)
}

// serveMetadata needs no token, so it answers alike whether a book exists or not.
func (g *gate) serveMetadata(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, mcp.MetadataPath), "/")
	if path != "" && path != resourceAt(path) {
		http.NotFound(w, r)
		return
	}
	p := g.provider
	mcp.MetadataHandler(p.PublicURL+resourceAt(path), p.Issuer, p.Scopes).ServeHTTP(w, r)
}
