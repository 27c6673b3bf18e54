// Package markdown reads Markdown files and folders for import, and writes a
// book as a folder or into an AGENTS.md.
package markdown

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

// Reader implements mdimport.Reader. The zero value is ready to use.
type Reader struct{}

var _ mdimport.Reader = Reader{}

// ReadText reads text as the content of a file called name. Text without a name
// is called as its first heading or line is, so that two texts stay two sources.
func (Reader) ReadText(name, text string) (*mdimport.Source, error) {
	if name == "" {
		note, err := parseBytes("the content", []byte(text))
		if err != nil {
			return nil, err
		}
		title, _, _ := strings.Cut(note.Body, "\n")
		if len(note.Children) > 0 {
			title = note.Children[0].Title
		} else if note.Exported != nil {
			title = note.Exported.Name
		}
		name = portableName(title) + extension
	}
	note, err := parseBytes(name, []byte(text))
	if err != nil {
		return nil, err
	}
	return &mdimport.Source{Name: name, Notes: []*mdimport.Note{note}, Files: 1}, nil
}

// ReadPath reads the file or folder called name in fsys. In a folder it skips
// hidden entries, node_modules, links to folders and all but Markdown files.
func (Reader) ReadPath(ctx context.Context, fsys fs.FS, name string, options mdimport.ReadOptions) (*mdimport.Source, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	r := &reading{fsys: fsys, root: name, options: options, source: &mdimport.Source{Name: norm.NFC.String(cmp.Or(options.Name, path.Base(name)))}}
	switch {
	case info.IsDir():
		err = r.readFolder(ctx)
	case info.Mode().IsRegular():
		r.root = path.Dir(name)
		r.source.Notes = []*mdimport.Note{{Path: path.Base(name)}}
		r.files = r.source.Notes
		err = r.readFiles(ctx)
	default:
		err = fault.Invalid.Errorf("cannot read %s: it is neither a regular file nor a folder", name)
	}
	if err != nil {
		return nil, err
	}
	return r.source, nil
}

// reading is the state of one ReadPath.
type reading struct {
	fsys    fs.FS
	root    string
	options mdimport.ReadOptions
	source  *mdimport.Source
	// files are the notes in the tree that have only a Path so far.
	files []*mdimport.Note
	bytes int64
}

func (r *reading) readFolder(ctx context.Context) error {
	listed, err := readManifest(r.fsys, r.root)
	if err != nil {
		return err
	}
	if r.source.Notes, err = r.list(ctx, "."); err != nil {
		return err
	}
	if listed == nil && len(r.files) == 0 {
		return fault.Invalid.Errorf("the folder %s has no .md or .mdc file, outside hidden folders: name a folder that has, or a file", r.root)
	}
	if err := r.readFiles(ctx); err != nil {
		return err
	}
	if listed != nil {
		r.source.Export = listed.export()
	}
	disownCopies(r.files, listed)
	r.source.Notes = settleExported(r.source.Notes)
	return nil
}

// list returns the tree of a folder's Markdown files, without the folders that have none.
func (r *reading) list(ctx context.Context, folder string) (notes []*mdimport.Note, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(r.fsys, path.Join(r.root, folder))
	if err != nil {
		return nil, unreadable(path.Join(r.root, folder), err)
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return compareNames(a.Name(), b.Name()) })
	for _, entry := range entries {
		name := entry.Name()
		note := &mdimport.Note{Path: path.Join(folder, name)}
		switch {
		case name == manifestName:
		case skipped(name):
			r.source.Skipped++
		case entry.IsDir():
			if note.Children, err = r.list(ctx, note.Path); err != nil {
				return nil, err
			}
			if note.Children != nil {
				note.Path, note.Folder, note.Title = norm.NFC.String(note.Path), true, titleOfName(name)
				notes = append(notes, note)
			}
		default:
			wanted, err := r.wants(note.Path, entry)
			if err != nil {
				return nil, err
			}
			if !wanted {
				r.source.Skipped++
				continue
			}
			notes, r.files = append(notes, note), append(r.files, note)
		}
	}
	return notes, nil
}

func skipped(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// wants looks before opening, since opening a FIFO would wait for ever.
func (r *reading) wants(name string, entry fs.DirEntry) (bool, error) {
	if !mdimport.IsMarkdown(name) {
		return false, nil
	}
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.Type().IsRegular(), nil
	}
	info, err := fs.Stat(r.fsys, path.Join(r.root, name))
	if err != nil {
		return false, unreadable(path.Join(r.root, name), err)
	}
	return info.Mode().IsRegular(), nil
}

func (r *reading) readFiles(ctx context.Context) error {
	nodes := 0
	for _, note := range r.files {
		if err := ctx.Err(); err != nil {
			return err
		}
		data, err := r.readFile(path.Join(r.root, note.Path))
		if err != nil {
			return err
		}
		parsed, err := parseBytes(note.Path, data)
		if err != nil {
			return err
		}
		*note = *parsed
		if nodes += count(note); nodes > book.MaxNodes {
			return errTooManyNodes(note.Path)
		}
		if r.source.Files++; r.options.Progress != nil {
			r.options.Progress(r.source.Files, len(r.files))
		}
	}
	return nil
}

func (r *reading) readFile(name string) ([]byte, error) {
	file, err := r.fsys.Open(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer file.Close()
	content, limit := io.Reader(file), r.options.MaxBytes
	if limit > 0 {
		content = io.LimitReader(file, limit-r.bytes+1)
	}
	data, err := io.ReadAll(content)
	if err != nil {
		return nil, unreadable(name, err)
	}
	if r.bytes += int64(len(data)); limit > 0 && r.bytes > limit {
		return nil, fault.Invalid.Errorf("%s takes the import over the limit of %d MiB: use `outline-mcp import`, which has none", name, limit>>20)
	}
	return data, nil
}

func parseBytes(name string, data []byte) (*mdimport.Note, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	if err := book.CheckText("the name of "+book.Quote(name), name); err != nil {
		return nil, err
	}
	return parseFile(norm.NFC.String(name), text)
}

func count(note *mdimport.Note) int {
	total := 1
	for _, child := range note.Children {
		total += count(child)
	}
	return total
}

func errTooManyNodes(name string) error {
	return fault.Invalid.Errorf("%s takes the import over the limit of %d nodes a book: import a part of it", name, book.MaxNodes)
}

func unreadable(name string, err error) error { return diskFault("read", name, err) }

func diskFault(verb, name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	kind := fault.Unavailable
	switch {
	case fault.KindOf(err) != "":
		return err // a confined file system has worded it already
	case errors.Is(err, fs.ErrNotExist):
		kind = fault.NotFound
	case errors.Is(err, fs.ErrPermission):
		kind = fault.Forbidden
	}
	return kind.Errorf("cannot %s %s: %w", verb, name, err)
}
