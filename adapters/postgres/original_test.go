package postgres

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/movein"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// originalDatabase has the original's tables, altered by a script.
func originalDatabase(t *testing.T, alter string) string {
	url := postgrestest.URL(t)
	postgrestest.AddOriginal(t, url)
	if alter != "" {
		postgrestest.Exec(t, url, alter)
	}
	return url
}

func openOriginal(t *testing.T, url string) *Original {
	original := get(OpenOriginal(t.Context(), url))(t)
	t.Cleanup(func() { original.Close() })
	return original
}

// moveIn imports the original's books into our tables beside them.
func moveIn(t *testing.T, url string) (*Store, []movein.Result) {
	store := open(t, migrated(t, url))
	return store, slices.Collect(get(movein.Import(t.Context(), openOriginal(t, url), store, movein.Options{}))(t))
}

func outline(t *testing.T, store *Store, slug string) (*book.Book, string) {
	b := get(service.New(store, service.Options{}).Open(t.Context(), slug))(t)
	var lines []string
	for visit := range b.All() {
		lines = append(lines, b.Number(visit.ID)+" "+visit.Title)
	}
	return b, strings.Join(lines, "; ")
}

func TestOriginalBookArrivesInEveryField(t *testing.T) {
	store, results := moveIn(t, originalDatabase(t, ""))
	if r := results[0]; !r.Matched() || r.Stored != (movein.Counts{Nodes: 3, Entries: 3, Snapshots: 2}) || len(r.Repairs) > 0 {
		t.Fatalf("got %+v", r)
	}
	b, toc := outline(t, store, "go")
	if toc != "1 Errors; 1-1 Wrap them; 1-2 Panic" || b.Head().Settings != (book.Settings{Title: "Go 規約", MaxDepth: 3}) {
		t.Errorf("got %s in %+v", toc, b.Head())
	}
	id := func(digit string) book.ID {
		return get(book.ParseID(strings.Repeat(digit, 8) + "-0000-4000-8000-000000000000"))(t)
	}
	want := &book.Node{
		ID: id("c"), Parent: id("a"), Order: book.OrderAt(0), Type: book.Content, Status: book.Draft, Version: 1,
		Title: "Wrap them", Body: "Use %w.\n\tJSON writes NUL as \\u0000.", Placeholder: "an example",
		Properties: map[string]string{"inject": "true"}, Links: []book.Link{{Rel: "see_also", Target: id("b")}},
		UpdatedAt: 1767225600000, VerifiedAt: 1767225660000, VerifiedBy: "ci",
		Proposal: &book.Proposal{Title: new("Always wrap them"), Body: new(""), Base: "0123", By: "model", Note: "shorter", At: 1767312000000},
	}
	if got := b.Node(id("c")); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	plain := &book.Node{ID: id("b"), Parent: id("a"), Order: book.OrderAt(1), Type: book.Content, Status: book.Archived, Title: "Panic", UpdatedAt: 1767225500000, Version: 1}
	if got := b.Node(id("b")); !reflect.DeepEqual(got, plain) {
		t.Errorf("got  %+v\nwant %+v", got, plain)
	}

	history := get(store.History(t.Context(), "go", service.HistoryQuery{}))(t).Entries
	created, retitled, restored := history[0], history[1], history[2]
	if created.After.Title != "Faults" || created.At != 1767225300000 || retitled.Node != book.Root || retitled.SettingsBefore.Title != "Go" ||
		restored.Node != id("a") || restored.Latest() != nil {
		t.Errorf("got the history %+v", history)
	}
	first := get(store.Snapshots(t.Context(), "go"))(t)[0]
	then := get(get(store.LoadSnapshot(t.Context(), "go", 1767225350000))(t).Book("go"))(t)
	if first.Label != "first draft" || then.Node(id("a")).Title != "Faults" {
		t.Errorf("got the snapshot %+v", first)
	}
}

func TestDamagedOriginalTreeKeepsEveryNode(t *testing.T) {
	for name, alter := range map[string]string{
		"migration 6":             "",
		"migration 5":             "ALTER TABLE books DROP archived; DELETE FROM _sqlx_migrations WHERE version = 6",
		"no record of migrations": "DROP TABLE _sqlx_migrations",
	} {
		t.Run(name, func(t *testing.T) {
			store, results := moveIn(t, originalDatabase(t, alter))
			b, toc := outline(t, store, "old-notes")
			if !results[1].Matched() || toc != "1 ; 2 Nil id; 2-1 Under nil; 3 Own parent; 4 Hen; 4-1 Egg; 5 Orphan" {
				t.Errorf("got %s after %+v", toc, results[1])
			}
			if b.Head().Archived == (name == "migration 5") {
				t.Errorf("archived is %t", b.Head().Archived)
			}
		})
	}
}

func TestUnreadableOriginalRowFailsOnlyItsBook(t *testing.T) {
	store, results := moveIn(t, originalDatabase(t, `UPDATE nodes SET properties = '{"priority": 1}' WHERE title = 'Panic'`))
	wantError(t, results[0].Err, fault.Invalid, `"Panic"`, "bbbbbbbb", "properties")
	if books := get(store.Books(t.Context()))(t); len(books) != 1 || !results[1].Matched() {
		t.Errorf("got %+v after %+v", books, results)
	}
}

func TestOriginalIsReadAtOneMoment(t *testing.T) {
	url := originalDatabase(t, "")
	original := openOriginal(t, with(t, url, "lock_timeout", "20s"))
	must(t, original.Read(t.Context(), "go", func(o movein.Original) error {
		postgrestest.Exec(t, url, "DELETE FROM books")
		for range o.History {
			break
		}
		rows := 0
		for _, err := range o.History {
			must(t, err)
			rows++
		}
		for _, err := range o.Snapshots {
			must(t, err)
			rows++
		}
		if rows != 5 {
			t.Errorf("got %d entries and snapshots", rows)
		}
		return nil
	}))
	wantError(t, original.Read(t.Context(), "go", nil), fault.NotFound, "'go'")
}

func TestOriginalInAReadOnlySQLASCIIDatabaseCanBeRead(t *testing.T) {
	home := postgrestest.URL(t)
	name := databaseOf(t, home) + "_ascii"
	postgrestest.Exec(t, home, "CREATE DATABASE "+name+" TEMPLATE template0 ENCODING 'SQL_ASCII' LOCALE 'C'")
	defer postgrestest.Exec(t, home, "DROP DATABASE "+name+" WITH (FORCE)")
	url := with(t, home, "dbname", name)
	postgrestest.AddOriginal(t, url)
	postgrestest.Exec(t, home, "ALTER DATABASE "+name+" SET default_transaction_read_only = on")
	must(t, openOriginal(t, url).Read(t.Context(), "go", func(o movein.Original) error {
		if o.Book.Title != "Go 規約" || len(o.Book.Nodes) != 3 {
			t.Errorf("got %+v", o.Book)
		}
		return nil
	}))
}

func TestOtherTablesAreNotTakenForTheOriginals(t *testing.T) {
	for _, test := range []struct {
		alter string
		seen  bool
		kind  fault.Kind
		words string
	}{
		{"ALTER TABLE books DROP book_id", false, fault.NotFound, "no tables of the original"},
		{"UPDATE _sqlx_migrations SET success = version < 5", true, fault.Conflict, "older than its migration 5"},
		{"DROP TABLE _sqlx_migrations; ALTER TABLE nodes DROP proposal", true, fault.Conflict, "older than its migration 5"},
		{"INSERT INTO _sqlx_migrations VALUES (7, true)", true, fault.Conflict, "migration 7"},
	} {
		url := originalDatabase(t, test.alter)
		_, err := OpenOriginal(t.Context(), url)
		wantError(t, err, test.kind, test.words)
		if get(Migrate(t.Context(), url))(t).OriginalTables != test.seen || get(open(t, url).HasOriginalTables(t.Context()))(t) != test.seen {
			t.Errorf("after %s, want the tables seen: %t", test.alter, test.seen)
		}
	}
}
