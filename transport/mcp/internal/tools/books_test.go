package tools

import (
	"context"
	"testing"
)

func TestInitCreatesAndSelects(t *testing.T) {
	c := newClient(t)
	c.equal(c.ok("init", `{"slug":"team","title":" Team Notes "}`),
		"Created book: 'Team Notes' (slug: team, max_depth: 4). Auto-selected.\n(book: team, version: 1)")
	c.contains(c.ok("toc", ``), "No matching nodes.", "node_create")
	c.refused("init", `{"slug":"team","title":"Again"}`, "already exists")
	c.refused("init", `{"slug":"my notes","title":"T"}`, "invalid slug")
	c.refused("init", `{"slug":"a","title":""}`, "title is empty")
	c.refused("init", `{"slug":"a","title":"T","max_depth":0}`, "max_depth")
	c.refused("init", `{"slug":"a","title":"T","max_depth":65}`, "64")
}

func TestShelfKeepsNumbersOfHiddenBooks(t *testing.T) {
	c := newGoBook(t)
	c.ok("init", `{"slug":"old","title":"Old"}`)
	c.ok("init", `{"slug":"team","title":"Team Notes"}`)
	c.equal(c.ok("book_update", `{"slug":"old","title":"Older","max_depth":3,"archived":true}`),
		"Updated book 'old': title \"Old\" → \"Older\", max_depth 4 → 3, archived.\n(book: old, version: 2)")
	c.contains(c.ok("select_book", `{"book":1}`), "Selected: go")
	c.equal(c.ok("shelf", ``), `# Shelf (2 books)

1. go — "Go Rules" (4 nodes) ★
3. team — "Team Notes" (0 nodes)

(1 archived book hidden; include_archived: true lists them)
`)
	c.contains(c.ok("shelf", `{"include_archived":true,"limit":1,"offset":1}`), `2. old — "Older" (0 nodes) [archived]`, "offset: 2")
}

func TestEmptyShelfNamesItsStore(t *testing.T) {
	c := newClient(t)
	c.env.DescribeStore = func(context.Context) string { return "Store: memory." }
	c.equal(c.ok("shelf", ``), "Shelf is empty. Create a book with init.\nStore: memory.")
}

func TestWhichBook(t *testing.T) {
	c := newGoBook(t)
	naming := c.node("Naming").ID.String()
	for _, slug := range []string{"2026", "1", "url", "flag"} {
		c.ok("init", `{"slug":"`+slug+`","title":"T"}`)
	}
	wrote := func(arguments, slug string) {
		t.Helper()
		c.contains(c.ok("node_create", arguments), "(book: "+slug+",")
	}
	wrote(`{"title":"N","book":"2026"}`, "2026")
	wrote(`{"title":"N","book":2}`, "2026")
	wrote(`{"title":"N","book":"outline:url"}`, "url")
	wrote(`{"title":"N","parent":"outline:go/`+naming+`"}`, "go")
	c.refused("toc", `{"book":9}`, "out of range", "2026, flag, go")
	c.refused("select_book", `{"book":"nope"}`, "not found", "2026, flag, go")
	c.refused("node_get", `{"node_id":"`+naming[:8]+`"}`, "book 'go'", "1-1. Naming", "select_book")
	c.refused("node_update", `{"node_id":"`+naming+`","title":"x"}`, "book 'go'")

	c.connection.Book, c.env.DefaultBook = "url", func() (string, error) { return "go", nil }
	wrote(`{"title":"N"}`, "flag")
	c.connection.Selection = nil
	wrote(`{"title":"N"}`, "url")
	c.connection.Book = ""
	wrote(`{"title":"N"}`, "go")
	c.env.DefaultBook = nil
	c.contains(c.ok("select_book", `{"book":"go"}`), `pass book: "go"`)
	c.contains(c.ok("init", `{"slug":"new","title":"T"}`), `pass book: "new"`)
	c.refused("toc", ``, "No book selected", "2026, flag, go")
}

func TestBookUpdateRefusals(t *testing.T) {
	c := newGoBook(t)
	c.refused("book_update", `{"slug":"go"}`, "nothing to change")
	c.refused("book_update", `{"slug":"1","title":"x"}`, "not found")
	c.refused("book_update", `{"slug":"go","title":"  "}`, "empty")
	c.refused("book_update", `{"slug":"go","max_depth":1}`, "Naming", "$id(Naming)", "depth 2")
	c.contains(c.ok("book_update", `{"slug":"go","max_depth":4}`), "No change", "version: 2")
}

func TestBookDelete(t *testing.T) {
	c := newGoBook(t)
	other := *c
	other.connection.Selection = &testSelection{"go"}
	c.refused("book_delete", ``, "slug is required")
	c.refused("book_delete", `{"slug":"1","force":true}`, "not found")
	c.refused("book_delete", `{"slug":"go"}`, "not empty", "4 nodes, 4 history entries, 0 snapshots")
	c.contains(c.ok("book_delete", `{"slug":"go","force":true,"dry_run":true}`), "Dry run: would delete 'go': 4 nodes")
	c.contains(c.ok("book_delete", `{"slug":"go","force":true}`), "Deleted book 'go': 4 nodes, 4 history entries, 0 snapshots. Your selection was cleared.")
	c.refused("toc", ``, "No book selected")
	other.refused("toc", ``, "no longer exists")
}
