package markdown_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
)

func TestAFolderReadsAsATreeAndStaysAsItIs(t *testing.T) {
	k := keep(t, t.TempDir(), handbook())
	equal(t, k.shape(), handbookShape)
	equal(t, k.linksOf("Linux"), "Deploy")
	equal(t, filesIn(t, k.dir).differing(handbook()), "")
	equal(t, keep(t, t.TempDir(), handbook()).titled("Linux").ID, k.titled("Linux").ID)
}

func TestAWriteTouchesOnlyTheFilesOfItsNodes(t *testing.T) {
	for touched, edit := range map[string]func(*desk){
		"Ops/Deploy.md":             func(d *desk) { d.update("Deploy", book.Patch{Append: "!"}) },
		"Ops/Backup.md":             func(d *desk) { d.move("Backup", d.titled("Ops").ID, 0) },
		"Ops/Restore.md":            func(d *desk) { d.create(d.titled("Ops").ID, "Restore", "") },
		"Ideas/First.md":            func(d *desk) { d.create(d.titled("Ideas").ID, "First", "") },
		"Backup.md|Ops/Backup.md":   func(d *desk) { d.move("Backup", book.Root, 0) },
		"Ideas.md|What next 1 2.md": func(d *desk) { d.update("Ideas", book.Patch{Title: new("What next? 1/2")}) },
		"Ideas.md|ideas.md":         func(d *desk) { d.update("Ideas", book.Patch{Title: new("ideas")}) },
		"Ideas.md":                  func(d *desk) { d.remove("Ideas") },
		"Guide 2.md":                func(d *desk) { d.create(book.Root, "Guide", "") },
	} {
		k := keep(t, t.TempDir(), handbook())
		k.save(edit)
		equal(t, filesIn(t, k.dir).differing(handbook()), touched)
	}
}

func TestASectionMovesWithItsAttachments(t *testing.T) {
	k := keep(t, t.TempDir(), handbook())
	k.save(func(d *desk) { d.update("Ops", book.Patch{Title: new("Running")}) })
	equal(t, listing(t, k.dir), "Ideas.md|Running/Backup.md|Running/Deploy.md|Running/Running.md|Running/plan.png|guide.md")
	equal(t, readFile(t, k.dir, "Running/Deploy.md"), handbook()["Ops/Deploy.md"])
}

func TestAWriteKeepsWhatAPersonPutInTheFrontMatter(t *testing.T) {
	const theirs = "# for the site\ntags: [a, b]\ndate: 2026-01-02\nnested:\n  key: 1.50\n"
	text := strings.Replace(note("1", "  order: \"a0\" # keep first\nowner: 'kim'\n", "old"), "---\n", "---\n"+theirs, 1)
	for _, lineEnd := range []string{"\n", "\r\n"} {
		k := keep(t, t.TempDir(), files{"N.md": strings.ReplaceAll(text, "\n", lineEnd)})
		equal(t, k.titled("N").Properties["tags"]+" "+k.titled("N").Body, "a, b old")
		k.save(func(d *desk) {
			d.update("N", book.Patch{Body: new("new\ntext"), SetProperties: map[string]string{"aliases": "One, Two"}})
		})
		want := "---\n" + theirs + "aliases:\n  - One\n  - Two\n# keep first\n" + strings.TrimPrefix(note("1", "  order: \"a0\"\nowner: 'kim'\n", "new\ntext"), "---\n")
		equal(t, readFile(t, k.dir, "N.md"), strings.ReplaceAll(want, "\n", lineEnd))
	}
}

func TestAnUndoLeavesTheFilesAsTheyWere(t *testing.T) {
	f := handbook()
	f["Ops/.DS_Store"] = "hidden"
	f["Ops/Backup.md"] = strings.ReplaceAll("---\n# for the site\nDue date: 2026-01-02\nnested:\n  key: [1.50]\n"+strings.TrimPrefix(f["Ops/Backup.md"], "---\n"), "\n", "\r\n")
	for name, edit := range map[string]func(*desk){
		"remove a note":      func(d *desk) { d.remove("Backup") },
		"remove a section":   func(d *desk) { d.remove("Ops") },
		"retitle a section":  func(d *desk) { d.update("Ops", book.Patch{Title: new("Running")}) },
		"replace properties": func(d *desk) { d.update("Backup", book.Patch{Properties: &map[string]string{"nested": "no"}}) },
	} {
		t.Run(name, func(t *testing.T) {
			k := keep(t, t.TempDir(), f)
			k.save(edit)
			done := k.history
			k.save(func(d *desk) { must(t, d.try(func(e *book.Editor) error { return e.Revert(done) })) })
			if name == "replace properties" { // a key that comes back goes last
				editFile(t, k.dir, "Ops/Backup.md", "nested:\r\n  key: [1.50]\r\nDue date: 2026-01-02\r\n", "Due date: 2026-01-02\r\nnested:\r\n  key: [1.50]\r\n")
			}
			equal(t, filesIn(t, k.dir).differing(f), "")

			must(t, k.folder.Forget())
			equal(t, filesIn(t, k.folder.Private()).differing(files{"./": ""}), "")
		})
	}
}

func TestANewSectionLeavesAFolderOfImagesAlone(t *testing.T) {
	k := keep(t, t.TempDir(), files{"images/plan.png": "\x89PNG"})
	k.save(func(d *desk) { d.create(book.Root, "images", "") })
	equal(t, listing(t, k.dir), "images/plan.png|images 2.md")
}

func TestADocumentIsRefusedWithItsFileAndLine(t *testing.T) {
	k := keep(t, t.TempDir(), handbook())
	refused(t, k.trySave(func(d *desk) { d.update("Linux", book.Patch{Append: "!"}) }), "notes/guide.md:6", "only in an editor")
	refused(t, k.trySave(func(d *desk) { d.create(d.titled("Install").ID, "Mac", "") }), "notes/guide.md:3")
	refused(t, k.trySave(func(d *desk) { d.remove("guide") }), "notes/guide.md:")

	moveFile(t, k.dir, "guide.md", "Ops/guide.md")
	before := filesIn(t, k.dir)
	refused(t, k.look().trySave(func(d *desk) { d.remove("Ops") }), "notes/Ops/guide.md:")
	equal(t, filesIn(t, k.dir).differing(before), "")
}

func TestWorkByHandShowsAtTheNextLook(t *testing.T) {
	k := keep(t, t.TempDir(), handbook())
	first := k.Book
	for _, c := range []struct {
		byHand func()
		shape  string
	}{
		{func() { editFile(t, k.dir, "guide.md", "Linux", "macOS") }, "Ops(Deploy Backup) Ideas guide(Install(macOS))"},
		{func() { must(t, os.Remove(filepath.Join(k.dir, "guide.md"))) }, "Ops(Deploy Backup) Ideas"},
		{func() { moveFile(t, k.dir, "Ideas.md", "Ops/Plans.md") }, "Ops(Deploy Backup Plans)"},
		{func() { moveFile(t, k.dir, "Ops", "Running") }, "Running(Deploy Backup Plans)"},
		{func() { writeFile(t, k.dir, "A.md", readFile(t, k.dir, "Running/Plans.md")) }, "Running(Deploy Backup Plans) A"},
	} {
		equal(t, k.folder.Unchanged() != nil, true)
		c.byHand()
		equal(t, k.folder.Unchanged(), nil)
		equal(t, k.look().shape(), c.shape)
	}
	equal(t, first.Node(k.titled("Plans").ID).Title, "Ideas")
}

func TestAnEditThatKeepsSizeAndTimeIsNoticed(t *testing.T) {
	k := keep(t, t.TempDir(), handbook())
	name := filepath.Join(k.dir, "Ideas.md")
	info, err := os.Stat(name)
	must(t, err)
	editFile(t, k.dir, "Ideas.md", "none", "some")
	must(t, os.Chtimes(name, info.ModTime(), info.ModTime()))
	equal(t, k.folder.Unchanged(), nil)
	equal(t, k.look().titled("Ideas").Body, "some yet")
}

func TestTwoFilesWithOneIDBothSurvive(t *testing.T) {
	k := keep(t, t.TempDir(), files{"Plan.md": note("1", "", "first"), "Plan copy.md": note("1", "", "second")})
	original, copied := k.titled("Plan").ID, k.titled("Plan copy").ID
	equal(t, original.String(), "00000000-0000-4000-8000-000000000001")
	k.save(func(d *desk) { d.remove("Plan") })
	equal(t, keep(t, filepath.Dir(k.dir), nil).Node(copied).Body, "second")
}

func TestABrokenFileIsNamedAndSpoilsNothingElse(t *testing.T) {
	const conflict = "<<<<<<< HEAD\n  order: \"a0\"\n=======\n  order: \"a2\"\n>>>>>>> other\n"
	for _, c := range []struct{ text, problem string }{
		{note("2", "", conflict), "conflict markers at line 5"},
		{note("2", conflict, "x"), "conflict markers at line 4"},
		{"# A document\n" + conflict, "conflict markers at line 2"},
		{note("2", "  status: [\n", "x"), "front matter is broken"},
		{note("2", "  status: gone\n", "x"), "gone"},
		{"---\noutline:\n  id: 1\n---\n", "front matter is broken"},
		{"---\noutline:\n  type: content\nx", "has no end"},
		{note("2", "", "\xff"), "UTF-8"},
	} {
		f := handbook()
		f["Ops/Deploy.md"] = c.text
		k := keep(t, t.TempDir(), f)
		says(t, k.broken(), "notes/Ops/Deploy.md: ", c.problem)
		equal(t, k.shape(), "Ops(Backup) Ideas guide(Install(Linux))")
		k.save(func(d *desk) { d.create(d.titled("Ops").ID, "deploy", "") })
		refused(t, k.trySave(func(d *desk) { d.remove("Ops") }), "Deploy.md is broken")
		equal(t, filesIn(t, k.dir).differing(f), "Ops/deploy 2.md")
	}
}

func TestTheNotesUnderABrokenSectionStay(t *testing.T) {
	f := handbook()
	f["Ops/Ops.md"] += "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other\n"
	k := keep(t, t.TempDir(), f)
	equal(t, k.shape()+k.titled("Ops").Body, handbookShape)
	k.save(func(d *desk) { d.update("Deploy", book.Patch{Append: "!"}) })
	refused(t, k.trySave(func(d *desk) { d.update("Ops", book.Patch{Append: "!"}) }), "Ops.md is broken")
}

func TestANoteMayQuoteConflictMarkers(t *testing.T) {
	k := keep(t, t.TempDir(), nil)
	k.save(func(d *desk) { d.create(book.Root, "Merging", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other") })
	equal(t, k.broken(), "")
}

func TestNoLinkLeadsOutOfTheProject(t *testing.T) {
	outside, project := t.TempDir(), t.TempDir()
	writeFile(t, outside, "secret.md", "private")
	k := keep(t, project, handbook())
	if err := os.Symlink(filepath.Join(outside, "secret.md"), filepath.Join(k.dir, "link.md")); err != nil {
		t.Skipf("no symbolic links here: %v", err)
	}
	must(t, os.Symlink(outside, filepath.Join(k.dir, "Ideas")))
	equal(t, k.look().shape(), handbookShape)
	says(t, k.broken(), "notes/link.md: it leads outside the project")
	k.save(func(d *desk) { d.create(d.titled("Ideas").ID, "First", "") })
	equal(t, listing(t, outside), "secret.md")

	must(t, os.Symlink(outside, filepath.Join(project, "door")))
	for _, path := range []string{outside, filepath.Join(project, "door"), filepath.Join(project, "door", "new"), filepath.Join(k.dir, "link.md")} {
		_, err := markdown.NewBookFolder(markdown.BookFolderOptions{Slug: "x", Path: path, Name: "it", Project: project})
		refused(t, err, "leads outside the project")
	}

	must(t, os.RemoveAll(k.dir))
	must(t, os.Symlink(outside, k.dir))
	equal(t, k.folder.Unchanged(), nil)
	_, err := k.folder.Read(t.Context())
	refused(t, err, "leads outside the project")
}

func TestAnExportOpensAsTheSameBook(t *testing.T) {
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		project, err := os.MkdirTemp(parent, "")
		must(t, err)
		d := awkwardBook(t)
		d.export(filepath.Join(project, "notes"))
		k := keep(t, project, nil)
		equal(t, k.broken(), "")
		sameBook(t, k.Book, d.Book)
	})
}

func TestAnyKeyOfOursMakesANote(t *testing.T) {
	k := keep(t, t.TempDir(), files{
		"a.md": "---\noutline:\n  title: Yes/no?\n---\nmaybe\n",
		"b.md": "---\noutline:\n  level: 2\n  label: On this page\n---\ntext\n",
		"c.md": "---\noutline: [2, 3]\n---\ntext\n",
	})
	k.save(func(d *desk) { d.remove("Yes/no?") })
	for _, document := range []string{"b", "c"} {
		refused(t, k.trySave(func(d *desk) { d.remove(document) }), document+".md")
	}
}

func TestAnyBookCanBeWrittenAsNotes(t *testing.T) {
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		project, err := os.MkdirTemp(parent, "")
		must(t, err)
		k, wanted := keep(t, project, nil), awkwardBook(t)
		k.save(func(d *desk) {
			d.Book, d.changes = wanted.Book, []book.Change{{SettingsAfter: new(wanted.Head().Settings)}}
			for v := range wanted.All() {
				d.changes = append(d.changes, book.Change{Node: v.ID, After: v.Node})
			}
		})
	})
}

func TestSavedParsesGiveTheSameBook(t *testing.T) {
	f := handbook()
	f["rule.mdc"] = "---\nglobs: *.go\naliases: [Go]\n---\n# Kept whole\nSee [install](guide.md#install).\n"
	f["Revised.md"] = note("5", "  proposal:\n    body: \"\"\n    properties: {}\n    at: 1\n", "")
	f["Broken.md"] = note("6", "  status: [\n", "")
	for _, name := range strings.Split("abcdefghijklmnop", "") {
		f[name+".md"] = "# " + name + " {#top}\n[[Go]] [back](a.md#top)\n"
	}
	project := t.TempDir()
	first := keep(t, project, f)
	saved, err := filepath.Glob(filepath.Join(first.folder.Private(), "*.parsed"))
	must(t, err)
	equal(t, len(saved), 1)

	second := keep(t, project, nil)
	sameBook(t, second.Book, first.Book)
	equal(t, second.broken(), first.broken())
}

func TestInstructionsApplyWhereTheirClientsApplyThem(t *testing.T) {
	project := t.TempDir()
	for name, want := range map[string]string{"AGENTS.md": "all ", ".claude/CLAUDE.md": "all ", "api/[v2]/AGENTS.md": ` api/\[v2\]/**`, "docs/agents.md": " "} {
		writeFile(t, project, name, "# Rules\nOne approval.\n")
		folder, err := markdown.NewBookFolder(markdown.BookFolderOptions{Slug: "x", Path: filepath.Join(project, name), Name: name, Project: project, Data: t.TempDir()})
		must(t, err)
		contents, err := folder.Read(t.Context())
		must(t, err)
		properties := contents.Nodes[0].Properties
		equal(t, properties["inject"]+" "+properties["applies_to"], want)
	}
}

func TestABookOfOneFileTakesEditsButNoNewNodes(t *testing.T) {
	k := keep(t, t.TempDir(), handbook())
	options := k.folder.BookFolderOptions
	options.Path, options.Name = filepath.Join(k.dir, "Ideas.md"), "./notes/Ideas.md"
	var err error
	k.folder, err = markdown.NewBookFolder(options)
	must(t, err)
	must(t, os.MkdirAll(k.folder.Private(), 0o700))
	k.look().save(func(d *desk) { d.update("Ideas", book.Patch{Title: new("Plans"), Body: new("many")}) })
	refused(t, k.trySave(func(d *desk) { d.create(book.Root, "More", "") }), "is the one file")
	equal(t, k.shape()+" "+filesIn(t, k.dir).differing(handbook()), "Plans Ideas.md")
}
