package markdown_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

const manifest = ".outline-export.jsonl"

// revertedExport exports a book before and after a change, and then puts the folder back.
func revertedExport(t *testing.T, change func(*desk)) (*desk, string) {
	d, folder := exported(t)
	d.records = t.TempDir()
	saved := filepath.Join(t.TempDir(), "saved")
	must(t, os.CopyFS(saved, os.DirFS(folder)))
	change(d)
	d.export(folder)
	must(t, os.RemoveAll(folder))
	must(t, os.Rename(saved, folder))
	return d, folder
}

func TestAnExportDoesNotUndoARevert(t *testing.T) {
	d, folder := revertedExport(t, func(d *desk) { d.update("Backup", book.Patch{Body: new("never")}) })
	d.importFolder(folder)
	_, err := d.tryExport(folder)
	refused(t, err, "Ops/Backup.md went back", "import the folder with --force")

	must(t, d.merge(readFolder(t, folder), mdimport.Options{Force: true}))
	equal(t, d.titled("Backup").Body, "nightly")
	d.update("Backup", book.Patch{Body: new("hourly")})
	equal(t, d.export(folder).Written, 1)
}

func TestAnExportDoesNotBringBackARevertedNote(t *testing.T) {
	add := func(d *desk) { d.create(book.Root, "Mistake", "") }
	d, folder := revertedExport(t, add)
	_, err := d.tryExport(folder)
	refused(t, err, "Mistake.md was taken out", "remove or archive")
	d.update("Mistake", book.Patch{Status: book.Archived})
	d.export(folder)

	d, folder = revertedExport(t, add)
	report, err := markdown.WriteFolder(t.Context(), d.Book, folder, markdown.FolderOptions{Past: d.past, Records: d.records, Force: true})
	must(t, err)
	equal(t, report.Written, 1)
}

func TestAManifestWithConflictMarkersIsReadAndMended(t *testing.T) {
	ours, theirs, folder := twoCopies(t)
	branch, ancestor := filepath.Join(t.TempDir(), "out"), readFile(t, folder, manifest)
	must(t, os.CopyFS(branch, os.DirFS(folder)))
	ours.create(book.Root, "Ours", "")
	ours.export(folder)
	theirs.after(ours).create(book.Root, "Theirs", "")
	theirs.update("Backup", book.Patch{Body: new("hourly")})
	theirs.export(branch)
	for _, name := range []string{"Theirs.md", "Ops/Backup.md"} {
		writeFile(t, folder, name, readFile(t, branch, name))
	}
	writeFile(t, folder, manifest, "<<<<<<< HEAD\n"+readFile(t, folder, manifest)+"||||||| base\n"+ancestor+"=======\n"+readFile(t, branch, manifest)+">>>>>>> branch\n")

	ours.after(theirs).sync(folder)
	equal(t, ours.titled("Backup").Body+" "+ours.titled("Theirs").Title, "hourly Theirs")
	equal(t, strings.Count(readFile(t, folder, manifest), "\n"), 1+ours.Len())
	theirs.after(ours).sync(folder)
	sameBook(t, theirs.Book, ours.Book)
}

func TestTheAdviceForADamagedManifestWorks(t *testing.T) {
	ours, theirs, folder := twoCopies(t)
	theirs.after(ours).update("Backup", book.Patch{Body: new("hourly")})
	theirs.export(folder)
	writeFile(t, folder, manifest, "{")
	_, err := ours.tryExport(folder)
	refused(t, err, "delete it, and then import with --force")

	must(t, os.Remove(filepath.Join(folder, manifest)))
	must(t, ours.merge(readFolder(t, folder), mdimport.Options{Force: true}))
	equal(t, ours.export(folder).Written, 0)
	sameBook(t, ours.Book, theirs.Book)
}

func TestAnExportedFileWithConflictMarkersIsNotImported(t *testing.T) {
	_, folder := exported(t)
	editFile(t, folder, "Ops/Backup.md", "nightly", "<<<<<<< HEAD\nhourly\n=======\nweekly\n>>>>>>> other")
	_, err := markdown.Reader{}.ReadPath(t.Context(), os.DirFS(folder), ".", mdimport.ReadOptions{})
	refused(t, err, "Ops/Backup.md", "conflict markers")
}
