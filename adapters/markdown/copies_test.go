package markdown_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// twoCopies returns two copies of the exported book, with the folder that they share.
func twoCopies(t *testing.T) (ours, theirs *desk, folder string) {
	ours, folder = exported(t)
	theirs = newDesk(t)
	theirs.importFolder(folder)
	ours.records, theirs.records = t.TempDir(), t.TempDir()
	return ours, theirs, folder
}

// after makes the desk's next edit later than all of the other's.
func (d *desk) after(other *desk) *desk {
	d.now = max(d.now, other.now)
	return d
}

func TestCopiesThatTakeTurnsStayEqual(t *testing.T) {
	from, to, folder := twoCopies(t)
	for range 5 {
		from.after(to).update("Deploy", book.Patch{Append: "!"})
		from.export(folder)
		from.update("Deploy", book.Patch{Append: "?"})
		from.export(folder)
		to.importFolder(folder)
		sameBook(t, to.Book, from.Book)
		equal(t, to.kept(), "")
		equal(t, to.export(folder).Written, 0)
		from, to = to, from
	}
}

func TestAnExportDoesNotOverwriteAnotherCopysWork(t *testing.T) {
	for file, work := range map[string]func(*desk){
		"Ops/Deploy.md": func(d *desk) { d.update("Deploy", book.Patch{Body: new("theirs")}) },
		"Ops/Backup.md": func(d *desk) { d.move("Backup", d.titled("Ops").ID, 0) },
		"New.md":        func(d *desk) { d.create(book.Root, "New", "theirs") },
	} {
		ours, theirs, folder := twoCopies(t)
		work(theirs.after(ours))
		theirs.export(folder)
		written := readFile(t, folder, file)
		_, err := ours.tryExport(folder)
		refused(t, err, file, "another copy", "import the folder first")
		equal(t, readFile(t, folder, file), written)
		ours.importFolder(folder)
		equal(t, ours.export(folder).Written, 0)
	}
}

func TestChangesInBothCopiesAreReportedWhicheverIsLater(t *testing.T) {
	edit := func(text string) func(*desk) { return func(d *desk) { d.update("Deploy", book.Patch{Append: text}) } }
	move := func(d *desk) { d.move("Deploy", book.Root, 0) }
	anchor := func(d *desk) { d.update("Deploy", book.Patch{Anchors: &[]book.Anchor{{Target: "a.go"}}}) }
	for _, changes := range [][2]func(*desk){{edit("1"), edit("2")}, {edit("1"), move}, {move, edit("1")}, {anchor, edit("1")}, {anchor, move}, {move, anchor}} {
		for _, oursLater := range []bool{false, true} {
			ours, theirs, folder := twoCopies(t)
			first, second := ours.after(theirs), theirs
			if oursLater {
				first, second = theirs.after(ours), ours
			}
			changes[0](first)
			changes[1](second.after(first))
			theirs.export(folder)
			ours.importFolder(folder)
			equal(t, len(ours.changes), 0)
			equal(t, ours.kept(), "Deploy: edited in the book")
			_, err := ours.tryExport(folder)
			refused(t, err, "Deploy.md")
		}
	}
}

func TestMovesThatTogetherMakeACycleAreReported(t *testing.T) {
	ours, theirs, folder := twoCopies(t)
	ours.move("Ops", ours.titled("Ideas").ID, 0)
	theirs.after(ours).move("Ideas", ours.titled("Ops").ID, 0)
	theirs.export(folder)
	ours.importFolder(folder)
	equal(t, ours.shape(), "Ideas(Ops(Deploy Backup))")
	equal(t, ours.kept(), "Ops: edited in the book; Ideas: edited in the book and in the source")
	_, err := ours.tryExport(folder)
	refused(t, err, "Ideas.md")
}

// sync imports the folder and exports to it, and checks that nothing was left alone.
func (d *desk) sync(folder string) {
	d.t.Helper()
	d.importFolder(folder)
	equal(d.t, d.kept(), "")
	d.export(folder)
}

func TestWorkByHandReachesBothCopies(t *testing.T) {
	for _, byHand := range []func(folder string, other *desk){
		func(folder string, _ *desk) { must(t, os.Remove(filepath.Join(folder, "Ops/Deploy.md"))) },
		func(folder string, _ *desk) { moveFile(t, folder, "Ops/Deploy.md", "Deploy.md") },
		func(folder string, other *desk) {
			editFile(t, folder, "Ops/Deploy.md", "push", "pull")
			other.importFolder(folder)
			editFile(t, folder, "Ops/Deploy.md", "pull", "fetch")
		},
	} {
		for _, seenFirst := range []bool{false, true} {
			ours, theirs, folder := twoCopies(t)
			ours.update("Deploy", book.Patch{Append: "!"})
			ours.export(folder)
			if seenFirst {
				theirs.sync(folder)
			}
			byHand(folder, ours.after(theirs))
			theirs.after(ours).sync(folder)
			ours.after(theirs).sync(folder)
			sameBook(t, ours.Book, theirs.Book)
		}
	}
}

func TestAHandEditCountsAgainAfterTheBookTookItBack(t *testing.T) {
	d, folder := exported(t)
	for range 2 {
		editFile(t, folder, "Ops/Backup.md", "nightly", "hourly")
		_, err := d.tryExport(folder)
		refused(t, err, "was edited after")
		must(t, os.Remove(filepath.Join(folder, "Ideas.md")))
		d.sync(folder)
		equal(t, d.titled("Backup").Body+" "+d.shape(), "hourly Ops(Deploy Backup) Ideas†")
		d.update("Backup", book.Patch{Body: new("nightly")})
		d.update("Ideas", book.Patch{Status: book.Active})
		d.export(folder)
	}
}

func TestAnExportThatWasImportedUnderAParentStaysThere(t *testing.T) {
	d, folder := exported(t)
	host := newDesk(t)
	must(t, host.merge(readFolder(t, folder), mdimport.Options{Parent: host.create(book.Root, "Home", "")}))
	d.update("Ops", book.Patch{Body: new("later")})
	d.export(folder)
	host.importFolder(folder)
	equal(t, host.shape()+" "+host.titled("Ops").Body, "Home(Ops(Deploy Backup) Ideas) later")
}

func TestALaterExportKeepsTheBooksLinksAndRevisionUntilItIsApproved(t *testing.T) {
	ours, theirs, folder := twoCopies(t)
	backup := ours.titled("Backup").ID
	must(t, ours.try(func(e *book.Editor) error {
		_, err := e.Link(backup, ours.titled("Ideas").ID, "see_also")
		must(t, err)
		_, err = e.Propose(backup, book.Proposal{Body: new("hourly")}, false)
		return err
	}))
	theirs.after(ours).move("Backup", book.Root, 0)
	theirs.export(folder)
	ours.importFolder(folder)
	equal(t, ours.shape(), "Backup Ops(Deploy) Ideas")
	equal(t, ours.linksOf("Backup")+" "+*ours.titled("Backup").Proposal.Body, "Ideas hourly")
	equal(t, ours.kept(), "Backup: its links or pending revision differ from the file's")

	theirs.update("Backup", book.Patch{Body: new("hourly")})
	theirs.export(folder)
	ours.importFolder(folder)
	equal(t, ours.titled("Backup").Proposal, nil)
}

func TestAnUndoReachesTheOtherCopy(t *testing.T) {
	ours, theirs, folder := twoCopies(t)
	ours.update("Deploy", book.Patch{Body: new("a mistake")})
	mistake := ours.changes
	ours.export(folder)
	theirs.importFolder(folder)
	must(t, ours.try(func(e *book.Editor) error { return e.Revert(mistake) }))
	ours.export(folder)
	theirs.importFolder(folder)
	sameBook(t, theirs.Book, ours.Book)
}

func TestAPartOfAnExportMovesNothing(t *testing.T) {
	for _, part := range []string{"Ops/Deploy.md", "Ops"} {
		ours, theirs, folder := twoCopies(t)
		part = filepath.Join(folder, part)
		ours.importFolder(part)
		equal(t, len(ours.changes), 0)

		theirs.after(ours).update("Deploy", book.Patch{Body: new("later")})
		theirs.export(folder)
		ours.importFolder(part)
		equal(t, len(ours.changes), 0)
		equal(t, ours.kept(), "Deploy: "+string(mdimport.NoLineage))
		ours.importFolder(folder)
		sameBook(t, ours.Book, theirs.Book)

		editFile(t, folder, "Ops/Deploy.md", "later", "by hand")
		ours.importFolder(part)
		equal(t, ours.shape()+" "+ours.titled("Deploy").Body, "Ops(Deploy Backup) Ideas by hand")
	}
}

func TestTheFolderAroundAnExportMovesNothing(t *testing.T) {
	d, folder := exported(t)
	d.importFolder(filepath.Dir(folder))
	equal(t, d.shape(), "Ops(Deploy Backup) Ideas out")
}

func TestTheReportNamesWhatWasArchived(t *testing.T) {
	d, folder := exported(t)
	must(t, os.Remove(filepath.Join(folder, "Ops/Backup.md")))
	d.importFolder(folder)
	_, archived, _ := strings.Cut(d.report.Text(d.Book, d.changes, false, 10), "Archived:\n")
	equal(t, archived, `  1-2. "Backup" (id: `+d.titled("Backup").ID.Short()+")")
}
