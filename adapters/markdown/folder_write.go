package markdown

import (
	"context"
	"io/fs"
	"iter"
	"os"
	"path"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// FolderOptions tune WriteFolder.
type FolderOptions struct {
	// Force overwrites exported files whose changes were never imported, and the
	// export of another book.
	Force bool
	// Past yields the earlier states of a node. It tells the book's own old files
	// from those that another copy of the book wrote; without it, all pass for the former.
	Past func(book.ID) iter.Seq2[*book.Node, error]
	// Records, unless "", is a folder in which to note what was written. With it, and a
	// Past that goes from newest to oldest, an export refuses to undo a revert of the last.
	Records string
	// Progress, if set, is called after each node.
	Progress func(done, total int)
}

// FolderReport counts the files of a WriteFolder.
type FolderReport struct {
	Written, Unchanged, Removed int
	// Foreign are the Markdown files that no export wrote. They are left alone.
	Foreign int
}

// WriteFolder writes a book as one file a node; a node with children is a folder
// that holds a file of its own name. Over an earlier export it rewrites what
// differs and removes its own stale files. Each file is replaced atomically.
func WriteFolder(ctx context.Context, b *book.Book, name string, options FolderOptions) (FolderReport, error) {
	root, err := openFolder(name)
	if err != nil {
		return FolderReport{}, err
	}
	defer root.Close()
	w := &folderWriter{FolderOptions: options, book: b, root: root, theirs: map[string]bool{}, folders: map[string]bool{}}
	if err := w.survey(ctx); err != nil {
		return FolderReport{}, err
	}
	w.plan(book.Root, ".", "")
	err = w.write(ctx)
	return w.report, err
}

type folderWriter struct {
	FolderOptions
	book *book.Book
	root *os.Root
	// ours are the files of an earlier export, as they are spelled on disk.
	ours []string
	// theirs are all other files; they and the folders are filed by folded path.
	theirs, folders map[string]bool
	lineages        map[book.ID]mdimport.Lineage
	planned         []manifestFile
	report          FolderReport
}

// survey sorts what is in the folder into ours and theirs. It refuses to go on
// if that would lose something that the book does not have.
func (w *folderWriter) survey(ctx context.Context) error {
	listed, err := readManifest(w.root.FS(), ".")
	if err != nil {
		return err
	}
	known := func(file manifestFile) bool { return w.book.Node(file.ID) != nil }
	if listed != nil && !w.Force && listed.Title != w.book.Title() && len(listed.files) > 0 && !slices.ContainsFunc(listed.files, known) {
		return fault.Conflict.Errorf("%s holds the export of another book, %s: choose another folder, or pass --force to replace it", w.root.Name(), book.Quote(listed.Title))
	}
	files, onDisk, err := w.exportedFiles(ctx, listed)
	if err != nil {
		return err
	}
	chosen, written := originals(files, listed), listed.paths()
	w.lineages = listed.lineages()
	for _, file := range files {
		id := file.Exported.Node.ID
		n := w.book.Node(id)
		if chosen[id] != file || n == nil && written[id] == "" {
			w.theirs[foldName(file.Path)] = true
			w.report.Foreign++
			continue
		}
		if err := w.checkKnown(file, n); err != nil {
			return err
		}
		w.ours = append(w.ours, onDisk[file])
	}
	return w.checkNotTakenBack(listed, chosen)
}

func (w *folderWriter) checkKnown(file *mdimport.Note, n *book.Node) error {
	if w.Force {
		return nil
	}
	var past iter.Seq2[*book.Node, error]
	if w.Past != nil {
		past = w.Past(file.Exported.Node.ID)
	}
	if known, err := file.Exported.KnownTo(n, past); known || err != nil {
		return err
	}
	how := "comes from another copy of the book, or from before it was restored"
	if file.Exported.Edited() {
		how = "was edited after it was exported"
	}
	return fault.Conflict.Errorf("%s %s, and the book has no record of that state. Nothing was written: import the folder first. If that leaves the node alone, --force on the import lets the file win, and on the export the book",
		path.Join(w.root.Name(), file.Path), how)
}

// exportedFiles reads the files with our front matter, and notes all else as theirs.
func (w *folderWriter) exportedFiles(ctx context.Context, listed *manifest) (files []*mdimport.Note, onDisk map[*mdimport.Note]string, err error) {
	onDisk = map[*mdimport.Note]string{}
	expected := map[string]*book.Node{}
	for id, name := range listed.paths() {
		expected[name] = w.book.Node(id)
	}
	err = fs.WalkDir(w.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unreadable(path.Join(w.root.Name(), name), err)
		case name == ".":
			return nil
		case entry.IsDir() && skipped(entry.Name()):
			return fs.SkipDir
		case entry.IsDir():
			w.folders[foldName(name)] = true
			return ctx.Err()
		case !entry.Type().IsRegular() || !mdimport.IsMarkdown(name) || skipped(entry.Name()):
			w.theirs[foldName(name)] = true
			return nil
		}
		data, err := w.root.ReadFile(name)
		if err != nil {
			return unreadable(path.Join(w.root.Name(), name), err)
		}
		if note, err := w.parse(name, data, expected[name]); err == nil && note.Exported != nil {
			files, onDisk[note] = append(files, note), name
		} else {
			w.theirs[foldName(name)] = true
			w.report.Foreign++
		}
		return ctx.Err()
	})
	return files, onDisk, err
}

// parse skips the slow YAML parser for a file that is just as n would be written. n may be nil.
func (w *folderWriter) parse(name string, data []byte, n *book.Node) (*mdimport.Note, error) {
	if n != nil && string(data) == w.format(n, name) {
		return &mdimport.Note{Path: name, Exported: &mdimport.Exported{Node: n, Sum: mdimport.Sum(n)}}, nil
	}
	return parseBytes(name, data)
}

func (w *folderWriter) format(n *book.Node, file string) string {
	return formatNode(n, stem(file), w.book.ChildCount(n.ID) > 0)
}

// plan names the files of a node's children. own is the name of the folder's own file.
func (w *folderWriter) plan(parent book.ID, folder, own string) {
	names := namer{taken: map[string]bool{foldName(own + extension): true}, tried: map[string]int{}}
	for n := range w.book.Children(parent, 0) {
		branches := w.book.ChildCount(n.ID) > 0
		fileOf := func(name string) string {
			if branches {
				return path.Join(folder, name, name+extension)
			}
			return path.Join(folder, name+extension)
		}
		name := names.next(n.Title, func(name string) bool {
			file := foldName(fileOf(name))
			return !w.theirs[file] && !w.folders[file] && (!branches || !w.theirs[foldName(path.Join(folder, name))])
		})
		w.planned = append(w.planned, listedFile(fileOf(name), n, w.lineages[n.ID]))
		if branches {
			w.plan(n.ID, path.Join(folder, name), name)
		}
	}
}

func (w *folderWriter) write(ctx context.Context) error {
	// Stale files go first: where case does not count, one may be a new file's other name.
	if err := w.removeStale(); err != nil {
		return err
	}
	for i, file := range w.planned {
		if err := ctx.Err(); err != nil {
			return err
		}
		changed, err := w.put(file.Path, w.format(w.book.Node(file.ID), file.Path))
		if err != nil {
			return err
		}
		if changed {
			w.report.Written++
		} else {
			w.report.Unchanged++
		}
		if w.Progress != nil {
			w.Progress(i+1, len(w.planned))
		}
	}
	return w.list(w.planned)
}

func (w *folderWriter) removeStale() error {
	stale := make(map[string]bool, len(w.ours))
	for _, name := range w.ours {
		stale[name] = true
	}
	staying := slices.DeleteFunc(slices.Clone(w.planned), func(file manifestFile) bool { return !stale[file.Path] })
	for _, file := range staying {
		delete(stale, file.Path)
	}
	if len(stale) == 0 {
		return nil
	}
	// If the export is cut short, an import must not take these for files that a person deleted.
	if err := w.list(staying); err != nil {
		return err
	}
	for name := range stale {
		if err := w.remove(name); err != nil {
			return err
		}
	}
	return nil
}

func (w *folderWriter) list(files []manifestFile) error {
	listed := manifest{manifestHeader{manifestFormat, w.book.Head().Settings}, files}
	listing, err := listed.encode()
	if err != nil {
		return err
	}
	if _, err := w.put(manifestName, listing); err != nil {
		return err
	}
	w.saveRecord(listing)
	return nil
}

func (w *folderWriter) put(name, content string) (changed bool, err error) {
	if info, err := w.root.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() == int64(len(content)) {
		if old, err := w.root.ReadFile(name); err == nil && string(old) == content {
			return false, nil
		}
	}
	if err := w.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return false, diskFault("create the folder", path.Join(w.root.Name(), path.Dir(name)), err)
	}
	return true, replaceFile(w.root, name, content, false)
}

// remove deletes a stale file, and the folders that it leaves empty.
func (w *folderWriter) remove(name string) error {
	if err := w.root.Remove(name); err != nil {
		return diskFault("remove", path.Join(w.root.Name(), name), err)
	}
	w.report.Removed++
	for folder := path.Dir(name); folder != "." && w.root.Remove(folder) == nil; {
		folder = path.Dir(folder)
	}
	return nil
}
