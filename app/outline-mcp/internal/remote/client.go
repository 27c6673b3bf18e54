// Package remote reaches a shared server from a laptop, with a token in place of
// the database's password. It reads whole books, so that they can be searched and
// held against the laptop's own code, and sends tool calls and decisions.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// TokenVariable holds the caller's token. It has no flag, which other users of a machine can see.
const TokenVariable = "OUTLINE_MCP_TOKEN"

// requestTimeout is just over the server's own limit for a call.
const requestTimeout = 6 * time.Minute

// ParseServer returns a server's address without a final /mcp or slash. No error
// repeats it, since a URL given here by mistake may hold a password.
func ParseServer(text string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		return "", fault.Invalid.Errorf("--server needs the server's URL, such as https://notes.example")
	case u.User != nil:
		return "", fault.Invalid.Errorf("--server takes no user or password: put the token in %s", TokenVariable)
	}
	path := strings.TrimSuffix(strings.TrimRight(u.EscapedPath(), "/"), "/mcp")
	if u.RawQuery != "" || u.Fragment != "" || strings.Contains(path, "/mcp/") || strings.HasPrefix(path+"/", "/ui/") {
		return "", fault.Invalid.Errorf("--server needs the server's URL alone, such as https://notes.example: name a book with --book")
	}
	return u.Scheme + "://" + u.Host + path, nil
}

// Client talks to one server as one caller.
type Client struct {
	server, token string
	http          *http.Client
}

// New returns a client of the server at a URL. The token may be "".
func New(server, token string) (*Client, error) {
	server, err := ParseServer(server)
	if err != nil {
		return nil, err
	}
	token = strings.TrimSpace(token)
	if strings.ContainsAny(token, "\r\n") {
		return nil, fault.Invalid.Errorf("%s holds several lines: the token is the last line that `outline-mcp access add` printed", TokenVariable)
	}
	// A redirect would turn a POST into a GET, or lose the token on the way.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{server, token, &http.Client{Timeout: requestTimeout, CheckRedirect: stay}}, nil
}

// Server returns the server's URL.
func (c *Client) Server() string { return c.server }

// send returns a response with status 200 or 304, whose body must be closed. body is sent as JSON unless it is nil.
func (c *Client) send(ctx context.Context, path string, header http.Header, body any) (*http.Response, error) {
	method, encoded := http.MethodGet, new(bytes.Buffer)
	if body != nil {
		method = http.MethodPost
		encoder := json.NewEncoder(encoded)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.server+path, encoded)
	if err != nil {
		return nil, err
	}
	if header != nil {
		request.Header = header
	}
	request.Header.Set("Content-Type", "application/json")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, fault.Unavailable.Errorf("no answer from the server: %w", err)
	}
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusNotModified {
		defer response.Body.Close()
		return nil, c.explain(response)
	}
	return response, nil
}

// exchange is send for an answer in JSON.
func (c *Client) exchange(ctx context.Context, path string, header http.Header, body, answer any) error {
	response, err := c.send(ctx, path, header, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(answer); err != nil {
		return c.garbled(err)
	}
	return nil
}

func (c *Client) garbled(cause error) error {
	return fault.Unavailable.Errorf("the answer of %s was cut off, or is not that of outline-mcp: %w", c.server, cause)
}

// tokenError is a 401. Its kind is not Forbidden, which would pass for the refusal of one book.
type tokenError struct{ error }

func (e tokenError) Unwrap() error { return e.error }

func (c *Client) explain(response *http.Response) error {
	const most = 64 << 10
	body, _ := io.ReadAll(io.LimitReader(response.Body, most)) // the status stands without it
	var refused struct {
		refusal
		Error struct{ Message string } // of JSON-RPC
	}
	_ = json.Unmarshal(body, &refused) // others than the service answer in plain text
	switch status := response.StatusCode; {
	case refused.Kind != "":
		return refused.Advice.After(refused.Kind.Errorf("%s", refused.Message))
	case status == http.StatusUnauthorized && c.token == "":
		return tokenError{fault.Unavailable.Errorf("%s wants a token: put yours in %s", c.server, TokenVariable)}
	case status == http.StatusUnauthorized:
		return tokenError{fault.Unavailable.Errorf("%s refuses the token in %s: it is unknown, or has expired or been revoked", c.server, TokenVariable)}
	case strings.HasSuffix(refused.Error.Message, "tool not found"): // the code is that of any invalid parameter
		return ErrNoTool
	case status == http.StatusNotFound:
		return fault.Unavailable.Errorf("%s serves no books for --server: check the URL, and that the server is as new as this program", c.server)
	case response.Header.Get("Location") != "":
		return fault.Unavailable.Errorf("%s redirects to %s: give --server the final address", c.server, book.Quote(response.Header.Get("Location")))
	}
	return fault.Unavailable.Errorf("%s answered %s: %.300s", c.server, response.Status, book.OneLine(cmp.Or(refused.Error.Message, strings.TrimSpace(string(body)))))
}

// Decide has the server make a decision, which needs the role review on protected nodes.
func (c *Client) Decide(ctx context.Context, slug string, d Decision) (decided Decided, err error) {
	err = c.exchange(ctx, booksPath+"/"+url.PathEscape(slug)+"/decisions", nil, d, &decided)
	return decided, err
}
