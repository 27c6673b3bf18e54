package delivery_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// outline makes a book of lines "Title | body | key=value", indented by a space a
// level. The keys status and supersedes set the status and link to an earlier node.
func outline(slug string, lines ...string) *book.Book {
	e := must(book.New(slug, slug, book.MaxDepth)).Edit(book.Actor{}, 1)
	parents := []book.ID{book.Root}
	for _, line := range lines {
		depth := len(line) - len(strings.TrimLeft(line, " "))
		fields := append(strings.Split(line[depth:], " | "), "")
		fresh := book.NewNode{Title: fields[0], Body: fields[1], Properties: map[string]string{}}
		var superseded string
		for _, field := range fields[2:] {
			switch key, value, _ := strings.Cut(field, "="); key {
			case "":
			case "status":
				fresh.Status = book.Status(value)
			case "supersedes":
				superseded = value
			default:
				fresh.Properties[key] = value
			}
		}
		n := must(e.Create(parents[depth], book.Last, fresh))
		if superseded != "" {
			must(e.Link(n.ID, must(e.Book().Resolve(superseded)).ID, book.RelSupersedes))
		}
		parents = append(parents[:depth+1], n.ID)
	}
	return e.Book()
}

// wantNotes compares titles, indented by level, with those of the notes that are only named in brackets.
func wantNotes(t *testing.T, notes []delivery.Note, want ...string) {
	t.Helper()
	var got []string
	for _, n := range notes {
		title := strings.Repeat(" ", n.Level) + n.Node.Title
		if !n.Whole {
			title = "(" + title + ")"
		}
		got = append(got, title)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func start(t *testing.T, books ...*book.Book) delivery.Result {
	return delivery.Deliver(t.Context(), delivery.Request{Books: books, Moment: delivery.Start})
}

// conversation remembers what it was given.
type conversation struct {
	t    *testing.T
	keys []string
}

func (c *conversation) deliver(r delivery.Request) delivery.Result {
	r.Seen = func(key string) bool { return slices.Contains(c.keys, key) }
	result := delivery.Deliver(c.t.Context(), r)
	c.keys = append(c.keys, result.Keys...)
	return result
}

func read(path string, books ...*book.Book) delivery.Request {
	return delivery.Request{Books: books, Moment: delivery.Read, Files: []delivery.File{{Path: path}}}
}

func prompt(text string, books ...*book.Book) delivery.Request {
	return delivery.Request{Books: books, Moment: delivery.Prompt, Prompt: text}
}
