package markdown

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// state is how far a write has come. It is the name of the write's journal, in
// the private folder, so a rename changes it.
type state string

const (
	staging  state = "write.staging"  // no file of the book was touched
	applying state = "write.applying" // some may have been
	applied  state = "write.applied"  // all were, or all are as they were; what is left is to tidy up
)

func (f *BookFolder) journal(s state) string { return filepath.Join(f.private, string(s)) }

func (w *write) begin() error {
	data, _ := json.Marshal(w) // strings and arrays always encode
	private, err := os.OpenRoot(w.folder.private)
	if err == nil {
		w.state = staging
		err = cmp.Or(writeSynced(private, string(staging), content{data: data, mode: 0o600}), private.Close())
	}
	if err != nil {
		return diskFault("write", w.folder.journal(staging), err)
	}
	return nil
}

func (w *write) enter(next state) error {
	if err := os.Rename(w.folder.journal(w.state), w.folder.journal(next)); err != nil {
		return diskFault("write", w.folder.journal(next), err)
	}
	w.state = next
	if err := syncFolder(os.Open(w.folder.private)); err != nil {
		return diskFault("sync", w.folder.private, err)
	}
	return nil
}

// Recover completes or discards a write whose process died.
func (f *BookFolder) Recover() error {
	for _, s := range []state{staging, applying, applied} {
		data, err := os.ReadFile(f.journal(s))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return unreadable(f.journal(s), err)
		}
		if _, err := f.confined(f.Path, f.Name); err != nil {
			return err
		}
		w := &write{folder: f, state: s}
		w.root, err = os.OpenRoot(f.folder)
		if errors.Is(err, fs.ErrNotExist) {
			return w.dropJournal()
		}
		if err != nil {
			return diskFault("open", f.shownFolder(), err)
		}
		if json.Unmarshal(data, w) != nil || !strings.HasPrefix(w.Stage, stagePrefix) {
			return cmp.Or(w.dropJournal(), w.root.Close()) // it died while it wrote the journal
		}
		return cmp.Or(w.resume(), w.root.Close())
	}
	return nil
}

// resume takes a half-made write back, unless someone has since built on one of
// its files: then it completes it. Either way their edits stay.
func (w *write) resume() error {
	if w.state != applying || !w.exists(w.Stage) { // git clean may have taken it
		return w.finish()
	}
	if err := w.endExchanges(); err != nil {
		return err
	}
	builtOn := false
	for i, s := range w.Steps {
		now := w.sumOf(s.Path)
		builtOn = builtOn || !s.removes() && w.taken(i) && now != s.New && now != s.Old
	}
	if builtOn {
		return w.complete()
	}
	return w.discard()
}

func (w *write) endExchanges() error {
	for i, s := range w.Steps {
		if err := w.endExchange(w.slot(i), s.Path); err != nil {
			return diskFault("write", w.folder.shown(s.Path), renameCause(err))
		}
	}
	return nil
}

// complete takes the remaining steps, but for files that were edited since.
func (w *write) complete() error {
	allPlaced := true
	for i, s := range w.Steps {
		// A file may be due to go only because its text went to another.
		if w.taken(i) || s.removes() && !allPlaced {
			continue
		}
		err := w.apply(i)
		if err != nil && !isChanged(err) {
			return err
		}
		allPlaced = allPlaced && (err == nil || !s.creates())
	}
	return w.end()
}

func (w *write) exists(name string) bool {
	_, err := w.root.Lstat(name)
	return err == nil
}

// taken reports whether a step's swap has happened.
func (w *write) taken(i int) bool { return w.sumOf(w.slot(i)) != w.Steps[i].New }

// discard takes back the steps that were taken, but for files that were edited since.
func (w *write) discard() error {
	switch w.state {
	case "":
		return nil
	case staging:
		return w.finish()
	case applied:
		if err := w.enter(applying); err != nil {
			return err
		}
	}
	if err := w.endExchanges(); err != nil {
		return err
	}
	for i, s := range slices.Backward(w.Steps) {
		if !w.taken(i) || w.sumOf(s.Path) != s.New {
			continue
		}
		if err := w.swap(i, s.New, s.Old); err != nil && !isChanged(err) {
			return err
		}
		// A folder that the write made may have the name of a file that it removed.
		w.removeEmptyFolders(s.Path)
	}
	return w.end()
}

func (w *write) end() error {
	if err := w.syncFolders(); err != nil {
		return err
	}
	if err := w.enter(applied); err != nil {
		return err
	}
	return w.finish()
}

// finish removes the stage, the folders that the write left empty, and the journal.
func (w *write) finish() error {
	if w.state != staging {
		for i, s := range w.Steps {
			if err := w.rescue(i); err != nil {
				return err
			}
			w.removeEmptyFolders(s.Path)
		}
	}
	if err := w.root.RemoveAll(w.Stage); err != nil && w.exists(w.Stage) {
		return diskFault("remove", w.folder.shown(w.Stage), err)
	}
	return w.dropJournal()
}

// rescue saves an edit that ended up in a slot, as when a program that had the
// file open wrote to it after the swap. It becomes a file beside the note.
func (w *write) rescue(i int) error {
	s := w.Steps[i]
	if sum := w.sumOf(w.slot(i)); sum == s.Old || sum == s.New || sum == (checksum{}) {
		return nil
	}
	ext := path.Ext(s.Path)
	name := strings.TrimSuffix(s.Path, ext) + " (edited meanwhile)" + ext
	for count := 2; w.exists(name); count++ {
		name = fmt.Sprintf("%s (edited meanwhile %d)%s", strings.TrimSuffix(s.Path, ext), count, ext)
	}
	if err := w.move(w.slot(i), name); err != nil {
		return diskFault("write", w.folder.shown(name), renameCause(err))
	}
	return w.sync(path.Dir(name))
}

func (w *write) removeEmptyFolders(file string) {
	for folder := path.Dir(file); folder != "." && w.removeIfEmpty(folder); {
		folder = path.Dir(folder)
	}
}

func (w *write) removeIfEmpty(folder string) bool {
	info, err := w.root.Lstat(folder)
	return err == nil && info.IsDir() && w.root.Remove(folder) == nil
}

func (w *write) dropJournal() error {
	if err := os.Remove(w.folder.journal(w.state)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return diskFault("remove", w.folder.journal(w.state), err)
	}
	return nil
}

func (w *write) syncFolders() error {
	synced := map[string]bool{}
	for _, s := range w.Steps {
		for folder := path.Dir(s.Path); !synced[folder]; folder = path.Dir(folder) {
			synced[folder] = true
			if err := w.sync(folder); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *write) sync(folder string) error {
	if err := syncFolder(w.root.Open(folder)); err != nil {
		return diskFault("sync", w.folder.shown(folder), err)
	}
	return nil
}

// syncFolder makes a folder's renames survive a power cut, where the system can.
func syncFolder(folder *os.File, err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	if err != nil {
		return err
	}
	defer folder.Close()
	err = folder.Sync()
	if runtime.GOOS == "windows" || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}
