package shelfjson

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/movein"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sample returns the files of the sample shelf, with an event database that
// has also had the given SQL and whose last rows are only in its log.
func sample(t testing.TB, moreSQL string) fstest.MapFS {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/shelf")); err != nil {
		t.Fatal(err)
	}
	db := must(sql.Open("sqlite", filepath.Join(dir, "go.events.db")))
	defer db.Close()
	must(db.Exec(string(must(os.ReadFile("testdata/events.sql"))) + moreSQL))
	files := fstest.MapFS{}
	for _, entry := range must(os.ReadDir(dir)) {
		files[entry.Name()] = &fstest.MapFile{Data: must(os.ReadFile(filepath.Join(dir, entry.Name())))}
	}
	return files
}

func file(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

func moveIn(t *testing.T, shelf *Shelf, slug string) (*memory.Store, []movein.Result) {
	t.Helper()
	store := memory.New()
	results, err := movein.Import(t.Context(), shelf, store, movein.Options{Slug: slug})
	if err != nil {
		t.Fatal(err)
	}
	return store, slices.Collect(results)
}

func equal[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func TestShelfArrivesWithBothHistoriesAndSnapshots(t *testing.T) {
	store, results := moveIn(t, must(open("shelf", sample(t, ""))), "")
	if want := (movein.Counts{Nodes: 4, Entries: 8, Snapshots: 2}); len(results) != 1 || !results[0].Matched() || results[0].Stored != want || results[0].Repairs != nil {
		t.Fatalf("got %+v, want one match of %+v", results, want)
	}

	var tree, history, snapshots []string
	b := must(service.New(store, service.Options{}).Open(t.Context(), "go"))
	for v := range b.All() {
		tree = append(tree, fmt.Sprintf("%s|%s|%s|%s|%s|%s|%v|%d", b.Number(v.ID), v.Title, v.Type, v.Status, v.Body, v.Placeholder, v.Properties, v.UpdatedAt))
	}
	equal(t, "tree", tree,
		"1|Errors|section|active|||map[inject:true]|1740819600250",
		"1-1|Sentinels|content|draft||name them|map[]|0",
		`1-2|Wrap with %w|content|active|printf("hi\n") C:\new \u0000 日本語||map[]|1740906000000`,
		"2|Testing|section|active|||map[]|0")

	title := func(n *book.Node) string {
		if n == nil {
			return ""
		}
		return n.Title
	}
	for _, e := range must(store.History(t.Context(), "go", service.HistoryQuery{})).Entries {
		history = append(history, fmt.Sprintf("%s %s %d %s>%s", e.Action, e.Node.Short(), e.At, title(e.Before), title(e.After)))
	}
	equal(t, "history", history,
		"create a3000000 1740819600500 >Wrap",
		"update a3000000 1740906000000 Wrap>Wrap with %w",
		"restore a2000000 1738368000000 >",
		"create a4000000 1750000001000 >Sentinels",
		"update a4000000 1750000002000 Sentinels>Sentinels",
		"move a4000000 1750000004000 Sentinels>Sentinels",
		"delete a4000000 1750000000000 Sentinels>",
		"restore 00000000 1750000006000 >")

	for _, info := range must(store.Snapshots(t.Context(), "go")) {
		then := must(must(store.LoadSnapshot(t.Context(), "go", info.At)).Book("go"))
		snapshots = append(snapshots, fmt.Sprintf("%d|%s|%s|%d", info.At, info.Label, then.Title(), then.Len()))
	}
	equal(t, "snapshots", snapshots, "999999999999||First notes|1", "1740819600000|before the rewrite|Go notes|2")
}

func TestSampleHasRowsOnlyInItsLog(t *testing.T) {
	files := sample(t, "")
	delete(files, "go.events.db-wal")
	if _, results := moveIn(t, must(open("shelf", files)), ""); results[0].Stored.Entries != 5 {
		t.Errorf("without the log: got %+v, want 5 of the 8 entries", results)
	}
}

func TestShelfIsUnchangedAndNoCopyIsLeft(t *testing.T) {
	dir, scratch := filepath.Join(t.TempDir(), "my #1 shelf?"), filepath.Join(t.TempDir(), "tmp #1?")
	if err := errors.Join(os.CopyFS(dir, sample(t, "")), os.Mkdir(scratch, 0o700)); err != nil {
		t.Fatal(err)
	}
	state := func() map[string]string {
		files := map[string]string{".": must(os.Stat(dir)).ModTime().String()}
		for _, entry := range must(os.ReadDir(dir)) {
			files[entry.Name()] = must(entry.Info()).ModTime().String() + string(must(os.ReadFile(filepath.Join(dir, entry.Name()))))
		}
		return files
	}
	before := state()
	t.Setenv("TMPDIR", scratch)
	if _, results := moveIn(t, must(Open(dir)), ""); !results[0].Matched() || results[0].Stored.Entries != 8 {
		t.Errorf("got %+v, want a match with 8 entries", results)
	}
	if !maps.Equal(state(), before) {
		t.Error("the shelf changed")
	}
	if left := must(os.ReadDir(scratch)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestOnlyBooksAreListed(t *testing.T) {
	files := sample(t, "")
	for _, name := range []string{"my notes.json", "go.json.tmp", "._go.json", ".json", "v1.2.json", "README", "old.json/go.json", "go.snap.latest.json"} {
		files[name] = files["go.json"]
	}
	shelf := must(open("shelf", files))
	equal(t, "names", must(shelf.Names(t.Context())), "go", "my notes")
	if _, results := moveIn(t, shelf, "v1.2"); !results[0].Matched() || results[0].Slug != "v1-2" {
		t.Errorf("a dotted name, asked for: got %+v", results)
	}
	for _, name := range []string{"absent", "old.json/go", "../go"} {
		if _, results := moveIn(t, shelf, name); !errors.Is(results[0].Err, fault.NotFound) {
			t.Errorf("%s: got %v, want not found", name, results[0].Err)
		}
	}
}

func TestUnreadableFileFailsItsBookAlone(t *testing.T) {
	for name, test := range map[string]struct {
		file    string
		content *fstest.MapFile
		sql     string
		want    string
	}{
		"cut short":        {file: "go.json", content: file("{\n\"title\": "), want: "go.json: line 2 is not valid JSON"},
		"another program":  {file: "go.json", content: file(`{"theme": "dark"}`), want: "not a stored book"},
		"an export":        {file: "go.json", content: file(`{"title": "x", "nodes": []}`), want: "nodes cannot be a JSON array"},
		"Latin-1":          {file: "go.json", content: file("{\"title\": \"caf\xe9\"}"), want: "go.json: line 1"},
		"a pipe":           {file: "go.json", content: &fstest.MapFile{Mode: fs.ModeNamedPipe}, want: "not a plain file"},
		"changelog":        {file: "go.changelog.json", content: file("[{"), want: "go.changelog.json: it is not a JSON array"},
		"changelog time":   {file: "go.changelog.json", content: file(`[{"action": "create", "timestamp": 5}]`), want: "go.changelog.json: entry 1"},
		"changelog action": {file: "go.changelog.json", content: file(`[{"action": "paint"}]`), want: `history entry 1: unknown action "paint"`},
		"changelog state":  {file: "go.changelog.json", content: file(`[{"action": "create", "after": "{"}]`), want: "history entry 1: line 1 is not valid JSON"},
		"meta":             {sql: `INSERT INTO events VALUES ('go', 7, 'node_moved', '[]', '{', 1)`, want: "go.events.db: the meta of event 7"},
		"newer events":     {sql: "PRAGMA user_version = 5", want: "schema 5 is newer"},
		"no database":      {file: "go.events.db", content: file(strings.Repeat("text ", 200)), want: "go.events.db: file is not a database"},
	} {
		t.Run(name, func(t *testing.T) {
			files := sample(t, test.sql)
			files["sound.json"] = files["go.json"]
			if test.file != "" {
				files[test.file] = test.content
				delete(files, "go.events.db-wal")
			}
			store, results := moveIn(t, must(open("shelf", files)), "")
			if err := results[0].Err; err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
			if books := must(store.Books(t.Context())); !results[1].Matched() || len(books) != 1 || books[0].Slug != "sound" {
				t.Errorf("got %+v, want only the sound book", books)
			}
		})
	}
}

func TestBrokenSnapshotIsReportedAndBrokenLabelIgnored(t *testing.T) {
	files := sample(t, "")
	files["go.snap.999999999999.json"], files["go.snap.1740819600000.meta.json"] = file(""), file("{")
	store, results := moveIn(t, must(open("shelf", files)), "")
	r := results[0]
	if r.Matched() || r.Source.Snapshots != 2 || len(r.Unreadable) != 1 || !strings.HasPrefix(r.Unreadable[0], filepath.Join("shelf", "go.snap.999999999999.json")+": ") {
		t.Errorf("got %+v", r)
	}
	if kept := must(store.Snapshots(t.Context(), "go")); len(kept) != 1 || kept[0].Label != "" {
		t.Errorf("got %+v, want one snapshot with no label", kept)
	}
}

func TestByteOrderMarkAndEmptyEventDatabaseAreRead(t *testing.T) {
	files := fstest.MapFS{"go.json": file("\ufeff" + string(must(os.ReadFile("testdata/shelf/go.json")))), "go.events.db": file("")}
	if _, results := moveIn(t, must(open("shelf", files)), ""); !results[0].Matched() || results[0].Stored.Nodes != 4 {
		t.Errorf("got %+v", results)
	}
}

// growing is a shelf whose log grows each time its database is opened.
type growing struct{ fstest.MapFS }

func (g growing) Open(name string) (fs.File, error) {
	if name == "go.events.db" {
		log := g.MapFS["go.events.db-wal"]
		log.Data = append(log.Data, 0)
	}
	return g.MapFS.Open(name)
}

func TestEventDatabaseInUseIsRefused(t *testing.T) {
	_, results := moveIn(t, must(open("shelf", growing{sample(t, "")})), "")
	if err := results[0].Err; err == nil || !strings.Contains(err.Error(), "stop the old outline-mcp") {
		t.Errorf("got %v", err)
	}
}

func TestMissingShelfIsNamed(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "absent")
	if _, err := Open(dir); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), dir) {
		t.Errorf("got %v", err)
	}
}

// Whatever the files hold, a book either fails and leaves nothing, or arrives
// with all its nodes in a form that every store can hold.
func FuzzShelf(f *testing.F) {
	read := func(name string) []byte { return must(os.ReadFile("testdata/shelf/" + name)) }
	const id = `"00000000-0000-0000-0000-000000000000"`
	damaged := []byte(`{"root_nodes":[],"nodes":{` + id + `:{"id":` + id + `,"parent":` + id + `,"children":[` + id + `],"title":"\u0000",` +
		`"node_type":"Section","links":[{"rel":"r","target":` + id + `}],"proposal":{"body":"clear","at":"2026-03-01T09:00:00Z"}}}}`)
	f.Add(read("go.json"), read("go.changelog.json"), read("go.snap.1740819600000.meta.json"))
	f.Add(damaged, []byte("[]"), []byte(`{"label":"\u0000"}`))
	f.Fuzz(func(t *testing.T, tree, changelog, sidecar []byte) {
		files := fstest.MapFS{"b.json": {Data: tree}, "b.changelog.json": {Data: changelog}, "b.snap.1.json": {Data: tree}, "b.snap.1.meta.json": {Data: sidecar}}
		shelf := must(open("shelf", files))
		store, results := moveIn(t, shelf, "")
		if results[0].Err != nil {
			equal(t, "books after a failure", must(store.Books(t.Context())))
			return
		}
		if found := len(must(movein.ParseBook(must(shelf.readText("b.json")))).Nodes); !results[0].Matched() || results[0].Stored.Nodes != found {
			t.Fatalf("of %d nodes: %+v", found, results[0])
		}
		b := must(service.New(store, service.Options{}).Open(t.Context(), "b"))
		nodes := slices.Collect(b.Nodes())
		for _, e := range must(store.History(t.Context(), "b", service.HistoryQuery{})).Entries {
			nodes = append(nodes, e.Before, e.After)
		}
		err := errors.Join(book.CheckText("title", b.Title()), book.CheckText("label", must(store.Snapshots(t.Context(), "b"))[0].Label))
		for _, n := range nodes {
			if n != nil {
				err = errors.Join(err, n.CheckStorable())
			}
		}
		if err != nil || b.Totals(book.Root).Height > b.Head().MaxDepth {
			t.Fatalf("unsound book %+v: %v", b.Head(), err)
		}
	})
}
