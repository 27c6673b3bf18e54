package httpserver

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/access"
)

func configWithList(address netip.AddrPort, keeper access.Store) Config {
	c := configOf(address, Tokens{}, memory.New())
	c.Access = access.NewList(keeper, c.Tools.Service.Now)
	return c
}

func addAda(t *testing.T, c Config) (authorization string) {
	t.Helper()
	_, token, err := c.Access.Add(t.Context(), access.Request{Name: "ada", Role: access.Write})
	if err != nil {
		t.Fatal(err)
	}
	return "Bearer " + token
}

func expectStatus(t *testing.T, handler http.Handler, v visit, want int) {
	t.Helper()
	if response := v.to(handler, "/mcp"); response.Code != want {
		t.Errorf("%+v: status %d, want %d: %.200s", v, response.Code, want, response.Body)
	}
}

func TestAnEntryAllowsAPublicBindWhichThenStaysLocked(t *testing.T) {
	c := configWithList(wildcard, memory.New())
	if _, err := newRoutes(t.Context(), c); err == nil || !strings.Contains(err.Error(), "access add") {
		t.Fatalf("with an empty list: %v", err)
	}
	ada := addAda(t, c)
	handler := serving(t, c)
	expectStatus(t, handler, visit{host: "notes.example", authorization: ada}, http.StatusOK)
	if _, err := c.Access.Forget(t.Context(), "ada"); err != nil {
		t.Fatal(err)
	}
	expectStatus(t, handler, visit{host: "localhost"}, http.StatusUnauthorized)
	expectStatus(t, handler, visit{host: "localhost", authorization: ada}, http.StatusUnauthorized)
}

func TestAPublicURLLocksLoopbackAndIsAnOrigin(t *testing.T) {
	c := configWithList(loopback, memory.New())
	c.OAuth.PublicURL = "https://notes.example"
	handler := serving(t, c)
	expectStatus(t, handler, visit{host: "localhost"}, http.StatusUnauthorized)
	ada := addAda(t, c)
	expectStatus(t, handler, visit{"localhost", ada, "https://notes.example"}, http.StatusOK)
	expectStatus(t, handler, visit{"localhost", ada, "http://notes.example"}, http.StatusForbidden)

	c.Access = nil
	if _, err := newRoutes(t.Context(), c); err == nil || !strings.Contains(err.Error(), TokenVariable) {
		t.Errorf("a server that could admit nobody: %v", err)
	}
}

// failingList stops answering once it has a failure.
type failingList struct {
	access.Store
	failure error
}

func (l *failingList) FindAccess(ctx context.Context, keys []string) ([]access.Entry, error) {
	if l.failure != nil {
		return nil, l.failure
	}
	return l.Store.FindAccess(ctx, keys)
}

func (l *failingList) HasAccessEntries(ctx context.Context) (bool, error) {
	if l.failure != nil {
		return false, l.failure
	}
	return l.Store.HasAccessEntries(ctx)
}

func TestNobodyIsAdmittedWhileTheListCannotBeRead(t *testing.T) {
	list := &failingList{Store: memory.New()}
	c := configWithList(loopback, list)
	ada, handler := addAda(t, c), serving(t, c)
	list.failure = errors.New("db.internal refused")
	for _, authorization := range []string{"", ada, "Bearer other"} {
		for _, path := range []string{"/mcp", "/ui/", "/api/v1/books"} {
			response := visit{host: "localhost", authorization: authorization}.to(handler, path)
			if response.Code != http.StatusServiceUnavailable || strings.Contains(response.Body.String(), "db.internal") {
				t.Errorf("%s with %q: %d %.200s", path, authorization, response.Code, response.Body)
			}
		}
	}
}
