package sqlite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) service.Store {
		s := openAt(t, newPath(t))
		t.Cleanup(func() { check(t, s.Check(context.Background())) })
		return s
	})
}

func TestConformanceUnderDamage(t *testing.T) {
	storetest.RunDamage(t, func(t *testing.T) (service.Store, storetest.Damage) {
		s := openAt(t, newPath(t))
		return s, storetest.Damage{
			DropNode:     func(id book.ID) { runSQL(t, s.path, fmt.Sprintf("DELETE FROM nodes WHERE id = x'%x'", id[:])) },
			MigrateAhead: func() { runSQL(t, s.path, "PRAGMA user_version = 9999") },
		}
	})
}

func TestEveryConnectionCommitsDurably(t *testing.T) {
	s := openAt(t, newPath(t))
	settings := func(c *conn) error {
		r, err := c.one(t.Context(), "SELECT * FROM pragma_journal_mode, pragma_synchronous, pragma_foreign_keys")
		if got := fmt.Sprint(r); got != "[wal 2 1]" {
			t.Errorf("got %s, want WAL, FULL and foreign keys", got)
		}
		return err
	}
	check(t, s.read(t.Context(), func(first *conn) error { return errors.Join(settings(first), s.read(t.Context(), settings)) }))
}

func TestWriterWaitsBehindAnImportAsLongAsItsContext(t *testing.T) {
	path := closedWith(t, 1)
	importer, waiting := openAt(t, path), openAt(t, path)
	books := serve(waiting)
	patient := make(chan error, 1)
	a := archiveOf("imported", 10)
	a.Snapshots = func(func(service.Snapshot, error) bool) {
		wantSound(t, openAt(t, path), 1) // neither opening nor reading waits

		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if err := addNote(ctx, books, "impatient"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the context's error", err)
		}
		go func() { patient <- addNote(t.Context(), books, "patient") }()
		for len(waiting.writer) == 0 { // until it asks for the lock
			runtime.Gosched()
		}
		select {
		case err := <-patient:
			t.Fatalf("a write ended during the import: %v", err)
		default:
		}
	}
	check(t, importer.Install(t.Context(), a, false))
	check(t, <-patient)
	wantSound(t, importer, 2)
}

// fill lets the store's one connection add no more than a few pages.
func fill(t *testing.T, s *Store) {
	t.Helper()
	check(t, s.read(t.Context(), func(c *conn) error {
		pages := must(c.one(t.Context(), "PRAGMA page_count")).int(0)
		return c.script(t.Context(), fmt.Sprint("PRAGMA max_page_count = ", pages+2))
	}))
}

func TestFullDatabaseLosesNothing(t *testing.T) {
	big := strings.Repeat("x", 200_000)
	for name, write := range map[string]func(context.Context, *Store) error{
		"commit":  func(ctx context.Context, s *Store) error { return addNote(ctx, serve(s), big) },
		"replace": func(ctx context.Context, s *Store) error { return s.Install(ctx, archiveOf(slug, 500), true) },
		"snapshot": func(ctx context.Context, s *Store) error {
			_, err := s.SaveSnapshot(ctx, slug, service.Snapshot{Chunks: [][]byte{[]byte("fits"), []byte(big)}})
			return err
		},
		"commit whose error is ignored": func(ctx context.Context, s *Store) error {
			b := must(serve(s).Open(ctx, slug))
			e := b.Edit(book.Actor{}, 1)
			must(e.Create(book.Root, 0, book.NewNode{Title: "big", Body: big}))
			next, changes, _ := e.Finish()
			return s.Exclusively(ctx, slug, func(log service.Log) error {
				_ = log.Commit(ctx, b.Version(), service.InfoOf(next), service.Commit{Version: next.Version(), Changes: changes})
				return nil
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := openAt(t, closedWith(t, 3))
			before := must(s.Usage(t.Context(), slug))
			fill(t, s)
			wantUnavailable(t, write(t.Context(), s), "is full")
			if after := must(s.Usage(t.Context(), slug)); after != before {
				t.Errorf("got %v, want %v", after, before)
			}
			wantSound(t, s, 3)
			check(t, write(t.Context(), s)) // the limit went with its connection
		})
	}
}

func TestRemovedFileTakesNoMoreWrites(t *testing.T) {
	s := openAt(t, closedWith(t, 1))
	books := serve(s)
	check(t, os.Remove(s.path))
	wantUnavailable(t, addNote(t.Context(), books, "into the void"), "removed or replaced")
	check(t, os.Rename(closedWith(t, 2), s.path))
	wantUnavailable(t, addNote(t.Context(), books, "into the void"), "removed or replaced")
}

func TestPanicInATurnReleasesTheLock(t *testing.T) {
	s := openAt(t, closedWith(t, 1))
	func() {
		defer func() { _ = recover() }()
		_ = s.Exclusively(t.Context(), slug, func(service.Log) error { panic("a bug") })
	}()
	check(t, addNote(t.Context(), serve(s), "after"))
	wantSound(t, s, 2)
}

func TestClosedStoreSaysSo(t *testing.T) {
	s := openAt(t, newPath(t))
	check(t, s.Close())
	_, err := s.Books(t.Context())
	wantUnavailable(t, err, "is closed")
}

func TestCheckFindsDamage(t *testing.T) {
	for name, test := range map[string]struct{ damage, want string }{
		"a lost node":   {"DELETE FROM nodes WHERE rowid = 1", "book 'notes' has not the nodes"},
		"a lost entry":  {"DELETE FROM changes WHERE seq = 1", "book 'notes' has not the nodes"},
		"a lost commit": {"DELETE FROM commits", "book 'notes' has not the nodes"},
		"a lost book":   {"DELETE FROM books", "rows of nodes belong to nothing in books"},
		"a wrong index": {`PRAGMA writable_schema = ON;
			UPDATE sqlite_schema SET sql = 'CREATE INDEX nodes_by_book ON nodes (title)' WHERE name = 'nodes_by_book'`, "nodes_by_book"},
	} {
		t.Run(name, func(t *testing.T) {
			path := closedWith(t, 3)
			runSQL(t, path, test.damage)
			wantUnavailable(t, openAt(t, path).Check(t.Context()), test.want)
		})
	}
}

func TestDamagedBookIsNotServedInPart(t *testing.T) {
	for _, damage := range []string{"DELETE FROM nodes WHERE rowid = 1", "UPDATE nodes SET extra = '{'"} {
		path := closedWith(t, 3)
		runSQL(t, path, damage)
		_, err := serve(openAt(t, path)).Open(t.Context(), slug)
		wantUnavailable(t, err, "is damaged")
	}
}

// A scan or a sort of states in one of these would make a call cost as much as the book.
func TestEverydayStatementsUseIndexes(t *testing.T) {
	s := openAt(t, closedWith(t, 3))
	ctx, books := t.Context(), serve(s)
	id := must(books.Open(ctx, slug)).Child(book.Root, 0).ID
	check(t, addNote(ctx, books, "one"))
	must(books.Write(ctx, service.Write{Slug: slug}, func(tx *service.Tx) error {
		_, err := tx.Remove(id)
		return err
	}))
	must(s.Locate(ctx, id, id))
	must(s.Usage(ctx, slug))
	must(s.CommitAt(ctx, slug, 2))
	must(s.History(ctx, slug, service.HistoryQuery{NewestFirst: true, Limit: 20}))
	must(s.History(ctx, slug, service.HistoryQuery{NewestFirst: true, Limit: 20, Node: id}))

	check(t, s.read(ctx, func(c *conn) error {
		var queries []string
		for key := range c.statements.Range {
			query := key.(string)
			if !strings.Contains(query, "sqlite_schema") && !strings.Contains(query, "count(title)") { // those of Open
				queries = append(queries, query)
			}
		}
		if len(queries) < 13 {
			t.Fatalf("only %d statements ran on this connection", len(queries))
		}
		for _, query := range queries {
			check(t, c.query(ctx, func(r row) error {
				if step := r.text(3); strings.HasPrefix(step, "SCAN") && step != "SCAN page" || strings.Contains(step, "TEMP B-TREE") {
					t.Errorf("%s in:\n%s", step, query)
				}
				return nil
			}, "EXPLAIN QUERY PLAN "+query, make([]any, strings.Count(query, "?"))...))
		}
		return nil
	}))
}
