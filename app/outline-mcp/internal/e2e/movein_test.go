package e2e

import (
	"database/sql"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
)

const (
	shelfSamples = "../../../../adapters/shelfjson/testdata"
	moveHeader   = "slug→result→nodes(src/db)→hash→history(src/db)→snapshots(src/db)\n"
	sampleRow    = "go→ok→4/4→same→8/8→2/2\n"
)

// shelfFiles returns the content of each file in the user's folder "shelf".
func (u *user) shelfFiles() map[string]string {
	u.t.Helper()
	entries, err := os.ReadDir(filepath.Join(u.dir, "shelf"))
	if err != nil {
		u.t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		files[entry.Name()] = u.fileText(filepath.Join("shelf", entry.Name()))
	}
	return files
}

// addOldShelf gives the user a folder "shelf" with the book "go", as the
// original leaves it when it is killed: with rows that are only in the log.
func (u *user) addOldShelf() {
	u.t.Helper()
	live := filepath.Join(u.t.TempDir(), "go.events.db")
	events, readErr := os.ReadFile(filepath.Join(shelfSamples, "events.sql"))
	db, err := sql.Open("sqlite", live)
	if err != nil {
		u.t.Fatal(err)
	}
	defer db.Close()
	_, err = db.Exec(string(events))
	shelf := filepath.Join(u.dir, "shelf")
	if err := errors.Join(readErr, err, os.CopyFS(shelf, os.DirFS(shelfSamples+"/shelf")), os.CopyFS(shelf, os.DirFS(filepath.Dir(live)))); err != nil {
		u.t.Fatal(err)
	}
}

// moves runs a command whose report, with → for a tab, must be exactly this.
func (u *user) moves(status int, report string, args ...string) {
	u.t.Helper()
	if o := u.run("", args...); o.status != status || o.stdout != strings.ReplaceAll(moveHeader+report, "→", "\t") || o.stderr != "" {
		u.t.Fatalf("%q exited with %d, want %d:\n%s%s\nwant:\n%s", args, o.status, status, o.stdout, o.stderr, report)
	}
}

func TestImportShelfBringsEverythingAndChangesNothing(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		u.addOldShelf()
		before, shelf := u.shelfFiles(), filepath.Join(u.dir, "shelf")
		t.Cleanup(func() { _ = os.Chmod(shelf, 0o755) })
		for name := range before {
			if err := errors.Join(os.Chmod(filepath.Join(shelf, name), 0o444), os.Chmod(shelf, 0o555)); err != nil {
				t.Fatal(err)
			}
		}
		u.moves(0, sampleRow+"1 book(s): 1 matched, 0 failed or differ\n", "import-shelf", "--shelf", "~/project/shelf")
		if !maps.Equal(u.shelfFiles(), before) {
			t.Error("the shelf changed")
		}

		u = u.with("OUTLINE_MCP_BOOK=go")
		contains(t, u.ok("toc"), "1. Errors", "1-2. Wrap with %w", "2. Testing")
		contains(t, u.ok("show", "1-2"), `printf("hi\n") C:\new \u0000 日本語`)
		contains(t, u.ok("call", "node_history", `{"node_id":"1-2"}`), "2025-03-01T09:00:00.500Z", "2025-03-02T09:00:00.000Z")
		contains(t, u.ok("call", "book_history"), "2025-06-15T15:06:46.000Z") // a row of the log
		contains(t, u.ok("call", "snapshot_list"), "1740819600000", "before the rewrite")
		u.ok("call", "snapshot_restore", `{"timestamp":1740819600000}`)
		lacks(t, u.ok("toc"), "Testing")
	})
}

func TestImportShelfReplacesOnlyOnRequestAndOnlyWhole(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		u.addOldShelf()
		importShelf := []string{"import-shelf", "--shelf", "shelf"}
		u.ok(importShelf...)
		running := u.connect("--book", "go")
		running.ok("node_create", `{"title":"Added since"}`)

		u.moves(1, "go→FAILED→book 'go' already exists: pass --replace to replace it with its history and snapshots\n"+
			"1 book(s): 0 matched, 1 failed or differ\n", importShelf...)
		changelog := u.fileText("shelf/go.changelog.json")
		u.writeFile("shelf/go.changelog.json", "[")
		if o := u.run("", append(importShelf, "--replace")...); o.status != 1 || !strings.Contains(o.stdout, "go\tFAILED\tunreadable ") {
			t.Errorf("a broken changelog: got %+v", o)
		}
		contains(t, running.ok("toc", "{}"), "Added since")

		u.writeFile("shelf/go.changelog.json", changelog)
		u.moves(0, sampleRow+"1 book(s): 1 matched, 0 failed or differ\n", append(importShelf, "--replace")...)
		lacks(t, running.ok("toc", "{}"), "Added since")
	})
}

func TestImportShelfRepairsAndReportsDamage(t *testing.T) {
	const id = "a1000000-0000-4000-8000-000000000001"
	onBothStores(t, func(t *testing.T, u *user) {
		u.addOldShelf()
		u.writeFile("shelf/my notes.json", strings.ReplaceAll(`{"title":"Mine","max_depth":0,"root_nodes":[],"nodes":{
			"ID":{"id":"ID","parent":"ID","children":["ID"],"title":"Lost","body":"a\u0000b","node_type":"Content"}}}`, "ID", id))
		broken := u.writeFile("shelf/go.snap.5.json", "{}")
		settings := u.writeFile("shelf/config.json", `{"theme":"dark"}`)
		repaired := `my-notes→ok→1/1→same→0/0→0/0
  repaired: "my notes" is not a valid slug; now my-notes
  repaired: "Lost" (id: ` + id + `) had NUL in its body, now U+FFFD
  repaired: "Lost" (id: ` + id + `) was its own parent; reattached at the top level
  repaired: max_depth was 0 with nodes down to depth 1; now 4
`
		u.moves(1, "config→FAILED→unreadable "+settings+": it is not a stored book: it lacks nodes or root_nodes\n"+
			"go→MISMATCH→4/4→same→8/8→3/2\n  unreadable snapshot "+broken+": it is not a stored book: it lacks nodes or root_nodes\n"+
			repaired+"3 book(s): 1 matched, 2 failed or differ\n", "import-shelf", "--shelf", "shelf")
		u.moves(0, repaired+"1 book(s): 1 matched, 0 failed or differ\n", "import-shelf", "--shelf", "shelf", "--slug", "my notes", "--replace")
		contains(t, u.ok("show", "1", "--book", "my-notes"), "a\uFFFDb")
	})
}

func TestMovingInRefusesMistakesBeforeWriting(t *testing.T) {
	u := newUser(t)
	u.addOldShelf()
	const secret = "postgres://kim:hunter2@localhost/x"
	for want, args := range map[string][]string{
		"needs --shelf DIR":             {"import-shelf"},
		"cannot read the shelf":         {"import-shelf", "--shelf", "absent"},
		"give the directory":            {"import-shelf", "--shelf", "shelf/go.json"},
		"<URL>":                         {"import-shelf", "--shelf", secret},
		`unexpected argument "go"`:      {"import-shelf", "--shelf", "shelf", "go"},
		"--slug is blank":               {"import-shelf", "--shelf", "shelf", "--slug", "", "--replace"},
		"with --slug, not --book":       {"import-shelf", "--shelf", "shelf", "--book", "go", "--replace"},
		"--read-only":                   {"import-shelf", "--shelf", "shelf", "--read-only"},
		"holds no books":                {"import-shelf", "--shelf", ".", "--database-url", "memory:"},
		"needs --from URL, --to URL":    {"copy"},
		"no store to copy from":         {"copy", "--from", "sqlite:mistyped.db"},
		"--to: the database URL is not": {"copy", "--from", "memory:", "--to", "x" + secret},
		"the same store":                {"copy", "--from", "sqlite:shelf/go.json", "--to", "sqlite:./shelf/go.json"},
		"not an outline-mcp database":   {"copy", "--from", "sqlite:shelf/go.json"},
	} {
		stderr := u.fails(1, args...)
		contains(t, stderr, want)
		lacks(t, stderr, "hunter2")
	}
	for _, path := range []string{u.embeddedStore(), filepath.Join(u.dir, "mistyped.db")} {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s was created", path)
		}
	}
	u.with("OUTLINE_MCP_BOOK=other").ok("import-shelf", "--shelf", "shelf") // a standing default is no mistake
}

func TestCopyToPostgresAndBackKeepsHistoryAndSnapshots(t *testing.T) {
	u, server := newTeamUser(t), postgrestest.URL(t)
	u.addOldShelf()
	u.ok("import-shelf", "--shelf", "shelf")
	u = u.with("OUTLINE_MCP_BOOK=go")
	u.ok("call", "revision_propose", `{"node_id":"2","body":"proposed"}`)
	u.ok("call", "snapshot_create", `{"label":"ours"}`)
	u.ok("call", "node_update", `{"node_id":"1","title":"Failures"}`)
	u.ok("call", "book_update", `{"slug":"team","archived":true}`)
	views := func(u *user) string {
		return u.ok("call", "node_query", `{"format":"json"}`) + u.ok("call", "book_history") + u.ok("call", "snapshot_list") +
			u.ok("call", "book_history", `{"book":"team"}`)
	}
	const both = "go→ok→4/4→same→10/10→3/3\nteam→ok→2/2→same→3/3→0/0\n2 book(s): 2 matched, 0 failed or differ\n"

	contains(t, u.fails(1, "copy", "--to", server), "--to: ", "not migrated")
	shared, back := u.with("OUTLINE_MCP_DATABASE_URL="+server), u.with("OUTLINE_MCP_DATABASE_URL=sqlite:back.db")
	shared.ok("migrate")
	u.moves(0, both, "copy", "--to", server)
	u.moves(0, both, "copy", "--from", server, "--to", "sqlite:back.db")
	if want := views(u); views(shared) != want || views(back) != want {
		t.Errorf("at home:\n%s\non PostgreSQL:\n%s\nback again:\n%s", want, views(shared), views(back))
	}

	shared.ok("call", "undo", `{"version":3}`)
	u.moves(0, "go→ok→4/4→same→11/11→3/3\n1 book(s): 1 matched, 0 failed or differ\n", "copy", "--from", server, "--slug", "go", "--replace")
	contains(t, u.ok("toc"), "1. Errors")
	u.moves(1, "absent→FAILED→book 'absent' not found\n1 book(s): 0 matched, 1 failed or differ\n", "copy", "--to", server, "--slug", "absent")
}
