package e2e

import (
	"bytes"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"testing"

	_ "modernc.org/sqlite" // to damage a store behind the program's back

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
)

// shelveTwoBooks leaves a book with history and a snapshot, and after it an empty one.
func shelveTwoBooks(u *user) {
	u.t.Helper()
	u.ok("call", "init", `{"slug":"a","title":"A"}`)
	u.ok("call", "init", `{"slug":"b","title":"B"}`)
	u.ok("call", "node_batch_create", `{"book":"a","nodes":[{"key":"t","title":"Top"},{"parent":"@t","title":"Leaf","body":"Text."}]}`)
	u.ok("call", "snapshot_create", `{"book":"a"}`)
}

func TestDoctorCreatesNoStore(t *testing.T) {
	u := newUser(t)
	contains(t, u.ok("doctor"), u.embeddedStore(), "does not exist yet")
	if _, err := os.Stat(u.embeddedStore()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the store is there: %v", err)
	}
}

func TestDoctorFindsASoundStoreSound(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		shelveTwoBooks(u)
		contains(t, u.ok("doctor"), "Store: ", "Schema: 2, up to date", "Book a: sound (version 2, 2 nodes, 2 history entries, 1 snapshots)",
			"Book b: sound", "No problem found in 2 books.")
	})
}

func TestDoctorNamesDamageAndGoesOn(t *testing.T) {
	for want, damage := range map[string]struct{ embedded, postgres string }{
		"cut off from the tree": {"UPDATE nodes SET parent = id WHERE title = 'Leaf'", "UPDATE outline_nodes SET parent = id WHERE title = 'Leaf'"},
		"the shelf records":     {"UPDATE books SET active = 7 WHERE slug = 'a'", "UPDATE outline_books SET active_count = 7 WHERE slug = 'a'"},
		"as its history left":   {"UPDATE nodes SET body = 'Other.'", "UPDATE outline_nodes SET body = 'Other.'"},
		"cannot be read":        {"UPDATE snapshot_chunks SET data = zeroblob(length(data))", "UPDATE outline_snapshot_chunks SET content = substr(content, 1, 200)"},
	} {
		examine := func(t *testing.T, u *user) {
			t.Helper()
			o := u.run("", "doctor")
			contains(t, o.stdout, "Book a: DAMAGED: ", want, "Book b: sound")
			if contains(t, o.stderr, "restore a backup"); o.status != 1 {
				t.Errorf("exited with %d", o.status)
			}
		}
		t.Run("embedded/"+want, func(t *testing.T) {
			u := newUser(t)
			shelveTwoBooks(u)
			db, err := sql.Open("sqlite", u.embeddedStore())
			if err == nil {
				_, err = db.ExecContext(t.Context(), damage.embedded)
				err = errors.Join(err, db.Close())
			}
			if err != nil {
				t.Fatal(err)
			}
			examine(t, u)
		})
		t.Run("postgres/"+want, func(t *testing.T) {
			url := postgrestest.URL(t)
			u := newUser(t).with("OUTLINE_MCP_DATABASE_URL=" + url)
			u.ok("migrate")
			shelveTwoBooks(u)
			postgrestest.Exec(t, url, damage.postgres)
			examine(t, u)
		})
	}
}

func TestDoctorFindsOverwrittenPages(t *testing.T) {
	u := newUser(t)
	shelveTwoBooks(u)
	contains(t, u.ok("doctor"), "Integrity: ok")
	file, err := os.ReadFile(u.embeddedStore())
	if err != nil {
		t.Fatal(err)
	}
	const pageBytes = 4096
	page := bytes.Index(file, []byte("Text.")) / pageBytes * pageBytes
	clear(file[page : page+pageBytes])
	if err := os.WriteFile(u.embeddedStore(), file, 0o600); err != nil {
		t.Fatal(err)
	}
	o := u.run("", "doctor")
	if contains(t, o.stdout, "Integrity: DAMAGED: "); o.status != 1 {
		t.Errorf("exited with %d", o.status)
	}
}
