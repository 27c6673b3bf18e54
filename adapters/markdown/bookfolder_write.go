package markdown

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"strconv"
	"syscall"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// stagePrefix starts the name of the hidden folder in which a write has a slot for
// each file. A step swaps the slot with the file, so it destroys nothing, not even
// an edit of that very moment. Going on and going back take only renames, which
// work on a full disk.
const stagePrefix = ".outline-write-"

// step is what a write does to one file. A zero sum is no file.
type step struct {
	Path     string
	Old, New checksum

	content content
}

// content is what a file holds. A zero mode is the usual one, and a zero time the present.
type content struct {
	data     []byte
	mode     fs.FileMode
	modified time.Time
}

func (s *step) creates() bool { return s.Old == checksum{} }
func (s *step) removes() bool { return s.New == checksum{} }

// write is a change of several files that happens whole or not at all.
type write struct {
	Stage string
	Steps []*step

	folder *BookFolder
	root   *os.Root
	state  state
}

// Check returns the reason for which Write would refuse the changes before it touched a file.
func (f *BookFolder) Check(c *Contents, before, after *book.Book, changes []book.Change) error {
	_, err := f.plan(c, before, after, changes)
	return err
}

// Write makes the files hold after, which changes lead to from the book that c
// makes. Once they are synced it calls commit, and takes all back if that fails.
// It fails with service.ErrStale, and changes nothing, if a file was edited meanwhile.
func (f *BookFolder) Write(c *Contents, before, after *book.Book, changes []book.Change, commit func() error) error {
	p, err := f.plan(c, before, after, changes)
	if err != nil {
		return err
	}
	if len(p.steps) == 0 {
		return commit()
	}
	w := &write{Stage: stagePrefix + rand.Text(), Steps: ordered(p.steps), folder: f}
	if err := os.MkdirAll(f.folder, 0o777); err != nil {
		return diskFault("create the folder", f.shownFolder(), err)
	}
	if w.root, err = os.OpenRoot(f.folder); err != nil {
		return diskFault("open", f.shownFolder(), err)
	}
	defer w.root.Close()

	p.saveFormer(changes)
	err = w.run()
	if err == nil {
		err = commit()
	}
	if err == nil {
		_ = w.finish() // the write stands, and the next look tidies up
		return nil
	}
	if undoErr := w.discard(); undoErr != nil {
		return fault.Unavailable.Errorf("%w; and taking the write back failed too, which the next call tries again: %w", err, undoErr)
	}
	return err
}

func (w *write) run() error {
	if err := w.begin(); err != nil {
		return err
	}
	if err := w.stage(); err != nil {
		return err
	}
	if err := w.enter(applying); err != nil {
		return err
	}
	for i := range w.Steps {
		if err := w.apply(i); err != nil {
			return err
		}
	}
	if err := w.syncFolders(); err != nil {
		return err
	}
	return w.enter(applied)
}

func (w *write) slot(i int) string { return path.Join(w.Stage, strconv.Itoa(i)+".slot") }

func (w *write) stage() error {
	if err := w.root.Mkdir(w.Stage, 0o700); err != nil {
		return diskFault("write in", w.folder.shownFolder(), err)
	}
	// What a crash leaves here must not be committed.
	if err := w.root.WriteFile(path.Join(w.Stage, ".gitignore"), []byte("*\n"), 0o600); err != nil {
		return diskFault("write in", w.folder.shownFolder(), err)
	}
	for i, s := range w.Steps {
		if s.removes() {
			continue
		}
		if readOnly := s.content.mode != 0 && s.content.mode&0o200 == 0; readOnly && !s.creates() {
			return diskFault("write", w.folder.shown(s.Path), fs.ErrPermission)
		}
		if err := writeSynced(w.root, w.slot(i), s.content); err != nil {
			return diskFault("write", w.folder.shown(s.Path), err)
		}
	}
	if err := w.sync(w.Stage); err != nil {
		return err
	}
	return w.sync(".")
}

// apply takes one step, unless someone has changed its file.
func (w *write) apply(i int) error {
	s := w.Steps[i]
	if w.sumOf(s.Path) != s.Old {
		return errChanged(w.folder.shown(s.Path))
	}
	if err := w.swap(i, s.Old, s.New); err != nil {
		return err
	}
	// An edit may have come between the look and the swap.
	if w.sumOf(w.slot(i)) != s.Old {
		return errChanged(w.folder.shown(s.Path))
	}
	return nil
}

// swap exchanges a step's file and slot, given what each should hold.
func (w *write) swap(i int, inFile, inSlot checksum) (err error) {
	name := w.Steps[i].Path
	switch none := (checksum{}); none {
	case inFile:
		err = w.move(w.slot(i), name)
	case inSlot:
		err = w.move(name, w.slot(i))
	default:
		err = w.exchange(w.slot(i), name)
	}
	if errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) {
		return errChanged(w.folder.shown(name))
	}
	if err != nil {
		return diskFault("write", w.folder.shown(name), renameCause(err))
	}
	return nil
}

// renameCause leaves out the name of the staged file, which means nothing to a user.
func renameCause(err error) error {
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// sumOf returns the zero sum for no file, and one that no content has for what cannot be read.
func (w *write) sumOf(name string) checksum {
	info, err := w.root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return checksum{}
	}
	if err != nil || !info.Mode().IsRegular() {
		return checksum{1}
	}
	data, err := w.root.ReadFile(name)
	if err != nil {
		return checksum{1}
	}
	return checksumOf(data)
}

// writeSynced makes a new file.
func writeSynced(root *os.Root, name string, c content) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if c.mode != 0 {
		_ = file.Chmod(c.mode) // some file systems have no modes
	}
	_, err = file.Write(c.data)
	if !c.modified.IsZero() {
		_ = root.Chtimes(name, time.Time{}, c.modified) // nor can all set a time
	}
	if err == nil {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}

type changedError string

func isChanged(err error) bool {
	_, changed := errors.AsType[changedError](err)
	return changed
}

func (name changedError) Error() string {
	return string(name) + " was changed by someone else just now, so nothing was written. Try again."
}

func (changedError) Unwrap() error { return service.ErrStale }

func errChanged(name string) error { return fault.Conflict.Errorf("%w", changedError(name)) }
