package markdown

import (
	"bytes"
	"context"
	"encoding/gob"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Seen says how the files were when they made one version of the book.
type Seen struct {
	Version book.Version
	// Folder describes them.
	Folder service.Folder

	entries []entry
	files   func() map[book.ID]string
}

// savedSeen is a Seen on disk, where it spares the next process from reading the files.
type savedSeen struct {
	Reader, Name, Project string
	Version               book.Version
	Missing               bool
	Broken                []service.BrokenFile
	Entries               []entry
}

// Unchanged returns what was last seen if the files are still so, and else nil.
// Most often that costs one stat for each file and folder.
func (f *BookFolder) Unchanged() *Seen {
	last := f.seen.Load()
	seen := last
	if seen == nil {
		seen = f.loadSeen()
	}
	if seen == nil {
		return nil
	}
	fresh, same := f.recheck(seen.entries)
	if !same {
		return nil
	}
	if fresh != nil {
		seen = f.newSeen(seen.Version, seen.Folder.Missing, seen.Folder.Broken, fresh)
		f.saveSeen(seen)
	}
	f.seen.CompareAndSwap(last, seen)
	return seen
}

// Reload makes Unchanged go by what any process saw last.
func (f *BookFolder) Reload() {
	if seen := f.loadSeen(); seen != nil {
		f.seen.Store(seen)
	}
}

// recheck reports whether all entries have the content that they had. If some
// have a new stamp, or have become old enough to trust theirs, it returns them anew.
func (f *BookFolder) recheck(entries []entry) (fresh []entry, same bool) {
	now := time.Now()
	for i := range entries {
		old := &entries[i]
		stamp, info := f.stat(old.Path)
		if stamp == old.Stamp && !old.Doubtful {
			continue
		}
		e := f.examine(old.Path, stamp, info, now).entry
		e.ID, e.Note = old.ID, old.Note
		if e.Sum != old.Sum {
			return nil, false
		}
		if e == *old {
			continue
		}
		if fresh == nil {
			fresh = slices.Clone(entries)
		}
		fresh[i] = e
	}
	return fresh, true
}

// Remember records that these contents make a version of the book. With shared,
// other processes learn of it too.
func (f *BookFolder) Remember(c *Contents, version book.Version, shared bool) {
	seen := f.newSeen(version, c.missing, c.broken, c.entries)
	f.seen.Store(seen)
	if shared {
		f.saveSeen(seen)
	}
}

// LastSeen returns how the files were at the last look, or nil before the first.
func (f *BookFolder) LastSeen() *Seen { return f.seen.Load() }

func (f *BookFolder) newSeen(version book.Version, missing bool, broken []service.BrokenFile, entries []entry) *Seen {
	s := &Seen{Version: version, entries: entries}
	s.files = sync.OnceValue(func() map[book.ID]string {
		files := make(map[book.ID]string, len(entries))
		for _, e := range entries {
			if e.ID != book.Root {
				files[e.ID] = e.Path
			}
		}
		return files
	})
	s.Folder = service.Folder{Path: f.Path, Name: f.Name, Missing: missing, Broken: broken, Files: func(id book.ID) string {
		if name := s.files()[id]; name != "" {
			return filepath.Join(f.folder, name)
		}
		return ""
	}}
	s.Folder.Ignored = func(ctx context.Context, wanted func(book.ID) bool) []service.IgnoredPath {
		return f.ignoredNotes(ctx, entries, wanted)
	}
	return s
}

// loadSeen returns nil where there is nothing of use, and then the files are read.
func (f *BookFolder) loadSeen() *Seen {
	data, err := os.ReadFile(f.privateFile("seen"))
	var saved savedSeen
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&saved) != nil {
		return nil
	}
	if saved.Reader != f.Reader || saved.Project != f.Project || len(saved.Broken) > 0 && saved.Name != f.Name {
		return nil
	}
	return f.newSeen(saved.Version, saved.Missing, saved.Broken, saved.Entries)
}

func (f *BookFolder) saveSeen(s *Seen) {
	var data bytes.Buffer
	saved := savedSeen{f.Reader, f.Name, f.Project, s.Version, s.Folder.Missing, s.Folder.Broken, s.entries}
	if gob.NewEncoder(&data).Encode(saved) == nil {
		f.saveCache("seen", data.String())
	}
}

// saveCache ignores failure: without the file, the next process does the work again.
func (f *BookFolder) saveCache(kind, content string) {
	root, err := os.OpenRoot(f.private)
	if err != nil {
		return
	}
	defer root.Close()
	_ = replaceFile(root, filepath.Base(f.privateFile(kind)), content, false)
}

// Forget removes the copies of the files' text that were kept to save parsing, or for an undo.
func (f *BookFolder) Forget() error {
	f.parsed = nil
	names, err := os.ReadDir(f.private)
	for _, name := range names {
		if kind := filepath.Ext(name.Name()); err == nil && (kind == ".parsed" || kind == ".seen" || kind == formerExtension || kind == ".tmp") {
			err = os.Remove(filepath.Join(f.private, name.Name()))
		}
	}
	if err != nil {
		return diskFault("clear", f.private, err)
	}
	return nil
}
