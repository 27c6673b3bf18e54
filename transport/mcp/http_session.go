package mcp

import (
	"net/http"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools"
)

const (
	sessionPrefix = "mcp-session-"
	maxSelections = 10_000
)

func isModern(r *http.Request) bool {
	return protocol.IsModernProtocol(r.Header.Get(protocol.HeaderProtocolVersion))
}

// sessionOf returns the request's session id, or "" if it has none that could be
// its own alone: the session-less revision has no ids, and one that lacks our
// form, such as "1", may be anybody's.
func sessionOf(r *http.Request) string {
	id := r.Header.Get(server.HeaderKeySessionID)
	random, ours := strings.CutPrefix(id, sessionPrefix)
	if _, err := book.ParseID(random); err != nil || !ours || isModern(r) {
		return ""
	}
	return id
}

// sessionIDs refuses no id, so that a client carries on after a restart or on
// another replica. Some clients never recover from a 404.
type sessionIDs struct{}

func (sessionIDs) Generate() string               { return sessionPrefix + book.NewID().String() }
func (sessionIDs) Validate(string) (bool, error)  { return false, nil }
func (sessionIDs) Terminate(string) (bool, error) { return false, nil }

// selections holds the selected books of the sessions that used theirs last.
type selections struct{ slugs *lru.Cache[string, string] }

func newSelections(most int) selections {
	slugs, _ := lru.New[string, string](most) // it fails only for a size below 1
	return selections{slugs}
}

func (s selections) of(session string) tools.Selection { return selection{s, session} }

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
