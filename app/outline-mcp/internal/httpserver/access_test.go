package httpserver

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

// No test here opens a socket: the addresses only configure the handler.
var (
	loopback = netip.MustParseAddrPort("127.0.0.1:8486")
	wildcard = netip.MustParseAddrPort("0.0.0.0:8486")
	both     = Tokens{Full: "full:secret", Read: "read-secret"}
)

func configOf(address netip.AddrPort, tokens Tokens, store service.Store) Config {
	return Config{Address: address, Tokens: tokens, Tools: mcp.Options{Service: service.New(store, service.Options{}), Logger: slog.New(slog.DiscardHandler)}}
}

func serving(t *testing.T, c Config) http.Handler {
	t.Helper()
	routes, err := newRoutes(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(routes.close)
	return routes
}

type visit struct{ host, authorization, origin string }

// to lists the tools if path is under /mcp, and otherwise gets it.
func (v visit) to(handler http.Handler, path string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodGet, path, nil)
	if strings.HasPrefix(path, "/mcp") {
		r = httptest.NewRequest(http.MethodPost, path, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	}
	r.Host = v.host
	r.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {v.authorization}, "Origin": {v.origin}}
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, r)
	return response
}

func login(userAndPassword string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(userAndPassword))
}

func TestAccessTable(t *testing.T) {
	const local, public = "localhost:8486", "notes.example"
	type cell struct {
		visit
		mcp, ui int
	}
	open := []cell{
		{visit{host: local}, 200, 200},
		{visit{host: "LocalHost"}, 200, 200},
		{visit{host: "127.0.0.1"}, 200, 200},
		{visit{host: "127.0.0.1:1"}, 200, 200},
		{visit{host: "[::1]"}, 200, 200},
		{visit{host: "[::1]:8486"}, 200, 200},
		{visit{host: "::1"}, 200, 200},
		{visit{host: local, authorization: "Bearer unasked"}, 200, 200},
		{visit{host: local, origin: "http://" + local}, 200, 200},
		{visit{host: public}, 403, 403},
		{visit{host: public, origin: "http://" + public}, 403, 403},
		{visit{host: "localhost." + public}, 403, 403},
		{visit{host: "127.0.0.2"}, 403, 403},
		{visit{host: "localhost:"}, 403, 403},
		{visit{host: "localhost:123456"}, 403, 403},
		{visit{host: ""}, 403, 403},
		{visit{host: local, origin: "http://" + public}, 403, 403},
		{visit{host: local, origin: "http://localhost:3000"}, 403, 403},
		{visit{host: local, origin: "null"}, 403, 403},
	}
	var locked []cell
	for _, host := range []string{local, public} {
		locked = append(locked,
			cell{visit{host, "Bearer full:secret", ""}, 200, 401},
			cell{visit{host, "Bearer read-secret", ""}, 200, 401},
			cell{visit{host, "bearer full:secret", ""}, 200, 401},
			cell{visit{host, "BEARER  full:secret", ""}, 200, 401},
			cell{visit{host, login("anyone:full:secret"), ""}, 401, 200},
			cell{visit{host, login(":read-secret"), ""}, 401, 200},
			cell{visit{host, strings.Replace(login("a:read-secret"), "Basic", "bASIC", 1), ""}, 401, 200},
			cell{visit{host, "Bearer full:secret", "https://" + host}, 200, 401},
			cell{visit{host, "Bearer full:secret", "https://other.example"}, 403, 403},
			cell{visit{host, login("a:read-secret"), "https://other.example"}, 403, 403},
		)
		for _, wrong := range []string{
			"", "Bearer ", "Bearer full", "Bearer full:secret2", "full:secret",
			login("a:"), login("read-secret"), login("read-secret:"), strings.TrimRight(login("a:read-secret"), "="),
		} {
			locked = append(locked, cell{visit{host, wrong, ""}, 401, 401})
		}
	}
	for name, row := range map[string]struct {
		address netip.AddrPort
		tokens  Tokens
		cells   []cell
	}{
		"loopback, no token": {loopback, Tokens{}, open},
		"loopback, token":    {loopback, both, locked},
		"other, token":       {wildcard, both, locked},
	} {
		t.Run(name, func(t *testing.T) {
			handler := serving(t, configOf(row.address, row.tokens, memory.New()))
			for _, c := range row.cells {
				checkAnswer(t, handler, c.visit, c.mcp, `Bearer realm="outline-mcp"`, "/mcp", "/mcp/x")
				checkAnswer(t, handler, c.visit, c.ui, `Basic realm="outline-mcp", charset="UTF-8"`, "/ui", "/ui/review")
				checkAnswer(t, handler, c.visit, admitted(c.mcp, http.StatusNotFound), `Bearer realm="outline-mcp"`, "/other", "/uix")
				checkAnswer(t, handler, c.visit, admitted(c.ui, http.StatusNotFound), `Basic realm="outline-mcp", charset="UTF-8"`, "/ui/other")
				checkAnswer(t, handler, c.visit, admitted(c.ui, http.StatusTemporaryRedirect), `Basic realm="outline-mcp", charset="UTF-8"`, "/ui//review")
				checkAnswer(t, handler, c.visit, http.StatusOK, "", "/healthz")
				checkAnswer(t, handler, c.visit, http.StatusFound, "", "/")
			}
		})
	}
}

// admitted returns status for a caller who gets in, and the refusal for others.
func admitted(access, status int) int {
	if access == http.StatusOK {
		return status
	}
	return access
}

func checkAnswer(t *testing.T, handler http.Handler, v visit, status int, challenge string, paths ...string) {
	t.Helper()
	if status != http.StatusUnauthorized {
		challenge = ""
	} else if strings.HasPrefix(challenge, "Bearer") && strings.HasPrefix(v.authorization, "Bearer f") {
		challenge += `, error="invalid_token"`
	}
	for _, path := range paths {
		response := v.to(handler, path)
		header := response.Header()
		if response.Code != status || header.Get("WWW-Authenticate") != challenge {
			t.Errorf("%s for %+v: %d %q, want %d %q", path, v, response.Code, header.Get("WWW-Authenticate"), status, challenge)
		}
		if (status == http.StatusUnauthorized || status == http.StatusForbidden) && !strings.HasPrefix(header.Get("Content-Type"), "text/plain") {
			t.Errorf("%s for %+v: the refusal is %s", path, v, header.Get("Content-Type"))
		}
		if strings.HasPrefix(path, "/ui/") && header.Get("Content-Security-Policy") == "" {
			t.Errorf("%s for %+v: no security headers", path, v)
		}
		if header.Get("Access-Control-Allow-Origin") != "" || path == "/" && header.Get("Location") != "/ui/" {
			t.Errorf("%s for %+v: headers %v", path, v, header)
		}
	}
}

func TestOnlyLoopbackMayGoWithoutAToken(t *testing.T) {
	for bind, allowed := range map[string]bool{
		"127.0.0.1:8486": true, "127.8.9.10:0": true, "[::1]:1": true, "[::ffff:127.0.0.1]:1": true, "localhost:8486": true,
		"0.0.0.0:8486": false, ":8486": false, "[::]:8486": false, "192.0.2.1:8486": false,
	} {
		address, err := Resolve(t.Context(), bind)
		if err != nil {
			t.Fatal(err)
		}
		if err := (Tokens{}).Check(address); (err == nil) != allowed {
			t.Errorf("%s without a token: %v", bind, err)
		}
		if err := errors.Join(Tokens{Full: "a"}.Check(address), Tokens{Read: "a"}.Check(address)); err != nil {
			t.Errorf("%s with a token: %v", bind, err)
		}
	}
	if _, err := newRoutes(t.Context(), configOf(wildcard, Tokens{}, memory.New())); err == nil {
		t.Error("the server was set up for another address with no token")
	}
	if (Tokens{"same", "same"}).Check(loopback) == nil {
		t.Error("one value served as both tokens")
	}
}

func TestMalformedBinds(t *testing.T) {
	for _, bind := range []string{"", "8486", "localhost", "::1:8486", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:http", "http://localhost:1", "hunter2@db:5432"} {
		if _, err := Resolve(t.Context(), bind); err == nil || !strings.Contains(err.Error(), "HOST:PORT") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", bind, err)
		}
	}
}

func TestAnUnsetTokenOpensNothing(t *testing.T) {
	for _, tokens := range []Tokens{{Full: "a"}, {Read: "a"}} {
		handler := serving(t, configOf(loopback, tokens, memory.New()))
		for _, empty := range []string{"", "Bearer ", login("a:")} {
			if mcp, ui := (visit{"localhost", empty, ""}).to(handler, "/mcp").Code, (visit{"localhost", empty, ""}).to(handler, "/ui/").Code; mcp != 401 || ui != 401 {
				t.Errorf("%+v with %q: %d and %d", tokens, empty, mcp, ui)
			}
		}
	}
}

// ailingStore lists its books as check says.
type ailingStore struct {
	service.Store
	check func(context.Context) error
}

func (s ailingStore) Books(ctx context.Context) ([]service.BookInfo, error) { return nil, s.check(ctx) }

func TestHealthFollowsTheStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &ailingStore{}
		handler := serving(t, configOf(wildcard, both, store))
		for _, step := range []struct {
			check func(context.Context) error
			want  string
		}{
			{func(context.Context) error { return errors.New("db.internal refused") }, "503 Service Unavailable the store does not answer\n"},
			{func(context.Context) error { time.Sleep(time.Minute); return nil }, "503 Service Unavailable the store does not answer\n"},
			{func(context.Context) error { return nil }, "200 OK ok\n"},
		} {
			store.check = step.check
			response := visit{}.to(handler, "/healthz")
			if got := response.Result().Status + " " + response.Body.String(); got != step.want {
				t.Errorf("got %q, want %q", got, step.want)
			}
			time.Sleep(time.Hour)
			synctest.Wait()
		}
	})
}

func TestASlowReaderIsServedAndAStalledOneDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, client := net.Pipe()
		conn, page := stallConn{server, time.Minute}, make([]byte, 1<<20)
		go func() {
			for range 16 {
				time.Sleep(50 * time.Second)
				_, _ = io.CopyN(io.Discard, client, 64<<10)
			}
		}()
		if n, err := conn.Write(page); n != len(page) || err != nil {
			t.Errorf("the slow reader got %d bytes: %v", n, err)
		}
		if _, err := conn.Write(page); !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("the stalled reader: %v", err)
		}
	})
}
