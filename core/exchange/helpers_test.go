package exchange_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
)

const (
	then = book.Time(1772355600000) // 2026-03-01T09:00:00.000Z
	now  = then + 86_400_000
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func id(n int) book.ID { return must(book.ParseID(fmt.Sprintf("00000000-0000-4000-8000-%012d", n))) }

// withIDs spells out @1 to @9 as the UUIDs that id gives.
func withIDs(text string) string {
	for n := 1; n <= 9; n++ {
		text = strings.ReplaceAll(text, fmt.Sprint("@", n), id(n).String())
	}
	return text
}

// built holds the nodes as given, in that order, as a store would return them.
func built(title string, maxDepth int, nodes ...*book.Node) *book.Book {
	for i, n := range nodes {
		n.Order = book.OrderAt(i)
		if n.ID == book.Root {
			n.ID = book.NewID()
		}
		if n.Type == "" {
			n.Type = book.Content
		}
		if n.Status == "" {
			n.Status = book.Active
		}
	}
	head := book.Head{Slug: "go", Settings: book.Settings{Title: title, MaxDepth: maxDepth}, Version: book.Version{Number: 1}}
	return must(book.Build(head, nodes))
}

func empty() *book.Book { return built("Empty", book.DefaultDepth) }

func exported(tb testing.TB, b *book.Book, format exchange.Format, s exchange.Selection) string {
	tb.Helper()
	var text strings.Builder
	if err := exchange.Write(&text, b, format, s); err != nil {
		tb.Fatal(err)
	}
	return text.String()
}

func dump(tb testing.TB, b *book.Book) string {
	tb.Helper()
	return exported(tb, b, exchange.JSON, exchange.Selection{})
}

type how struct{ newIDs, force bool }

type outcome struct {
	*book.Book
	changes []book.Change
	text    string
}

func tryImport(into *book.Book, file string, h how) (outcome, error) {
	document, err := exchange.ReadJSON(strings.NewReader(file), exchange.ReadOptions{NewIDs: h.newIDs})
	if err != nil {
		return outcome{}, err
	}
	editor := into.Edit(book.Actor{Name: "kim"}, now)
	report, err := document.Apply(editor, h.force)
	if err != nil {
		return outcome{}, err
	}
	b, changes, err := editor.Finish()
	return outcome{b, changes, report.Text(changes, false)}, err
}

func imported(tb testing.TB, into *book.Book, file string, h how) outcome {
	tb.Helper()
	result, err := tryImport(into, file, h)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// everything uses every field of a node.
func everything() *book.Book {
	return built("Go Rules", 3,
		&book.Node{ID: id(1), Title: "Style", Type: book.Section, UpdatedAt: then},
		&book.Node{
			ID: id(2), Parent: id(1), Title: "Naming <a>", Body: "printf(\"hi\\n\")\n\\u0000 設計\u2028\x01", Placeholder: "name",
			Properties: map[string]string{"scope": "go", "inject": "true"}, Status: book.Draft,
			UpdatedAt: then, VerifiedAt: then + 1, VerifiedBy: "kim",
			Links:    []book.Link{{Rel: "see_also", Target: id(3)}},
			Proposal: &book.Proposal{Title: new("Names"), Body: new("Short."), Properties: map[string]string{}, Base: "ab", By: "lee", Note: "why", At: then},
			Anchors:  []book.Anchor{{Target: "a.go#F", Fingerprint: "f1", Scheme: "s1", Repository: "r1"}},
			Origin:   &book.Origin{Source: "notes", Path: "a.md", Headings: []string{"A"}, Occurrence: 1, Hash: "h1"},
		},
		&book.Node{ID: id(3), Title: "Old", Status: book.Archived, UpdatedAt: then},
	)
}
