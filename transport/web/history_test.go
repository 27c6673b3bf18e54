package web_test

import (
	"strings"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/web"
)

func TestHistoryByDateAndAuthor(t *testing.T) {
	now := time.Date(2026, 3, 1, 23, 0, 0, 0, time.UTC)
	s := siteOf(t, service.New(memory.New(), service.Options{Clock: func() time.Time { return now }}), web.Options{})
	s.shelve("a", "A", nil)
	for _, author := range []string{"Kim", "Lee", "Kim", "Kim"} {
		s.editAs(author, "a", func(e *book.Editor) { add(e, book.Root, book.NewNode{Title: now.Format("Jan 2")}) })
		now = now.AddDate(0, 0, 1)
	}
	const history = "/ui/book/a/history?"
	s.get(history+"since=2026-03-02&until=2026-03-03&author=").texts(".item", "3 Mar 3", "2 Mar 2").follow("Clear").shows("4 entries")
	s.get(history+"author=kim").texts(".item", "4 Mar 4", "3 Mar 3", "1 Mar 1")
	s.get(history+"author=kim&until=2026-03-03&limit=1").shows("2 entries").texts(".item", "3 Mar 3").follow("Next").texts(".item", "1 Mar 1")
	s.get(history + "author=nobody").shows("No change fits the filter")
	if more := s.get(history + "limit=2").href("Load more"); !strings.HasSuffix(more, "#ui:row-1") || attribute(s.get(history).all("tr")[2], "id") != "ui:row-1" {
		t.Errorf("Load more leads to %s", more)
	}
}

func TestHistoryTellsMovesRemovalsAndUndos(t *testing.T) {
	s := newSite(t)
	r := s.rules()
	s.edit("go", func(e *book.Editor) { must(e.Move(r.gopath, r.style, 0)) })
	s.edit("go", func(e *book.Editor) { must(e.Remove(r.old)) })
	s.get("/ui/book/go/history").shows("GOPATH", "2-1 → 1-1")
	s.get("/ui/book/go/history/3").shows("2-1 → 1-1, from under 2. Old")
	s.get("/ui/book/go/history/2").shows("GOPATH", "under Old [removed]")
	must(s.books.Write(t.Context(), service.Write{Slug: "go", Tool: "undo"}, func(tx *service.Tx) error {
		_, err := tx.Undo(4)
		return err
	}))
	s.get("/ui/book/go/history").in("tbody").in("tr").shows("undo", "Old")
	s.get(nodePath("go", r.old)).shows("undo: ")
}

func TestADiffMarksTheChangedWords(t *testing.T) {
	long := strings.Repeat("Some words that stay. ", 30)
	for _, c := range []struct {
		before, after string
		marked        []string
	}{
		{long + "Always retry. " + long, long + "Never retry. " + long, []string{"Always", "Never"}},
		{"金曜日には配備する", "金曜日には配備しない", []string{"する", "しない"}},
		{"one thing", "quite another", nil},
		{"a\n\nb", "a\nx\nb", nil},
	} {
		s := newSite(t)
		var id book.ID
		s.shelve("a", "A", func(e *book.Editor) { id = add(e, book.Root, book.NewNode{Title: "Note", Body: c.before}) })
		s.edit("a", func(e *book.Editor) { must(e.Update(id, book.Patch{Body: &c.after})) })
		s.get("/ui/book/a/history/3").texts("mark", c.marked...)
	}
}
