package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"os"
	"strings"
	"testing"
)

const (
	fullToken = "full-b7c1d0e5a9"
	readToken = "read-4f8a2c6e13"
)

func (u *user) withTokens() *user {
	return u.with("OUTLINE_MCP_HTTP_TOKEN="+fullToken, "OUTLINE_MCP_HTTP_READ_TOKEN="+readToken)
}

func TestHTTPRefusalsAtStart(t *testing.T) {
	// The port is taken, so a server that went on to listen would fail with another message.
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	wildcard := fmt.Sprint("0.0.0.0:", taken.Addr().(*net.TCPAddr).Port)

	u := newUser(t)
	contains(t, u.fails(1, "--mcp-http", "--bind", wildcard, "--database-url", "memory:"), "not a loopback address", "OUTLINE_MCP_HTTP_TOKEN")
	contains(t, u.with("OUTLINE_MCP_HTTP_TOKEN=").fails(1, "--mcp-http", "--bind", wildcard), "OUTLINE_MCP_HTTP_TOKEN")
	contains(t, u.withTokens().fails(1, "--mcp-http", "--bind", wildcard), "OUTLINE_MCP_DATABASE_URL", "--database-url")
	contains(t, u.fails(1, "--mcp-http", "--bind", "8486"), "HOST:PORT")
	contains(t, u.fails(2, "--bind", "127.0.0.1:0"), "--mcp-http")
	if _, err := os.Stat(u.embeddedStore()); err == nil {
		t.Error("a refused start created the embedded store")
	}
	contains(t, u.fails(1, "--mcp-http", "--bind", taken.Addr().String()), "cannot listen on "+taken.Addr().String(), "--bind")
}

func TestHTTPTokensOnAPublicBind(t *testing.T) {
	server := newUser(t).withTokens().serveHTTP("--bind", "0.0.0.0:0", "--database-url", "memory:")
	writer, stranger := server.client(fullToken).initialized(), server.client("guess-1234")
	writer.ok("init", `{"slug":"team","title":"Team"}`)
	writer.ok("init", `{"slug":"own","title":"Own"}`)
	contains(t, writer.rpc("tools/list", ""), `"name":"node_create"`)

	contains(t, stranger.refused("shelf", `{}`), "Unauthorized")
	stranger.get("/ui/", http.StatusUnauthorized)
	contains(t, stranger.get("/healthz", http.StatusOK), "ok")

	reader := server.client(readToken)
	for _, reader.session = range []string{"", writer.session} {
		tools := reader.rpc("tools/list", "")
		contains(t, tools, `"name":"select_book"`, `"name":"node_get"`, `"name":"dump"`)
		lacks(t, tools, `"name":"node_create"`, `"name":"init"`, `"name":"book_delete"`, `"name":"snapshot_create"`)
		reader.refused("node_create", `{"book":"team","title":"From a reader"}`)
		contains(t, reader.refused("toc", `{}`), "No book selected")
		reader.ok("select_book", `{"book":"team"}`)
	}
	contains(t, writer.ok("node_create", `{"title":"From the writer"}`), "(book: own, version: 2)")
	contains(t, reader.get("/ui/book/team", http.StatusOK), "no nodes yet")

	server.terminate()
	log := server.exits()
	contains(t, log, `"auth":"token and read token"`)
	lacks(t, log, fullToken, readToken, stranger.token, writer.session, `:0"`)
}

func TestHTTPDefaultBook(t *testing.T) {
	u := newUser(t)
	for _, slug := range []string{"nearby", "flagged", "asked"} {
		u.ok("call", "init", fmt.Sprintf(`{"slug":%q,"title":"Book"}`, slug))
	}
	u.writeFile(".outline-book", "nearby")
	contains(t, u.serveHTTP().client("").refused("toc", `{}`), "No book selected")

	c := u.serveHTTP("--book", "flagged").client("")
	contains(t, c.ok("node_create", `{"title":"A"}`), "book: flagged")
	c.query = "?book=asked"
	contains(t, c.ok("node_create", `{"title":"A"}`), "book: asked")
}

func TestReplicasReadTheirOwnWrites(t *testing.T) {
	u := newPostgresUser(t).withTokens()
	replicas := []httpClient{u.serveHTTP().client(fullToken), u.serveHTTP().client(fullToken)}
	replicas[0].ok("init", `{"slug":"team","title":"Team"}`)
	replicas[1].ok("node_create", `{"book":"team","title":"Counter"}`)
	session := replicas[0].initialized().session
	for round := range 40 {
		writer, reader := replicas[round%2], replicas[(round+1)%2]
		if round >= 20 { // one session, with no sticky routing
			writer.session, reader.session = session, session
		}
		word := fmt.Sprintf("round%dend", round)
		written := writer.ok("node_update", fmt.Sprintf(`{"book":"team","node_id":"1","body":%q}`, word))
		contains(t, written, fmt.Sprintf("version: %d)", round+3))
		switch round % 3 { // each kind of read must catch up by itself
		case 0:
			contains(t, reader.ok("node_get", `{"book":"team","node_id":"1"}`), word)
		case 1:
			contains(t, reader.get("/ui/search?q="+word, http.StatusOK), "<mark>"+word)
		case 2:
			contains(t, reader.get("/ui/book/team/download", http.StatusOK), word)
		}
	}

	replicas[0].ok("book_delete", `{"slug":"team","force":true}`)
	replicas[0].ok("init", `{"slug":"team","title":"Second team"}`)
	lacks(t, replicas[1].ok("toc", `{"book":"team"}`), "Counter")
}

func TestSIGTERMFinishesCallsInFlight(t *testing.T) {
	u := newUser(t)
	server := u.serveHTTP()
	c := server.client("").initialized()
	c.ok("init", `{"slug":"team","title":"Team"}`)
	stream, err := http.DefaultClient.Do(c.newRequest(http.MethodGet, "/mcp", nil))
	if err != nil || stream.Header.Get("Content-Type") != "text/event-stream" {
		t.Fatalf("no event stream: %v %v", stream, err)
	}
	defer stream.Body.Close()

	// "100 Continue" tells that the handler is running; the body follows the signal.
	body, send := io.Pipe()
	running := make(chan struct{})
	request := c.newRequest(http.MethodPost, "/mcp", body)
	request.Header.Set("Expect", "100-continue")
	request = request.WithContext(httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got100Continue: func() { close(running) }}))
	answer := make(chan string, 1)
	go func() {
		defer close(answer)
		_, _, text := c.do(request)
		answer <- text
	}()
	<-running
	server.terminate()
	if _, err := io.Copy(io.Discard, stream.Body); err != nil {
		t.Errorf("the stream did not end cleanly: %v", err)
	}
	_, err = io.Copy(send, strings.NewReader(requestLine(2, "tools/call", callParams("node_create", `{"title":"Last words"}`))))
	send.CloseWithError(err)

	contains(t, <-answer, "(book: team, version: 2)")
	lacks(t, server.exits(), "cut off")
	contains(t, u.ok("toc", "--book", "team"), "Last words")

	c.httpServer = u.serveHTTP() // the old session goes on at the new server
	contains(t, c.ok("toc", `{"book":"team"}`), "Last words")
}
