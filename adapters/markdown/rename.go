package markdown

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"syscall"
)

// renaming says what becomes of a file that already has the new name.
type renaming int

const (
	replacing  renaming = iota // it is lost
	keeping                    // the rename fails with fs.ErrExist
	exchanging                 // it takes the old name
)

// rename fails with errors.ErrUnsupported where the system or the disk can only replace.
func rename(root *os.Root, from, to string, how renaming) error {
	if how == replacing {
		return root.Rename(from, to)
	}
	fromFolder, err := root.Open(path.Dir(from))
	if err != nil {
		return err
	}
	defer fromFolder.Close()
	toFolder, err := root.Open(path.Dir(to))
	if err != nil {
		return err
	}
	defer toFolder.Close()
	err = renameAt(int(fromFolder.Fd()), path.Base(from), int(toFolder.Fd()), path.Base(to), how)
	if errors.Is(err, syscall.EINVAL) {
		return errors.ErrUnsupported
	}
	return err
}

// move gives a file a name that must be free.
func (w *write) move(from, to string) error {
	if err := w.root.MkdirAll(path.Dir(to), 0o777); err != nil {
		return err
	}
	err := w.folder.rename(w.root, from, to, keeping)
	if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if w.exists(to) {
		return fs.ErrExist
	}
	return w.folder.rename(w.root, from, to, replacing)
}

// exchange swaps the files in a slot and at a name. Where that takes several
// renames, the one at the name goes by way of a third.
func (w *write) exchange(slot, name string) error {
	err := w.folder.rename(w.root, slot, name, exchanging)
	if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	// A hard link keeps the name from being missing for a moment.
	if w.root.Link(name, aside(slot)) != nil {
		if err := w.folder.rename(w.root, name, aside(slot), replacing); err != nil {
			return err
		}
	}
	err = w.folder.rename(w.root, slot, name, replacing)
	return errors.Join(err, w.endExchange(slot, name))
}

func aside(slot string) string { return slot + ".aside" }

// endExchange leaves an exchange of several renames either done or not begun.
func (w *write) endExchange(slot, name string) error {
	switch {
	case !w.exists(aside(slot)):
		return nil
	case !w.exists(slot):
		return w.folder.rename(w.root, aside(slot), slot, replacing)
	case !w.exists(name):
		return w.folder.rename(w.root, aside(slot), name, replacing)
	}
	return w.root.Remove(aside(slot))
}
