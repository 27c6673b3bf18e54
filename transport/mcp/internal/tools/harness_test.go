package tools

import (
	"encoding/json"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
)

// client calls the catalogue as one MCP connection would, on a memory store with a stopped clock.
type client struct {
	t          *testing.T
	env        *call.Env
	caller     service.Caller
	connection call.Connection
	now        *time.Time
}

type testSelection struct{ slug string }

func (s *testSelection) Get() string     { return s.slug }
func (s *testSelection) Set(slug string) { s.slug = slug }

// newClient returns a client named "model" on an empty shelf.
func newClient(t *testing.T) *client {
	t.Helper()
	now := new(time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC))
	books := service.New(memory.New(), service.Options{Clock: func() time.Time { return *now }})
	env := &call.Env{Service: books, Logger: slog.New(slog.NewTextHandler(t.Output(), nil)), Version: "test", MaxReply: 40_000}
	return &client{t: t, env: env, caller: service.Caller{Name: "model"}, connection: call.Connection{Selection: &testSelection{}}, now: now}
}

// newGoBook returns a client that has selected this book, at version 2:
//
//	go "Go Rules": 1. Style (1-1. Naming, 1-2. Errors), 2. Tests
func newGoBook(t *testing.T) *client {
	t.Helper()
	c := newClient(t)
	c.ok("init", `{"slug":"go","title":"Go Rules"}`)
	c.ok("node_batch_create", `{"nodes":[
		{"key":"style","title":"Style","node_type":"section"},
		{"parent":"@style","title":"Naming","body":"Use short names."},
		{"parent":"@style","title":"Errors","body":"Wrap errors."},
		{"title":"Tests","node_type":"section"}]}`)
	return c
}

// person returns a client on the same book with the command line's rights.
func (c *client) person() *client {
	other := *c
	other.caller.Name, other.caller.Person = "kim", true
	return &other
}

func (c *client) wait(d time.Duration) { *c.now = c.now.Add(d) }

var idPlaceholder = regexp.MustCompile(`\$id\(([^)]*)\)`)

// expand puts a node's id in the selected book in place of each $id(REFERENCE).
func (c *client) expand(text string) string {
	c.t.Helper()
	return idPlaceholder.ReplaceAllStringFunc(text, func(match string) string {
		return c.node(idPlaceholder.FindStringSubmatch(match)[1]).ID.String()
	})
}

func (c *client) call(tool, arguments string) reply.Result {
	c.t.Helper()
	catalogue := Catalogue()
	at := slices.IndexFunc(catalogue, func(t call.Tool) bool { return t.Name == tool })
	if at < 0 {
		c.t.Fatalf("no tool %s", tool)
	}
	result := catalogue[at].Run(service.WithCaller(c.t.Context(), c.caller), c.env, c.connection, []byte(c.expand(arguments)))
	if chars := reply.Chars(result.Text); chars > c.env.MaxReply {
		c.t.Fatalf("%s answered with %d characters, over the bound of %d", tool, chars, c.env.MaxReply)
	}
	return result
}

// ok returns the text of a call that must succeed.
func (c *client) ok(tool, arguments string) string {
	c.t.Helper()
	result := c.call(tool, arguments)
	if result.IsError {
		c.t.Fatalf("%s %.300s was refused: %s", tool, arguments, result.Text)
	}
	return result.Text
}

// refused checks that a call fails, with all these words, and changes no book.
func (c *client) refused(tool, arguments string, words ...string) string {
	c.t.Helper()
	before := c.shelf()
	result := c.call(tool, arguments)
	if !result.IsError {
		c.t.Fatalf("%s %.300s should be refused, but answered: %.500s", tool, arguments, result.Text)
	}
	c.contains(result.Text, words...)
	if !slices.Equal(before, c.shelf()) {
		c.t.Fatalf("%s %.300s was refused, yet changed a book", tool, arguments)
	}
	return result.Text
}

// decode reads the structured result of a call that must succeed.
func (c *client) decode(tool, arguments string, into any) {
	c.t.Helper()
	result := c.call(tool, arguments)
	if err := json.Unmarshal([]byte(result.Text), into); err != nil || !result.Structured {
		c.t.Fatalf("%s %.300s gave no structured JSON (%v): %.500s", tool, arguments, err, result.Text)
	}
}

func (c *client) equal(got, want string) {
	c.t.Helper()
	if want = c.expand(want); got != want {
		c.t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func (c *client) contains(text string, parts ...string) {
	c.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, c.expand(part)) {
			c.t.Errorf("missing %q in:\n%.3000s", part, text)
		}
	}
}

func (c *client) lacks(text string, parts ...string) {
	c.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, c.expand(part)) {
			c.t.Errorf("unwanted %q in:\n%.3000s", part, text)
		}
	}
}

func (c *client) shelf() []service.BookInfo {
	c.t.Helper()
	books, err := c.env.Service.Shelf(c.t.Context())
	if err != nil {
		c.t.Fatal(err)
	}
	return books
}

// book returns the selected book as it is now.
func (c *client) book() *book.Book {
	c.t.Helper()
	b, err := c.env.Service.Open(c.t.Context(), c.connection.Selection.Get())
	if err != nil {
		c.t.Fatal(err)
	}
	return b
}

func (c *client) node(ref string) *book.Node {
	c.t.Helper()
	n, err := c.book().Resolve(ref)
	if err != nil {
		c.t.Fatal(err)
	}
	return n
}

// quote writes text as a JSON string.
func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// shelveNodes creates and selects a book that holds these nodes from its first version.
func (c *client) shelveNodes(slug string, nodes []*book.Node) {
	c.t.Helper()
	head := book.Head{Slug: slug, Settings: book.Settings{Title: slug, MaxDepth: book.DefaultDepth}, Version: book.Version{Number: 1, Commit: book.NewID()}}
	b, err := book.Build(head, nodes)
	if err == nil {
		err = c.env.Service.Create(c.t.Context(), service.Write{}, b)
	}
	if err != nil {
		c.t.Fatal(err)
	}
	c.connection.Selection.Set(slug)
}
