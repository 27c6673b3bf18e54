package markdown_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// overhaul replaces one file, and moves one into a new folder.
func overhaul(d *desk) {
	must(d.t, d.try(func(e *book.Editor) error {
		_, updateErr := e.Update(d.titled("Deploy").ID, book.Patch{Append: " twice"})
		_, moveErr := e.Move(d.titled("Backup").ID, d.titled("Ideas").ID, 0)
		return errors.Join(updateErr, moveErr)
	}))
}

// atEachRename runs a test for every rename of the overhaul, on both kinds of disk.
// Its write calls interfere before that rename.
func atEachRename(t *testing.T, test func(k *kept, write func(interfere func() error) error)) {
	t.Parallel()
	for plain, renames := range map[bool]int{false: 3, true: 4} {
		for at := range renames {
			k := keep(t, t.TempDir(), handbook())
			test(k, func(interfere func() error) (err error) {
				count := -1
				k.folder.BeforeEachRename(plain, func() error {
					if count++; count == at {
						return interfere()
					}
					return nil
				})
				ended := make(chan struct{})
				go func() {
					defer close(ended)
					err = k.trySave(overhaul)
				}()
				if <-ended; count < at {
					t.Fatalf("there were only %d renames", count+1)
				}
				return err
			})
		}
	}
}

func die() error {
	runtime.Goexit()
	return nil
}

func TestAWriteThatFailsChangesNothing(t *testing.T) {
	atEachRename(t, func(k *kept, write func(func() error) error) {
		refused(t, write(func() error { return syscall.ENOSPC }), "cannot write notes/", syscall.ENOSPC.Error())
		equal(t, filesIn(t, k.dir).differing(handbook()), "")
	})
}

func TestAWriteThatTheMirrorRefusesIsTakenBack(t *testing.T) {
	k := keep(t, t.TempDir(), handbook())
	draft := *k.desk
	overhaul(&draft)
	refused(t, k.folder.Write(k.contents, k.Book, draft.Book, draft.changes, func() error { return errors.New("no room") }), "no room")
	equal(t, filesIn(t, k.dir).differing(handbook()), "")
}

func TestAWriteThatDiedIsTakenBack(t *testing.T) {
	atEachRename(t, func(k *kept, write func(func() error) error) {
		must(t, write(die))
		equal(t, k.folder.Unchanged(), nil)
		keep(t, filepath.Dir(k.dir), nil)
		equal(t, filesIn(t, k.dir).differing(handbook()), "")
	})
}

func TestRecoveryKeepsAnEditThatCameAfterTheDeath(t *testing.T) {
	atEachRename(t, func(k *kept, write func(func() error) error) {
		must(t, write(die))
		saveAsEditorsDo(t, k.dir, "Ops/Deploy.md", readFile(t, k.dir, "Ops/Deploy.md")+"by hand\n")
		k = keep(t, filepath.Dir(k.dir), nil)
		if k.titled("Deploy").Body == "push it twice\nby hand" {
			equal(t, k.shape(), "Ops(Deploy) Ideas(Backup) guide(Install(Linux))")
		} else {
			equal(t, k.titled("Deploy").Body+" "+k.shape(), "push it\nby hand "+handbookShape)
		}
	})
}

func TestADeathAndALostMirrorLoseNoNote(t *testing.T) {
	atEachRename(t, func(k *kept, write func(func() error) error) {
		must(t, write(die))
		must(t, os.RemoveAll(k.folder.Private()))
		k = keep(t, filepath.Dir(k.dir), nil)
		says(t, k.titled("Deploy").Body+k.titled("Backup").Body, "push it", "nightly")
		says(t, k.broken(), "a write was cut short")
	})
}

func saveAsEditorsDo(t *testing.T, folder, name, text string) {
	writeFile(t, folder, ".new", text)
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755))
	moveFile(t, folder, ".new", name)
}

func TestAnEditAtTheVeryMomentOfARenameIsKept(t *testing.T) {
	if !slices.Contains([]string{"linux", "darwin"}, runtime.GOOS) {
		t.Skip("this system cannot exchange two files")
	}
	for at, name := range []string{"Ideas/Backup.md", "Ops/Deploy.md", "Ops/Backup.md"} {
		k, count := keep(t, t.TempDir(), handbook()), -1
		k.folder.BeforeEachRename(false, func() error {
			if count++; count == at {
				saveAsEditorsDo(t, k.dir, name, "by hand")
			}
			return nil
		})
		err := k.trySave(overhaul)
		equal(t, errors.Is(err, service.ErrStale), true)
		refused(t, err, name+" was changed by someone else")
		equal(t, filesIn(t, k.dir).differing(handbook()), name)
		equal(t, readFile(t, k.dir, name), "by hand")
	}
}

func TestALateWriteToAnOpenFileIsSavedBesideTheNote(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be replaced")
	}
	k := keep(t, t.TempDir(), handbook())
	open, err := os.OpenFile(filepath.Join(k.dir, "Ops/Deploy.md"), os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer open.Close()
	draft := *k.desk
	overhaul(&draft)
	must(t, k.folder.Write(k.contents, k.Book, draft.Book, draft.changes, func() error {
		_, err := open.WriteString("by hand\n")
		return err
	}))
	k.look()
	equal(t, k.titled("Deploy").Body+"; "+k.titled("Deploy (edited meanwhile)").Body, "push it twice; push it\nby hand")
	equal(t, strings.Contains(listing(t, k.dir), "slot"), false)
}
