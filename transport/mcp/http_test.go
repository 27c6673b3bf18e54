package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const modernRevision = "2026-07-28"

// gatedStore keeps the listing of the shelf waiting until its gate is closed.
type gatedStore struct {
	service.Store
	gate chan struct{}
}

func (s gatedStore) Books(ctx context.Context) ([]service.BookInfo, error) {
	if s.gate != nil {
		select {
		case <-s.gate:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return s.Store.Books(ctx)
}

// httpFixture serves the books alpha, beta and gamma, of which gamma is the default.
func httpFixture(t *testing.T, gate chan struct{}) *HTTPHandler {
	t.Helper()
	return loggingHTTPFixture(t, gate, slog.DiscardHandler)
}

func loggingHTTPFixture(t *testing.T, gate chan struct{}, log slog.Handler) *HTTPHandler {
	t.Helper()
	books := service.New(gatedStore{memory.New(), gate}, service.Options{})
	for _, slug := range []string{"alpha", "beta", "gamma"} {
		b, _ := book.New(slug, slug, 4)
		if err := books.Create(t.Context(), service.Write{}, b); err != nil {
			t.Fatal(err)
		}
	}
	s, err := New(Options{Service: books, Logger: slog.New(log), DefaultBook: func() (string, error) { return "gamma", nil }})
	if err != nil {
		t.Fatal(err)
	}
	h := s.HTTPHandler()
	t.Cleanup(h.Close)
	return h
}

// httpCaller is a client of either era. Every request of it has the id 1.
type httpCaller struct {
	t              *testing.T
	handler        http.Handler
	modern         bool
	session, query string
}

func withSession(t *testing.T, h http.Handler) httpCaller {
	t.Helper()
	c := httpCaller{t: t, handler: h}
	response := c.post("initialize", "", `"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}`)
	if c.session = response.Header().Get("Mcp-Session-Id"); c.session == "" {
		t.Fatalf("initialize gave no session: %d %s", response.Code, response.Body)
	}
	return c
}

func (c httpCaller) send(verb, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequestWithContext(c.t.Context(), verb, "/mcp"+c.query, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Mcp-Session-Id", c.session)
	if c.modern {
		r.Header.Set("MCP-Protocol-Version", modernRevision)
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	response := httptest.NewRecorder()
	c.handler.ServeHTTP(response, r)
	return response
}

func (c httpCaller) post(method, name, params string) *httptest.ResponseRecorder {
	if c.modern {
		params += `,"_meta":{"io.modelcontextprotocol/protocolVersion":"` + modernRevision + `","io.modelcontextprotocol/clientCapabilities":{}}`
	}
	id := `"id":1,`
	if strings.HasPrefix(method, "notifications/") {
		id = ""
	}
	return c.send(http.MethodPost, fmt.Sprintf(`{"jsonrpc":"2.0",%s"method":%q,"params":{%s}}`, id, method, params), "Mcp-Method", method, "Mcp-Name", name)
}

// call returns a tool's text, or else the whole response.
func (c httpCaller) call(tool, arguments string) string {
	body, _ := io.ReadAll(c.post("tools/call", tool, fmt.Sprintf(`"name":%q,"arguments":%s`, tool, arguments)).Body)
	var reply struct {
		Result struct{ Content []struct{ Text string } }
	}
	if json.Unmarshal(body, &reply) != nil || len(reply.Result.Content) != 1 {
		return string(body)
	}
	return reply.Result.Content[0].Text
}

func (c httpCaller) writesTo(slug string) {
	c.t.Helper()
	if text := c.call("node_create", `{"title":"Note"}`); !strings.Contains(text, "(book: "+slug+",") {
		c.t.Errorf("a call without a book should reach %s:\n%s", slug, text)
	}
}

func TestHTTPSelectionBelongsToOneSession(t *testing.T) {
	h := httpFixture(t, nil)
	first, second := withSession(t, h), withSession(t, h)
	first.call("select_book", `{"book":"alpha"}`)
	first.writesTo("alpha")
	second.writesTo("gamma")

	first.query, second.query = "?book=beta", "?book=beta"
	first.writesTo("alpha")
	second.writesTo("beta")

	httpCaller{t: t, handler: h, modern: true, session: first.session}.writesTo("gamma")
	if response := first.send(http.MethodDelete, ""); response.Code != http.StatusOK {
		t.Errorf("DELETE gave %d", response.Code)
	}
	first.writesTo("beta")
}

func TestHTTPCallersWithoutASessionKeepNoSelection(t *testing.T) {
	h := httpFixture(t, nil)
	for _, c := range []httpCaller{{modern: true}, {modern: true, session: withSession(t, h).session}, {}, {session: "1"}, {session: sessionPrefix}} {
		c.t, c.handler = t, h
		if text := c.call("select_book", `{"book":"alpha"}`); !strings.Contains(text, `pass book: "alpha"`) {
			t.Errorf("session %q, modern %v: %s", c.session, c.modern, text)
		}
		c.writesTo("gamma")
		c.query = "?book=beta"
		c.writesTo("beta")
	}
	if kept := h.selections.slugs.Keys(); len(kept) > 0 {
		t.Errorf("selections are kept for %q", kept)
	}
}

func TestHTTPSessionOutlivesItsServerAndIdleness(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := withSession(t, httpFixture(t, nil))
		var log strings.Builder
		c.handler = loggingHTTPFixture(t, nil, slog.NewTextHandler(&log, nil))
		c.call("select_book", `{"book":"alpha"}`)
		time.Sleep(3 * sessionIdle)
		synctest.Wait()
		c.writesTo("alpha")
		if !strings.Contains(log.String(), "expired") || strings.Contains(log.String(), c.session) {
			t.Errorf("the log should tell of the expiry, without the id:\n%s", &log)
		}
	})
}

func TestHTTPSelectionsAreBounded(t *testing.T) {
	h := httpFixture(t, nil)
	h.selections = newSelections(2)
	busy, idle := withSession(t, h), withSession(t, h)
	busy.call("select_book", `{"book":"alpha"}`)
	idle.call("select_book", `{"book":"alpha"}`)
	busy.writesTo("alpha")
	withSession(t, h).call("select_book", `{"book":"beta"}`)
	busy.writesTo("alpha")
	idle.writesTo("gamma")
}

func TestHTTPCancellationReachesOnlyItsOwnSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		h := httpFixture(t, gate)
		quitter := withSession(t, h)
		strangers := []httpCaller{{t: t, handler: h, modern: true}, {t: t, handler: h}, {t: t, handler: h, session: "1"}}
		callers := append([]httpCaller{quitter, withSession(t, h)}, strangers...)
		answers := make([]string, len(callers))
		for i, c := range callers {
			go func() { answers[i] = c.call("shelf", `{}`) }()
			synctest.Wait()
		}
		for _, c := range append(strangers, quitter) {
			if response := c.post("notifications/cancelled", "", `"requestId":1`); response.Code != http.StatusAccepted {
				t.Errorf("the notification gave %d %s", response.Code, response.Body)
			}
		}
		synctest.Wait()
		close(gate)
		synctest.Wait()
		for i, answer := range answers {
			if finished := strings.Contains(answer, "alpha"); finished == (i == 0) {
				t.Errorf("caller %d got %q", i, answer)
			}
		}
	})
}

func TestHTTPCallThatHangsIsAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if text := withSession(t, httpFixture(t, make(chan struct{}))).call("shelf", `{}`); !strings.Contains(text, "limit of 5 minutes") {
			t.Errorf("got %q", text)
		}
	})
}

func TestHTTPCloseEndsStreamsButNotCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		h := httpFixture(t, gate)
		legacy := withSession(t, h)
		streams, answer := make(chan *httptest.ResponseRecorder, 1), make(chan string)
		go func() { streams <- legacy.send(http.MethodGet, "") }()
		time.Sleep(2 * callTimeout)
		go func() { answer <- legacy.call("shelf", `{}`) }()
		synctest.Wait()
		if len(streams) > 0 {
			t.Fatalf("a stream ended early: %s", (<-streams).Body)
		}
		h.Close()
		if events := (<-streams).Body.String(); !strings.Contains(events, `"method":"ping"`) {
			t.Errorf("the stream was not kept alive: %q", events)
		}
		close(gate)
		if text := <-answer; !strings.Contains(text, "alpha") {
			t.Errorf("the call in flight got %q", text)
		}
	})
}

func TestHTTPStatuses(t *testing.T) {
	h := httpFixture(t, nil)
	known, nobody, modern := withSession(t, h), httpCaller{t: t, handler: h}, httpCaller{t: t, handler: h, modern: true}
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	padded := ping + strings.Repeat(" ", maxRequestBytes-len(ping))
	for name, c := range map[string]struct {
		response *httptest.ResponseRecorder
		want     int
	}{
		"16 MiB":               {known.send(http.MethodPost, padded), http.StatusOK},
		"one byte more":        {known.send(http.MethodPost, padded+" "), http.StatusRequestEntityTooLarge},
		"not JSON":             {known.send(http.MethodPost, "{"), http.StatusBadRequest},
		"a form":               {known.send(http.MethodPost, ping, "Content-Type", "text/plain"), http.StatusUnsupportedMediaType},
		"an unknown revision":  {known.send(http.MethodPost, ping, "MCP-Protocol-Version", "1999-01-01"), http.StatusBadRequest},
		"a notification":       {known.post("notifications/initialized", "", ""), http.StatusAccepted},
		"PUT":                  {known.send(http.MethodPut, ping), http.StatusMethodNotAllowed},
		"GET, no session":      {nobody.send(http.MethodGet, ""), http.StatusMethodNotAllowed},
		"DELETE, no session":   {nobody.send(http.MethodDelete, ""), http.StatusBadRequest},
		"GET, session-less":    {modern.send(http.MethodGet, ""), http.StatusMethodNotAllowed},
		"DELETE, session-less": {modern.send(http.MethodDelete, ""), http.StatusMethodNotAllowed},
	} {
		if c.response.Code != c.want {
			t.Errorf("%s: status %d, want %d: %s", name, c.response.Code, c.want, c.response.Body)
		}
	}
}

func TestHTTPBatchesBelongToTheRevisionsThatHaveThem(t *testing.T) {
	const batch = ` [{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"shelf"}},{"jsonrpc":"2.0","id":null,"method":"ping"}]`
	caller := withSession(t, httpFixture(t, nil))
	for _, test := range []struct {
		body, revision string
		status         int
		reply          string
	}{
		{batch, "2025-03-26", http.StatusOK, `[{"jsonrpc":"2.0","id":1,"result":{"isError":false,`},
		{batch, "2025-03-26", http.StatusOK, "not null"},
		{batch, "2025-06-18", http.StatusBadRequest, "no JSON-RPC batches"},
		{`[]`, "2025-03-26", http.StatusBadRequest, "1 to 100"},
		{`[{"jsonrpc":"2.0","method":"notifications/initialized"}]`, "2025-03-26", http.StatusAccepted, ""},
		{`{"jsonrpc":"2.0","id":null,"method":"ping"}`, "2025-06-18", http.StatusBadRequest, "not null"},
	} {
		response := caller.send(http.MethodPost, test.body, "Mcp-Protocol-Version", test.revision)
		if response.Code != test.status || !strings.Contains(response.Body.String(), test.reply) {
			t.Errorf("%s under %s: status %d: %s", test.body, test.revision, response.Code, response.Body)
		}
	}
}
