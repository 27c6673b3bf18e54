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
	"github.com/outlinemcp/outline-mcp/core/report"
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
	r.links, r.dropped = map[string]fs.FileInfo{}, map[*mdimport.Note]bool{}
	r.folder = cmp.Or(options.FullPath, name)
	switch {
	case info.IsDir():
		err = r.readFolder(ctx)
	case info.Mode().IsRegular():
		r.root, r.folder = path.Dir(name), path.Dir(r.folder)
		r.source.Notes = []*mdimport.Note{{Path: path.Base(name)}}
		r.files = r.source.Notes
		err = cmp.Or(r.readFiles(ctx), r.refusalOfFile())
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
	fsys fs.FS
	root string
	// folder is root with all that is known of the folders above it.
	folder  string
	options mdimport.ReadOptions
	source  *mdimport.Source
	// files are the notes in the tree that have only a Path so far.
	files []*mdimport.Note
	// links has the target of each file that is a symbolic link.
	links map[string]fs.FileInfo
	// dropped are the files that leave the tree again.
	dropped map[*mdimport.Note]bool
	bytes   int64
}

func (r *reading) readFolder(ctx context.Context) error {
	listed, err := readManifest(r.fsys, r.root)
	if err != nil {
		return err
	}
	if r.source.Notes, err = r.list(ctx, "."); err != nil {
		return err
	}
	if listed == nil && len(r.files)+len(r.source.Unread) == 0 {
		return fault.Invalid.Errorf("the folder %s has no .md, .mdx or .mdc file, outside hidden folders: name a folder that has, or a file", r.root)
	}
	twins := r.dropTwins()
	if err := r.readFiles(ctx); err != nil {
		return err
	}
	if len(r.source.Unread) > 0 && (!r.options.SkipUnreadable || r.source.Files == 0) {
		return r.refusal()
	}
	for file, names := range twins {
		file.OtherPaths = names
		file.Instructions = file.Instructions || slices.ContainsFunc(names, mdimport.IsInstructions)
	}
	if listed != nil {
		r.source.Export = listed.export()
	}
	disownCopies(r.files, listed)
	r.source.Notes = settleExported(r.prune(r.source.Notes))
	return nil
}

// fail records that a file or folder cannot be read, and goes on, so that all such are named at once.
func (r *reading) fail(name string, err error) {
	r.source.Unread = append(r.source.Unread, mdimport.Unread{Path: norm.NFC.String(name), Err: err})
}

func (r *reading) refusalOfFile() error {
	if len(r.source.Unread) == 0 {
		return nil
	}
	return r.source.Unread[0].Err
}

func (r *reading) refusal() error {
	var causes []error
	for _, unread := range r.source.Unread {
		causes = append(causes, unread.Err)
	}
	if r.source.Files == 0 {
		return errors.Join(causes...)
	}
	return fault.SkipUnreadable.After(fmt.Errorf("%s cannot be read:\n%w\nNothing was imported.", report.Count(len(causes), "file"), errors.Join(causes...)))
}

func (r *reading) readFiles(ctx context.Context) error {
	nodes := 0
	for i, note := range r.files {
		if err := ctx.Err(); err != nil {
			return err
		}
		parsed, err := r.parse(note.Path)
		switch {
		case r.overLimit():
			return err
		case err != nil:
			r.fail(note.Path, err)
			r.dropped[note] = true
		default:
			*note = *parsed
			nodes += count(note)
			r.source.Files++
		}
		if nodes > book.MaxNodes {
			return errTooManyNodes(note.Path)
		}
		if r.options.Progress != nil {
			r.options.Progress(i+1, len(r.files))
		}
	}
	return nil
}

func (r *reading) parse(name string) (*mdimport.Note, error) {
	data, err := r.readFile(path.Join(r.root, name))
	if err != nil {
		return nil, err
	}
	note, err := parseBytesIn(r.folder, name, data)
	if err != nil {
		return nil, err
	}
	return note, checkBodies(note)
}

func (r *reading) overLimit() bool { return r.options.MaxBytes > 0 && r.bytes > r.options.MaxBytes }

// checkBodies finds here what the book would refuse, while the file can still be left out.
func checkBodies(note *mdimport.Note) error {
	if len(note.Body) > book.MaxBodyBytes {
		return fault.Invalid.Errorf("%s: the text has %d bytes, over the limit of 1 MiB for one body: split it", note.Where(), len(note.Body))
	}
	for _, child := range note.Children {
		if err := checkBodies(child); err != nil {
			return err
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
	r.bytes += int64(len(data))
	if r.overLimit() {
		return nil, fault.Invalid.Errorf("%s takes the import over the limit of %d MiB: use `outline-mcp import`, which has none", name, limit>>20)
	}
	return data, nil
}

// parseBytes reads one file by itself. Its name is its path within the source.
func parseBytes(name string, data []byte) (*mdimport.Note, error) {
	return parseBytesIn("", name, data)
}

func parseBytesIn(folder, name string, data []byte) (*mdimport.Note, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	if err := book.CheckText("the name of "+book.Quote(name), name); err != nil {
		return nil, err
	}
	return parseFileIn(folder, norm.NFC.String(name), text)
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
