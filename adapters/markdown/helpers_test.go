package markdown_test

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Errorf(format string, args ...any)
}

type files map[string]string

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range f {
		fsys["notes/"+name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

// desk is a book that a test edits and imports into, with a clock that ticks.
type desk struct {
	t tester
	*book.Book
	now     book.Time
	changes []book.Change
	history []book.Change
	report  mdimport.Report
	// records is where its exports note what they wrote, if anywhere.
	records string
}

func newDesk(t tester) *desk {
	b, err := book.New("notes", "Notes", book.DefaultDepth)
	must(t, err)
	return &desk{t: t, Book: b, now: 1_800_000_000_000}
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func equal[T comparable](t tester, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}

func refused(t tester, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("error = %v, want one with %q", err, part)
		}
	}
}

func (d *desk) try(edit func(*book.Editor) error) error {
	d.now += 1000
	e := d.Edit(book.Actor{Name: "test"}, d.now)
	if err := edit(e); err != nil {
		return err
	}
	next, changes, err := e.Finish()
	if err == nil {
		d.Book, d.changes, d.history = next, changes, append(d.history, changes...)
	}
	return err
}

func (d *desk) update(title string, patch book.Patch) {
	d.t.Helper()
	must(d.t, d.try(func(e *book.Editor) error { _, err := e.Update(d.titled(title).ID, patch); return err }))
}

func (d *desk) move(title string, parent book.ID, position int) {
	d.t.Helper()
	must(d.t, d.try(func(e *book.Editor) error { _, err := e.Move(d.titled(title).ID, parent, position); return err }))
}

func (d *desk) create(parent book.ID, title, body string) (id book.ID) {
	d.t.Helper()
	must(d.t, d.try(func(e *book.Editor) error {
		n, err := e.Create(parent, book.Last, book.NewNode{Title: title, Body: body})
		if err == nil {
			id = n.ID
		}
		return err
	}))
	return id
}

func (d *desk) merge(source *mdimport.Source, options mdimport.Options) error {
	return d.try(func(e *book.Editor) (err error) {
		d.report, err = mdimport.Merge(e, source, options)
		return err
	})
}

func (d *desk) importWith(f files, options mdimport.Options) {
	d.t.Helper()
	source, err := markdown.Reader{}.ReadPath(context.Background(), f.fs(), "notes", mdimport.ReadOptions{})
	must(d.t, err)
	must(d.t, d.merge(source, options))
}

// importFiles imports, and checks that doing so again records nothing.
func (d *desk) importFiles(f files) {
	d.t.Helper()
	d.twice(func() { d.importWith(f, mdimport.Options{}) })
}

func readFolder(t tester, folder string) *mdimport.Source {
	t.Helper()
	source, err := markdown.Reader{}.ReadPath(context.Background(), os.DirFS(filepath.Dir(folder)), filepath.Base(folder), mdimport.ReadOptions{})
	must(t, err)
	return source
}

func (d *desk) importFolder(folder string) {
	d.t.Helper()
	source := readFolder(d.t, folder)
	d.twice(func() { must(d.t, d.merge(source, mdimport.Options{})) })
}

func (d *desk) twice(do func()) {
	d.t.Helper()
	do()
	first := *d
	if do(); len(d.changes) > 0 {
		c := d.changes[0]
		d.t.Fatalf("the second import recorded %d changes; the first is %+v to %+v", len(d.changes), c.Before, c.After)
	}
	*d = first
}

func (d *desk) export(folder string) markdown.FolderReport {
	d.t.Helper()
	report, err := d.tryExport(folder)
	must(d.t, err)
	return report
}

func (d *desk) tryExport(folder string) (markdown.FolderReport, error) {
	return markdown.WriteFolder(context.Background(), d.Book, folder, markdown.FolderOptions{Past: d.past, Records: d.records})
}

func (d *desk) past(id book.ID) iter.Seq2[*book.Node, error] {
	return func(yield func(*book.Node, error) bool) {
		for _, c := range slices.Backward(d.history) {
			if c.Node == id && c.Before != nil && !yield(c.Before, nil) {
				return
			}
		}
	}
}

func (d *desk) titled(title string) *book.Node {
	d.t.Helper()
	for v := range d.All() {
		if v.Title == title {
			return v.Node
		}
	}
	d.t.Fatalf("no node is titled %q in %s", title, d.shape())
	return nil
}

// shape writes the tree as A(B C) D, with a dagger on archived nodes.
func (d *desk) shape() string {
	var of func(parent book.ID) string
	of = func(parent book.ID) string {
		var parts []string
		for n := range d.Children(parent, 0) {
			part := n.Title
			if n.Status == book.Archived {
				part += "†"
			}
			if d.ChildCount(n.ID) > 0 {
				part += "(" + of(n.ID) + ")"
			}
			parts = append(parts, part)
		}
		return strings.Join(parts, " ")
	}
	return of(book.Root)
}

func (d *desk) linksOf(title string) string {
	var targets []string
	for _, link := range d.titled(title).Links {
		targets = append(targets, d.Node(link.Target).Title)
	}
	return strings.Join(targets, ", ")
}

func (d *desk) kept() string {
	var lines []string
	for _, kept := range d.report.Kept {
		lines = append(lines, fmt.Sprintf("%s: %s", d.Node(kept.Node).Title, kept.Why))
	}
	return strings.Join(lines, "; ")
}

func readFile(t tester, name ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(name...))
	must(t, err)
	return string(data)
}

func writeFile(t tester, folder, name, content string) {
	t.Helper()
	name = filepath.Join(folder, name)
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(content), 0o644))
}

func editFile(t tester, folder, name, find, with string) {
	t.Helper()
	text := readFile(t, folder, name)
	if !strings.Contains(text, find) {
		t.Fatalf("%s has no %q:\n%s", name, find, text)
	}
	writeFile(t, folder, name, strings.Replace(text, find, with, 1))
}
