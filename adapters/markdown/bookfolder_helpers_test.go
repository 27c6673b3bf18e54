package markdown_test

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
)

// kept is a desk whose book is a folder, with nothing for a mirror.
type kept struct {
	*desk
	folder   *markdown.BookFolder
	contents *markdown.Contents
	dir      string
}

// keep opens the folder notes of a project, after it has saved these files there.
func keep(t tester, project string, f files) *kept {
	t.Helper()
	k := &kept{desk: newDesk(t), dir: filepath.Join(project, "notes")}
	for name, content := range f {
		writeFile(t, k.dir, name, content)
	}
	var err error
	k.folder, err = markdown.NewBookFolder(markdown.BookFolderOptions{Slug: "notes", Path: k.dir, Name: "./notes", Project: project, Data: filepath.Join(project, ".data")})
	must(t, err)
	must(t, os.MkdirAll(k.folder.Private(), 0o700))
	must(t, k.folder.Recover())
	return k.look()
}

// look takes in what changed among the files.
func (k *kept) look() *kept {
	k.t.Helper()
	var err error
	k.contents, err = k.folder.Read(context.Background())
	must(k.t, err)
	k.Book, k.changes, err = k.contents.Follow(k.Book, *k.contents.Settings, k.now)
	must(k.t, err)
	k.folder.Remember(k.contents, k.Version(), true)
	return k
}

// trySave writes to the files what edit does to the desk, in one commit.
func (k *kept) trySave(edit func(*desk)) error {
	draft := *k.desk
	edit(&draft)
	err := k.folder.Write(k.contents, k.Book, draft.Book, draft.changes, func() error { return nil })
	if err == nil {
		*k.desk = draft
	}
	return err
}

// save also checks that the files then read as the book that was meant.
func (k *kept) save(edit func(*desk)) {
	k.t.Helper()
	must(k.t, k.trySave(edit))
	if k.look(); len(k.changes) > 0 {
		k.t.Fatalf("the files read back with %+v for %+v", k.changes[0].After, k.changes[0].Before)
	}
}

func (k *kept) broken() string {
	var lines []string
	for _, file := range k.folder.LastSeen().Folder.Broken {
		lines = append(lines, file.String())
	}
	return strings.Join(lines, "\n")
}

func (d *desk) remove(title string) {
	d.t.Helper()
	must(d.t, d.try(func(e *book.Editor) error { _, err := e.Remove(d.titled(title).ID); return err }))
}

// filesIn reads all that is in a folder, hidden or not. An empty folder is a name that ends in a slash.
func filesIn(t tester, folder string) files {
	all := files{}
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			all[name] = readFile(t, folder, name)
		} else if inside, _ := os.ReadDir(filepath.Join(folder, name)); len(inside) == 0 {
			all[name+"/"] = ""
		}
		return err
	}))
	return all
}

// differing names the files that are not the same in both.
func (f files) differing(other files) string {
	names := slices.Concat(slices.Collect(maps.Keys(f)), slices.Collect(maps.Keys(other)))
	slices.Sort(names)
	return strings.Join(slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		ours, weHave := f[name]
		theirs, theyHave := other[name]
		return weHave == theyHave && ours == theirs
	}), "|")
}

// note returns the file of a note whose id ends in a digit.
func note(digit, more, body string) string {
	return "---\noutline:\n  id: 00000000-0000-4000-8000-00000000000" + digit + "\n" + more + "---\n" + body + "\n"
}

func handbook() files {
	return files{
		"Ops/Ops.md":    note("1", "  name: \"Ops\"\n  folder: true\n  type: section\n  order: \"a0\"\n", "how we run it"),
		"Ops/Deploy.md": note("2", "  order: \"a0\"\n", "push it"),
		"Ops/Backup.md": note("3", "  order: \"a1\"\n", "nightly"),
		"Ops/plan.png":  "\x89PNG",
		"Ideas.md":      note("4", "  order: \"a1\"\n", "none yet"),
		"guide.md":      "Read this.\n\n# Install\nRun it.\n\n## Linux\nSee [[Deploy]].\n",
	}
}

const handbookShape = "Ops(Deploy Backup) Ideas guide(Install(Linux))"

func says(t tester, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}
