package markdown

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync/atomic"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// BookFolderOptions say where a folder book is.
type BookFolderOptions struct {
	Slug string
	// Path is the absolute path of a folder or of one Markdown file. It need not
	// exist yet. Name is how messages show it.
	Path, Name string
	// Project, unless "", is a folder that no path or symbolic link may lead out of.
	Project string
	// Data is the folder under which each folder book gets a private one.
	Data string
	// Reader names this build. What another one parsed is parsed again.
	Reader string
}

// BookFolder reads and writes the files of a folder book. Unchanged may be called
// at any time. The caller of any other method holds a lock that all processes share.
type BookFolder struct {
	BookFolderOptions
	// folder is Path or, if that is one file, the folder around it. only is that file's name.
	folder, only string
	private      string

	seen   atomic.Pointer[Seen]
	parsed map[string]parsedFile
	// rename is replaced by tests, to stop a write at any point.
	rename func(root *os.Root, from, to string, how renaming) error
}

// NewBookFolder fails if the path leads out of the project.
func NewBookFolder(options BookFolderOptions) (*BookFolder, error) {
	f := &BookFolder{BookFolderOptions: options, folder: options.Path, rename: rename}
	resolved, err := f.confined(f.Path, f.Name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(f.Path)
	if err == nil && !info.IsDir() || err != nil && mdimport.IsMarkdown(f.Path) {
		f.folder, f.only = filepath.Dir(f.Path), filepath.Base(f.Path)
		if !mdimport.IsMarkdown(f.only) {
			return nil, fault.Invalid.Errorf("%s cannot be a book: name a folder or a Markdown file", f.Name)
		}
	}
	sum := sha256.Sum256([]byte(resolved))
	f.private = filepath.Join(f.Data, portableName(filepath.Base(resolved))+"-"+hex.EncodeToString(sum[:10]))
	return f, nil
}

// Private returns the folder that is kept for this book outside its own, by its real path.
func (f *BookFolder) Private() string { return f.private }

// privateFile names a file of one slug, since a folder may be opened under several.
func (f *BookFolder) privateFile(kind string) string {
	sum := sha256.Sum256([]byte(f.Slug))
	return filepath.Join(f.private, hex.EncodeToString(sum[:6])+"."+kind)
}

// shownFolder is the folder as messages show it.
func (f *BookFolder) shownFolder() string {
	if f.only != "" {
		return filepath.ToSlash(filepath.Dir(f.Name))
	}
	return filepath.ToSlash(f.Name)
}

func (f *BookFolder) shown(name string) string { return path.Join(f.shownFolder(), name) }

func (f *BookFolder) full(name string) string {
	return f.folder + string(filepath.Separator) + filepath.FromSlash(name)
}

// confined returns a real path, unless it is outside the project.
func (f *BookFolder) confined(name, shown string) (string, error) {
	resolved, err := realPath(name)
	if err != nil {
		return "", unreadable(shown, err)
	}
	if f.Project == "" {
		return resolved, nil
	}
	project, err := realPath(f.Project)
	if err != nil {
		return "", unreadable(f.Project, err)
	}
	if inside, err := filepath.Rel(project, resolved); err != nil || !filepath.IsLocal(inside) {
		return "", fault.Forbidden.Errorf("%s leads outside the project, which its .outline-book may not do. To read it, pass it with --also or list it in your own books file", shown)
	}
	return resolved, nil
}

// realPath follows symbolic links, also where the last parts do not exist yet.
func realPath(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(name)
	if !errors.Is(err, fs.ErrNotExist) || name == filepath.Dir(name) {
		return resolved, err
	}
	if _, err := os.Lstat(name); err == nil {
		return "", errors.New("it is a symbolic link that leads nowhere")
	}
	parent, err := realPath(filepath.Dir(name))
	return filepath.Join(parent, filepath.Base(name)), err
}

// inRepository returns the folder's path from the top of its git repository or,
// without one, of its project. It is "" if there is neither.
func (f *BookFolder) inRepository() string {
	for top := f.folder; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return f.below(top)
		}
	}
	return f.below(f.Project)
}

func (f *BookFolder) below(top string) string {
	inside, err := filepath.Rel(top, f.folder)
	if err != nil || top == "" {
		return ""
	}
	return filepath.ToSlash(inside)
}
