package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/access"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Each testdata/format-N holds what that format version stored: outline.db and
// postgres.sql with the same books, contents.json with all that is in them, and
// team.json, the export of one. From format 2 on, beside.json has what belongs to no
// version of a book. Those files never change.

func frozenFormats(t *testing.T, test func(t *testing.T, file func(name string) string)) {
	folders, err := filepath.Glob("testdata/format-*")
	if err != nil || len(folders) == 0 {
		t.Fatalf("no frozen formats: %v", err)
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			test(t, func(name string) string {
				content, err := os.ReadFile(filepath.Join(folder, name))
				if err != nil {
					t.Fatal(err)
				}
				return string(content)
			})
		})
	}
}

type frozenBook struct {
	Head      book.Head
	Nodes     []*book.Node
	Commits   []service.Commit `json:",omitempty"`
	Snapshots []frozenSnapshot `json:",omitempty"`
}

type frozenSnapshot struct {
	At    book.Time
	Label string
	Book  frozenBook
}

func freeze(b *book.Book) frozenBook {
	frozen := frozenBook{Head: b.Head()}
	for v := range b.All() {
		frozen.Nodes = append(frozen.Nodes, v.Node)
	}
	return frozen
}

func freezeArchive(a service.Archive) (frozenBook, error) {
	frozen := freeze(a.Book)
	for commit, err := range a.Commits {
		if err != nil {
			return frozen, err
		}
		if len(commit.Changes) == 0 {
			commit.Changes = nil
		}
		frozen.Commits = append(frozen.Commits, commit)
	}
	for snapshot, err := range a.Snapshots {
		if err != nil {
			return frozen, err
		}
		b, err := snapshot.Book(a.Book.Slug())
		if err != nil {
			return frozen, err
		}
		frozen.Snapshots = append(frozen.Snapshots, frozenSnapshot{snapshot.At, snapshot.Label, freeze(b)})
	}
	return frozen, nil
}

// contentsOf reads everything in a store.
func contentsOf(t *testing.T, url string) (books []frozenBook) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	location, err := stores.Parse(url)
	must(err)
	opened, err := location.Open(t.Context())
	must(err)
	defer opened.Close()
	shelf, err := service.New(opened.Store, service.Options{}).Shelf(t.Context())
	must(err)
	for _, info := range shelf {
		must(opened.Store.Export(t.Context(), info.Slug, func(a service.Archive) error {
			frozen, err := freezeArchive(a)
			books = append(books, frozen)
			return err
		}))
	}
	return books
}

func checkFrozenStore(t *testing.T, url string, file func(string) string) {
	u := newUser(t).with("OUTLINE_MCP_DATABASE_URL="+url, "OUTLINE_MCP_BOOK=team")
	u.ok("migrate")
	var want []frozenBook
	if err := json.Unmarshal([]byte(file("contents.json")), &want); err != nil {
		t.Fatal(err)
	}
	if difference := cmp.Diff(want, contentsOf(t, url)); difference != "" {
		t.Errorf("the store holds (-frozen +now):\n%s", difference)
	}
	// Compared as text too: a field that is no longer read would vanish from both sides above.
	if difference := cmp.Diff(file("team.json"), u.ok("export")); difference != "" {
		t.Errorf("the export is (-frozen +now):\n%s", difference)
	}
	u.ok("doctor")
	checkFrozenBeside(t, u, file)
	contains(t, u.ok("call", "node_create", `{"title":"Added later","parent":"Style","position":1}`), "Created: 2-2. ")
	contains(t, u.ok("call", "snapshot_restore", `{"timestamp":"first"}`), "Restored from snapshot")
	undoEverything(t, u, want[len(want)-1].Commits)
}

// undoEverything takes back the two writes above and then each frozen one, which must leave no node.
func undoEverything(t *testing.T, u *user, commits []service.Commit) {
	contains(t, u.ok("call", "book_history", `{"limit":1000}`), "+A mistake.")
	for version := len(commits) + 2; version > 1; version-- {
		if version > len(commits) || commits[version-1].Tool != "purge" {
			u.ok("call", "undo", fmt.Sprintf(`{"version":%d}`, version))
		}
	}
	if nodes := contentsOf(t, u.databaseURL())[1].Nodes; len(nodes) > 0 {
		t.Errorf("%d nodes are left, such as %+v", len(nodes), nodes[0])
	}
	u.ok("doctor")
}

// frozenBeside is the content of beside.json.
type frozenBeside struct {
	Access []access.Entry
	// Token is that of the first entry, without its prefix.
	Token string
	// Vectors are those of the model "frozen" in the book team, by their passage.
	Vectors map[string]meaning.Vector
}

func checkFrozenBeside(t *testing.T, u *user, file func(string) string) {
	if strings.HasSuffix(t.Name(), "format-1") {
		return
	}
	var want frozenBeside
	mustDo(t, json.Unmarshal([]byte(file("beside.json")), &want))
	wantVectors := map[meaning.Key]meaning.Vector{}
	for text, vector := range want.Vectors {
		wantVectors[meaning.Passage{Text: text}.Key()] = vector
	}
	inStore(t, u.databaseURL(), func(store service.Store) {
		entries, entriesErr := access.NewList(store.(access.Store), nil).Entries(t.Context())
		vectors, vectorsErr := store.(service.Vectors).LoadVectors(t.Context(), "team", "frozen", nil)
		mustDo(t, entriesErr, vectorsErr)
		if difference := cmp.Diff(want.Access, entries) + cmp.Diff(wantVectors, vectors); difference != "" {
			t.Errorf("beside the books the store holds (-frozen +now):\n%s", difference)
		}
	})
	shelf := u.serveHTTP().client("omcp_"+want.Token).ok("shelf", `{"include_archived":true}`)
	contains(t, shelf, "Team Notes")
	lacks(t, shelf, "Moved in")
}

func TestFrozenEmbeddedStoresOpenWhole(t *testing.T) {
	frozenFormats(t, func(t *testing.T, file func(string) string) {
		checkFrozenStore(t, "sqlite:"+newUser(t).writeFile("outline.db", file("outline.db")), file)
	})
}

func TestFrozenPostgresDumpsOpenWhole(t *testing.T) {
	frozenFormats(t, func(t *testing.T, file func(string) string) {
		url := postgrestest.URL(t)
		postgrestest.Exec(t, url, file("postgres.sql"))
		checkFrozenStore(t, url, file)
	})
}

func TestFrozenExportsImportWhole(t *testing.T) {
	frozenFormats(t, func(t *testing.T, file func(string) string) {
		u := newUser(t).with("OUTLINE_MCP_BOOK=team")
		lacks(t, strings.ToLower(u.ok("import", u.writeFile("team.json", file("team.json")))), "dropped", "ignored")
		if difference := cmp.Diff(file("team.json"), u.ok("export")); difference != "" {
			t.Errorf("the export is (-frozen +now):\n%s", difference)
		}
	})
}
