package search

import (
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
)

type fataler interface {
	Helper()
	Fatal(args ...any)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func edit(t fataler, b *book.Book, change func(e *book.Editor)) *book.Book {
	t.Helper()
	e := b.Edit(book.Actor{Name: "test"}, 1)
	change(e)
	next, _, err := e.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return next
}

// outline makes a book of lines "Title | body | key=value", indented by a space a
// level. The key "status" sets the node's status.
func outline(t fataler, lines ...string) *book.Book {
	t.Helper()
	return edit(t, must(book.New("notes", "Notes", book.MaxDepth)), func(e *book.Editor) {
		parents := []book.ID{book.Root}
		for _, line := range lines {
			depth := len(line) - len(strings.TrimLeft(line, " "))
			fields := append(strings.Split(line[depth:], " | "), "")
			fresh := book.NewNode{Title: fields[0], Body: fields[1], Properties: map[string]string{}}
			for _, field := range fields[2:] {
				if key, value, _ := strings.Cut(field, "="); key == "status" {
					fresh.Status = book.Status(value)
				} else if key != "" {
					fresh.Properties[key] = value
				}
			}
			n := must(e.Create(parents[depth], e.Book().ChildCount(parents[depth]), fresh))
			parents = append(parents[:depth+1], n.ID)
		}
	})
}

func titled(b *book.Book, title string) *book.Node { return must(b.Resolve(title)) }

func find(b *book.Book, text string) Results { return new(Index).Search(b, Query{Text: text}) }

func titles(r Results) (found []string) {
	for _, hit := range r.Hits {
		found = append(found, hit.Node.Title)
	}
	return found
}

func wantHits(t *testing.T, what string, r Results, want ...string) {
	t.Helper()
	if got := titles(r); !slices.Equal(got, want) {
		t.Errorf("%s found %q, want %q", what, got, want)
	}
}

func wantFirst(t *testing.T, b *book.Book, query, want string) {
	t.Helper()
	if got := titles(find(b, query)); len(got) == 0 || got[0] != want {
		t.Errorf("%s found %q, want %q first", query, got, want)
	}
}
