package e2e

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// httpServer is a running `outline-mcp --mcp-http`.
type httpServer struct {
	t       *testing.T
	process *exec.Cmd
	// url is on loopback, whatever the server has bound.
	url   string
	lines chan string
	log   strings.Builder // the lines that await has passed
}

// serveHTTP starts a server on a free port.
func (u *user) serveHTTP(args ...string) *httpServer {
	u.t.Helper()
	s := &httpServer{t: u.t, lines: make(chan string, 1000)}
	s.process = u.command(append([]string{"--mcp-http", "--bind", "127.0.0.1:0"}, args...)...)
	stderr, err := s.process.StderrPipe()
	if err = errors.Join(err, s.process.Start()); err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { _ = s.process.Wait() }) // the test's context has killed it
	go func() {
		defer close(s.lines)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			s.lines <- lines.Text()
		}
	}()
	var started struct{ Address string }
	if err := json.Unmarshal([]byte(s.await("serving MCP over streamable HTTP")), &started); err != nil {
		u.t.Fatal(err)
	}
	_, port, _ := net.SplitHostPort(started.Address)
	s.url = "http://127.0.0.1:" + port
	return s
}

// await returns the next log line that holds text.
func (s *httpServer) await(text string) string {
	s.t.Helper()
	for line := range s.lines {
		fmt.Fprintln(&s.log, line)
		if strings.Contains(line, text) {
			return line
		}
	}
	s.t.Fatalf("the server ended without logging %q:\n%s", text, &s.log)
	return ""
}

// terminate sends SIGTERM, and returns once the server has taken note.
func (s *httpServer) terminate() {
	s.t.Helper()
	if err := s.process.Process.Signal(syscall.SIGTERM); err != nil {
		s.t.Fatal(err)
	}
	s.await("shutting down")
}

// exits returns the whole log of a server that must end well.
func (s *httpServer) exits() string {
	s.t.Helper()
	for line := range s.lines {
		fmt.Fprintln(&s.log, line)
	}
	if err := s.process.Wait(); err != nil {
		s.t.Fatalf("%v:\n%s", err, &s.log)
	}
	return s.log.String()
}

// httpClient speaks the session-less revision until it is initialized.
type httpClient struct {
	*httpServer
	token, session, query string
}

func (s *httpServer) client(token string) httpClient { return httpClient{httpServer: s, token: token} }

func (c httpClient) initialized() httpClient {
	c.t.Helper()
	request := c.newRequest(http.MethodPost, "/mcp", strings.NewReader(requestLine(1, "initialize", initializeParams)))
	_, header, body := c.do(request)
	if c.session = header.Get("Mcp-Session-Id"); c.session == "" {
		c.t.Fatalf("initialize gave no session: %s", body)
	}
	return c
}

func (c httpClient) newRequest(verb, path string, body io.Reader) *http.Request {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), verb, c.url+path+c.query, body)
	if err != nil {
		c.t.Fatal(err)
	}
	request.Header = http.Header{
		"Accept": {"application/json, text/event-stream"}, "Content-Type": {"application/json"},
		"Authorization": {"Bearer " + c.token}, "Mcp-Session-Id": {c.session},
	}
	if strings.HasPrefix(path, "/ui") {
		request.SetBasicAuth("reader", c.token)
	}
	return request
}

func (c httpClient) do(request *http.Request) (status int, header http.Header, body string) {
	c.t.Helper()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		c.t.Fatal(err)
	}
	return response.StatusCode, response.Header, string(text)
}

func (c httpClient) get(path string, wantStatus int) string {
	c.t.Helper()
	status, _, body := c.do(c.newRequest(http.MethodGet, path, nil))
	if status != wantStatus {
		c.t.Fatalf("GET %s: status %d, want %d: %.300s", path, status, wantStatus, body)
	}
	return body
}

// rpc returns the JSON-RPC response as it came. members are those of params.
func (c httpClient) rpc(method, name string, members ...string) string {
	c.t.Helper()
	const revision = "2026-07-28"
	if c.session == "" {
		members = append(members, `"_meta":{"io.modelcontextprotocol/protocolVersion":"`+revision+`",
			"io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"test-client","version":"1"}}`)
	}
	request := c.newRequest(http.MethodPost, "/mcp", strings.NewReader(requestLine(1, method, "{"+strings.Join(members, ",")+"}")))
	if c.session == "" {
		request.Header.Set("MCP-Protocol-Version", revision)
		request.Header.Set("Mcp-Method", method)
		request.Header.Set("Mcp-Name", name)
	}
	_, _, body := c.do(request)
	return body
}

func (c httpClient) call(tool, arguments string) (string, error) {
	c.t.Helper()
	body := c.rpc("tools/call", tool, fmt.Sprintf(`"name":%q,"arguments":%s`, tool, arguments))
	var response rpcResponse
	if err := json.Unmarshal([]byte(body), &response); err != nil || response.Error != nil {
		return "", fmt.Errorf("no result: %.300s", body)
	}
	return toolText(response.Result)
}

func (c httpClient) ok(tool, arguments string) string {
	c.t.Helper()
	text, err := c.call(tool, arguments)
	if err != nil {
		c.t.Fatalf("%s %.300s: %v", tool, arguments, err)
	}
	return text
}

func (c httpClient) refused(tool, arguments string) string {
	c.t.Helper()
	text, err := c.call(tool, arguments)
	if err == nil {
		c.t.Fatalf("%s %.300s should be refused, but gave %.300q", tool, arguments, text)
	}
	return err.Error()
}
