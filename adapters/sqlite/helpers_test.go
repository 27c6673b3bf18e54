package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const slug = "notes"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "outline.db") }

func openAt(t testing.TB, path string) *Store {
	t.Helper()
	s, err := Open(t.Context(), path)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

// archiveOf returns a new book of notes, each with the entry that created it.
func archiveOf(slug string, notes int) service.Archive {
	first := service.Commit{Version: book.Version{Number: 1, Commit: book.NewID()}}
	var nodes []*book.Node
	for i := range notes {
		n := &book.Node{
			ID: book.NewID(), Order: book.OrderAt(i), Type: book.Content, Status: book.Active, Version: 1,
			Title: fmt.Sprint("note ", i), Body: strings.Repeat("some words ", 36),
		}
		nodes, first.Changes = append(nodes, n), append(first.Changes, book.Change{Action: book.ActionCreate, Node: n.ID, After: n})
	}
	b := must(book.Build(book.Head{Slug: slug, Settings: book.Settings{Title: slug, MaxDepth: 4}, Version: first.Version}, nodes))
	return service.Archive{Book: b, Commits: service.Each([]service.Commit{first}), Snapshots: service.Each[service.Snapshot](nil)}
}

// closedWith returns the path of a closed database that has one book.
func closedWith(t *testing.T, notes int) string {
	t.Helper()
	s := openAt(t, newPath(t))
	check(t, errors.Join(s.Install(t.Context(), archiveOf(slug, notes), false), s.Close()))
	return s.path
}

func addNote(ctx context.Context, books *service.Service, body string) error {
	_, err := books.Write(ctx, service.Write{Slug: slug}, func(tx *service.Tx) error {
		_, err := tx.Create(book.Root, book.Last, book.NewNode{Title: "added", Body: body})
		return err
	})
	return err
}

func serve(s *Store) *service.Service { return service.New(s, service.Options{}) }

// wantSound checks the whole database and the size of its book.
func wantSound(t *testing.T, s *Store, nodes int) {
	t.Helper()
	check(t, s.Check(t.Context()))
	b, err := serve(s).Open(t.Context(), slug)
	check(t, err)
	if b.Len() != nodes {
		t.Errorf("the book has %d nodes, want %d", b.Len(), nodes)
	}
}

func wantUnavailable(t *testing.T, err error, words string) {
	t.Helper()
	if fault.KindOf(err) != fault.Unavailable || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want an unavailable store that says %q", err, words)
	}
}

// runSQL changes a database from outside the store.
func runSQL(t testing.TB, path, statements string) {
	t.Helper()
	db := must(sql.Open("sqlite", path))
	_, err := db.Exec(statements)
	check(t, errors.Join(err, db.Close()))
}

// filesBeside returns the contents of a database's folder, but for SQLite's lock file.
func filesBeside(path string) map[string]string {
	files := map[string]string{}
	for _, entry := range must(os.ReadDir(filepath.Dir(path))) {
		if !strings.HasSuffix(entry.Name(), "-shm") {
			files[entry.Name()] = string(must(os.ReadFile(filepath.Join(filepath.Dir(path), entry.Name()))))
		}
	}
	return files
}
