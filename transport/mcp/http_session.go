package mcp

import (
	"context"
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"

	lru "github.com/hashicorp/golang-lru/v2"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	sessionPrefix   = "mcp-session-"
	maxSelections   = 10_000
	maxClientBytes  = 200
	maxSessionBytes = 2000
)

func isModern(r *http.Request) bool {
	return protocol.IsModernProtocol(r.Header.Get(protocol.HeaderProtocolVersion))
}

// sessionOf returns the request's session id, or "" if it has none that could be
// its own alone: the session-less revision has no ids, one that lacks our form,
// such as "1", may be anybody's, and one given to another account is theirs.
func sessionOf(r *http.Request) string {
	id := r.Header.Get(server.HeaderKeySessionID)
	random, ours := strings.CutPrefix(id, sessionPrefix)
	random, _, _ = strings.Cut(random, ".")
	caller, _ := service.CallerOf(r.Context())
	if _, err := book.ParseID(random); err != nil || !ours || isModern(r) || len(id) > maxSessionBytes || holderOf(id).account != caller.Account {
		return ""
	}
	return id
}

// holder is whom a session was given to. The id spells it out, so that any
// server knows the client's name, which only initialize tells. It proves nothing.
type holder struct{ account, client string }

func holderOf(session string) holder {
	_, encoded, _ := strings.Cut(session, ".")
	text, _ := base64.RawURLEncoding.DecodeString(encoded) // a garbled id only loses the name
	account, client, _ := strings.Cut(string(text), " ")
	return holder{account, client}
}

type sessionClientKey struct{}

// withSessionClient marks a call as one over HTTP, and says what its client was called at initialize.
func withSessionClient(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, sessionClientKey{}, name)
}

func clientOfSession(ctx context.Context) string {
	name, _ := ctx.Value(sessionClientKey{}).(string)
	return name
}

func overHTTP(ctx context.Context) bool { return ctx.Value(sessionClientKey{}) != nil }

// sessionIDs refuses no id, so that a client carries on after a restart or on
// another replica. Some clients never recover from a 404.
type sessionIDs struct{ holder holder }

func (sessionIDs) ResolveSessionIdManager(r *http.Request) server.SessionIdManager { //nolint:revive,staticcheck // The library names it.
	if r == nil { // the library's sweep of idle sessions
		return sessionIDs{}
	}
	caller, _ := service.CallerOf(r.Context())
	client := clientOfSession(r.Context())
	if len(client) > maxClientBytes {
		client = ""
	}
	return sessionIDs{holder{caller.Account, client}}
}

func (s sessionIDs) Generate() string {
	return sessionPrefix + book.NewID().String() + "." + base64.RawURLEncoding.EncodeToString([]byte(s.holder.account+" "+s.holder.client))
}

func (sessionIDs) Validate(string) (bool, error)  { return false, nil }
func (sessionIDs) Terminate(string) (bool, error) { return false, nil }

// selections holds the selected books of the sessions that used theirs last.
type selections struct{ slugs *lru.Cache[string, string] }

func newSelections(most int) selections {
	slugs, _ := lru.New[string, string](most) // it fails only for a size below 1
	return selections{slugs}
}

func (s selections) of(session string) call.Selection { return selection{s, session} }

func (s selections) forget(session string) { s.slugs.Remove(session) }

type selection struct {
	selections
	session string
}

func (s selection) Get() string {
	slug, _ := s.slugs.Get(s.session)
	return slug
}

func (s selection) Set(slug string) { s.slugs.Add(s.session, slug) }
