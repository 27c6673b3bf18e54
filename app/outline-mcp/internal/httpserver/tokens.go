package httpserver

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/netip"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// The variables that hold the tokens. They have no flags, which other users of a machine can see.
const (
	TokenVariable     = "OUTLINE_MCP_HTTP_TOKEN"
	ReadTokenVariable = "OUTLINE_MCP_HTTP_READ_TOKEN"
)

// Tokens are the shared secrets; "" is unset. With either one set, every caller needs one.
type Tokens struct{ Full, Read string }

// Check refuses tokens with which alone it is not safe to serve at an address.
func (t Tokens) Check(address netip.AddrPort) error {
	switch {
	case !t.required() && !address.Addr().IsLoopback():
		return fault.Invalid.Errorf("%s is not a loopback address, so anyone who reaches it could read and change every book: give each caller a token with `outline-mcp access add`, set %s (make one with `openssl rand -hex 32`), or bind %s",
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
