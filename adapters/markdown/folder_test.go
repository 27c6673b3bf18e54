package markdown_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
)

// exported returns the book Ops(Deploy Backup) Ideas and its export.
func exported(t *testing.T) (*desk, string) {
	d, folder := newDesk(t), filepath.Join(t.TempDir(), "out")
	ops := d.create(book.Root, "Ops", "")
	d.create(ops, "Deploy", "push it\n\n# not split")
	d.create(ops, "Backup", "nightly")
	d.create(book.Root, "Ideas", "see [[Deploy]]")
	d.export(folder)
	return d, folder
}

func listing(t tester, folder string) string {
	var names []string
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name[0] != '.' {
			names = append(names, name)
		}
		return err
	}))
	return strings.Join(names, "|")
}

func moveFile(t *testing.T, folder, from, to string) {
	must(t, os.Rename(filepath.Join(folder, from), filepath.Join(folder, to)))
}

func TestExportedNamesAreDistinctAndPortable(t *testing.T) {
	d, folder := newDesk(t), t.TempDir()
	for _, title := range []string{"../a/b", `a\b`, "a#b:", "CON", "nul.txt", "Same", "same", "Same 2", "..", ".git", "node_modules", "end. "} {
		d.create(book.Root, title, "")
	}
	d.create(d.create(book.Root, "Same.md", ""), "Same.md", "")
	d.export(folder)
	equal(t, listing(t, folder), "Same 2 2.md|Same.md|Same.md 2/Same.md 2.md|Same.md 2/Same.md.md|_CON.md|_node_modules.md|_nul.txt.md|a b 2.md|a b 3.md|a b.md|end.md|git.md|same 2.md|untitled.md")
}

func TestExportingAgainRemovesOnlyOurStaleFiles(t *testing.T) {
	d, folder := exported(t)
	writeFile(t, folder, "Ops/mine.md", "mine")
	writeFile(t, folder, "Plans.md", "my plans")
	writeFile(t, folder, "Ideas copy.md", readFile(t, folder, "Ideas.md"))
	d.update("Ideas", book.Patch{Title: new("Plans")})
	must(t, d.try(func(e *book.Editor) error { _, err := e.Remove(d.titled("Backup").ID); return err }))

	equal(t, d.export(folder), markdown.FolderReport{Written: 1, Unchanged: 2, Removed: 2, Foreign: 3})
	equal(t, listing(t, folder), "Ideas copy.md|Ops/Deploy.md|Ops/Ops.md|Ops/mine.md|Plans 2.md|Plans.md")
	equal(t, readFile(t, folder, "Plans.md"), "my plans")
	equal(t, d.export(folder), markdown.FolderReport{Unchanged: 3, Foreign: 3})
}

func TestExportRefusesToLoseEditsOrAnotherBook(t *testing.T) {
	d, folder := exported(t)
	editFile(t, folder, "Ops/Deploy.md", "push", "pull")
	_, err := markdown.WriteFolder(t.Context(), d.Book, folder, markdown.FolderOptions{})
	refused(t, err, "Ops/Deploy.md", "import the folder first")

	d.importFolder(folder)
	d.update("Deploy", book.Patch{Append: "!"})
	equal(t, d.export(folder).Written, 1)

	other, err := book.New("other", "Other", 4)
	must(t, err)
	_, err = markdown.WriteFolder(t.Context(), other, folder, markdown.FolderOptions{})
	refused(t, err, "another book")
	_, err = markdown.WriteFolder(t.Context(), other, folder, markdown.FolderOptions{Force: true})
	must(t, err)
	equal(t, listing(t, folder), "")
}

func TestEditsInAnExportedFolderAreImported(t *testing.T) {
	d, folder := exported(t)
	editFile(t, folder, "Ops/Backup.md", "nightly", "hourly, before [[Deploy]]")
	editFile(t, folder, "Ops/Backup.md", "outline:", "tags:\n  - ops\noutline:")
	d.importFolder(folder)
	equal(t, len(d.changes), 1)
	equal(t, d.titled("Backup").Properties["tags"]+" "+d.linksOf("Backup")+d.linksOf("Ideas"), "ops Deploy")

	editFile(t, folder, "Ops/Backup.md", "hourly", "weekly")
	d.importFolder(folder)
	equal(t, d.titled("Backup").Body, "weekly, before [[Deploy]]")

	d.update("Backup", book.Patch{Body: new("mine")})
	d.update("Ideas", book.Patch{Body: new("mine")})
	editFile(t, folder, "Ops/Backup.md", "weekly", "never")
	d.importFolder(folder)
	equal(t, len(d.changes), 0)
	equal(t, d.kept(), "Backup: edited in the book and in the source; Ideas: edited in the book")
}

func TestRenamesMovesAdditionsAndDeletionsAreImported(t *testing.T) {
	d, folder := exported(t)
	first := d.Book
	moveFile(t, folder, "Ideas.md", "Ops/Plans.md")
	moveFile(t, folder, "Ops", "Running")
	writeFile(t, folder, "Running/New.md", "# Part\n[[Plans]]")
	writeFile(t, folder, "Running/Deploy 1.md", readFile(t, folder, "Running/Deploy.md"))
	backup := readFile(t, folder, "Running/Backup.md")
	must(t, os.Remove(filepath.Join(folder, "Running/Backup.md")))
	d.importFolder(folder)
	equal(t, d.shape(), "Running(Deploy Plans Deploy 1 New(Part) Backup†)")
	equal(t, first.Node(d.titled("Plans").ID).Title, "Ideas")
	equal(t, d.linksOf("Part"), "Plans")

	writeFile(t, folder, "Running/Backup.md", backup)
	moveFile(t, folder, "Running/Plans.md", "Plans.md")
	d.importFolder(folder)
	const shape = "Running(Deploy Deploy 1 New(Part) Backup) Plans"
	equal(t, d.shape(), shape)

	// The added files now stand beside their exported twins, and count once.
	d.export(folder)
	d.importFolder(folder)
	equal(t, len(d.changes), 0)
	fresh := newDesk(t)
	fresh.importFolder(folder)
	equal(t, fresh.shape(), shape)
}

func TestALaterExportUpdatesAnotherCopyOfTheBook(t *testing.T) {
	d, folder := exported(t)
	clone := newDesk(t)
	clone.importFolder(folder)
	d.update("Deploy", book.Patch{Body: new("pull it")})
	d.move("Backup", d.titled("Ops").ID, 0)
	d.export(folder)
	clone.importFolder(folder)
	sameBook(t, clone.Book, d.Book)
}

func TestImportingAnOldExportUndoesNothing(t *testing.T) {
	d, folder := exported(t)
	d.move("Backup", book.Root, 0)
	d.create(d.titled("Ops").ID, "Newer", "")
	must(t, d.try(func(e *book.Editor) error {
		_, err := e.Link(d.titled("Ideas").ID, d.titled("Ops").ID, "depends_on")
		must(t, err)
		_, err = e.Link(d.titled("Backup").ID, d.titled("Ops").ID, "depends_on")
		return err
	}))
	d.importFolder(folder)
	equal(t, len(d.changes), 0)
	equal(t, d.kept(), "Backup: edited in the book; Ideas: its links or pending revision differ from the file's")
}

func TestACheckoutWithCRLFImportsAsItWasWritten(t *testing.T) {
	d, folder := exported(t)
	for name := range strings.SplitSeq(listing(t, folder)+"|.outline-export.jsonl", "|") {
		writeFile(t, folder, name, strings.ReplaceAll(readFile(t, folder, name), "\n", "\r\n"))
	}
	clone := newDesk(t)
	clone.importFolder(folder)
	sameBook(t, clone.Book, d.Book)
}

func TestFrontMatterThatAnEditorRespeltIsStillOurs(t *testing.T) {
	d, folder := exported(t)
	d.update("Ideas", book.Patch{SetProperties: map[string]string{"owner": "ops team", "due": "2026-05-26"}})
	d.export(folder)
	sum := strings.Split(readFile(t, folder, "Ideas.md"), "  sum:")
	writeFile(t, folder, "Ideas.md", strings.ReplaceAll(sum[0], `"`, "")+"  sum:"+sum[1])
	clone := newDesk(t)
	clone.importFolder(folder)
	sameBook(t, clone.Book, d.Book)
}

func TestAnImportedVaultSurvivesTheRoundTrip(t *testing.T) {
	d, vault := newDesk(t), files{"a.md": "# A\n[[b]]\n# A", "sub/b.md": "---\nk: v\n---\nb"}
	d.importFiles(vault)
	folder := filepath.Join(t.TempDir(), "notes") // the vault's own name
	d.export(folder)
	clone := newDesk(t)
	clone.importFolder(folder)
	sameBook(t, clone.Book, d.Book)
	clone.importFiles(vault)
	equal(t, len(clone.changes), 0)
}
