// Package shelfjson reads the shelf directory of the Rust outline-mcp, 0.14 and
// earlier. It never writes there.
package shelfjson

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/movein"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

// Shelf is a shelf directory, as it was listed when opened.
type Shelf struct {
	dir       string
	files     fs.FS
	names     []string
	snapshots map[string][]snapshotFile // by book
}

var _ movein.Source = (*Shelf)(nil)

// snapshotFile is NAME.snap.MILLIS.json, whose label is in NAME.snap.MILLIS.meta.json.
type snapshotFile struct {
	stem string
	at   book.Time
}

// Open lists a shelf directory.
func Open(dir string) (*Shelf, error) { return open(dir, os.DirFS(dir)) }

func open(dir string, files fs.FS) (*Shelf, error) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return nil, fault.Unavailable.Errorf("cannot read the shelf %s; give the directory that holds the books' .json files: %w", dir, reason(err))
	}
	s := &Shelf{dir: dir, files: files, snapshots: map[string][]snapshotFile{}}
	for _, entry := range entries {
		stem, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if !isJSON || stem == "" || entry.IsDir() {
			continue
		}
		if !strings.Contains(stem, ".") {
			s.names = append(s.names, stem)
		}
		name, millis, _ := strings.Cut(stem, ".snap.")
		if at, err := strconv.ParseInt(millis, 10, 64); err == nil {
			s.snapshots[name] = append(s.snapshots[name], snapshotFile{stem, book.Time(at)})
		}
	}
	for _, list := range s.snapshots {
		slices.SortStableFunc(list, func(a, b snapshotFile) int { return cmp.Compare(a.at, b.at) })
	}
	return s, nil
}

// reason strips an error of its path, which is relative to the shelf.
func reason(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (s *Shelf) path(file string) string { return filepath.Join(s.dir, file) }

func (s *Shelf) unreadable(file string, err error) error {
	return fault.Invalid.Errorf("unreadable %s: %w", s.path(file), err)
}

// stat refuses anything but a plain file: reading a pipe would never end.
func (s *Shelf) stat(file string) (fs.FileInfo, error) {
	info, err := fs.Stat(s.files, file)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a plain file")
	}
	return info, reason(err)
}

// readText returns a file as UTF-8, however an editor may have saved it since.
func (s *Shelf) readText(file string) ([]byte, error) {
	if _, err := s.stat(file); err != nil {
		return nil, err
	}
	data, err := fs.ReadFile(s.files, file)
	if err != nil {
		return nil, reason(err)
	}
	text, err := textfile.Decode(data)
	return []byte(text), err
}

// Names implements movein.Source. A book is a .json file with no other dot in its name.
func (s *Shelf) Names(context.Context) ([]string, error) { return slices.Clone(s.names), nil }

// Read implements movein.Source.
func (s *Shelf) Read(ctx context.Context, name string, fn func(movein.Original) error) error {
	file := name + ".json"
	if _, err := s.stat(file); filepath.Base(file) != file || errors.Is(err, fs.ErrNotExist) {
		return fault.NotFound.Errorf("unreadable %s: the shelf has no such file", s.path(file))
	}
	data, err := s.readText(file)
	if err != nil {
		return s.unreadable(file, err)
	}
	stored, err := movein.ParseBook(data)
	if err != nil {
		return s.unreadable(file, err)
	}
	return fn(movein.Original{Book: stored, History: s.history(ctx, name), Snapshots: s.snapshotsOf(name)})
}

func (s *Shelf) snapshotsOf(name string) iter.Seq2[movein.StoredSnapshot, error] {
	return func(yield func(movein.StoredSnapshot, error) bool) {
		for _, file := range s.snapshots[name] {
			snapshot := movein.StoredSnapshot{At: file.at, Where: s.path(file.stem + ".json"), Label: s.label(file)}
			snapshot.JSON, snapshot.Err = s.readText(file.stem + ".json")
			if !yield(snapshot, nil) {
				return
			}
		}
	}
}

// label returns "" where the sidecar is missing or broken.
func (s *Shelf) label(file snapshotFile) string {
	var sidecar struct{ Label string }
	if data, err := s.readText(file.stem + ".meta.json"); err != nil || json.Unmarshal(data, &sidecar) != nil {
		return ""
	}
	return sidecar.Label
}
