// Package files finds and opens source files, inside a root if there is one.
package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/outlinemcp/outline-mcp/core/storefile"
)

var (
	errOutside    = errors.New("outside the code root")
	errNotRegular = errors.New("not a regular file")
)

// Disk is the only way to the file system. Its paths are absolute and clean. The
// zero Disk is not confined.
type Disk struct {
	root *os.Root
	// path is the root as it was given, and resolved the same without symlinks.
	path, resolved string
}

func Confined(dir string) (d Disk, err error) {
	if d.path, err = filepath.Abs(dir); err != nil {
		return Disk{}, err
	}
	if d.resolved, err = filepath.EvalSymlinks(d.path); err != nil {
		return Disk{}, err
	}
	d.root, err = os.OpenRoot(d.path)
	return d, err
}

// Root returns the folder that the disk is confined to, or "".
func (d Disk) Root() string { return d.path }

func (d Disk) Close() error {
	if d.root == nil {
		return nil
	}
	return d.root.Close()
}

func (d Disk) inRoot(path string) (string, error) {
	for _, root := range [...]string{d.path, d.resolved} {
		if relative, inside := Within(root, path); inside {
			return relative, nil
		}
	}
	return "", errOutside
}

// Stat follows symlinks.
func (d Disk) Stat(path string) (fs.FileInfo, error) {
	if d.root == nil {
		return os.Stat(path)
	}
	relative, err := d.inRoot(path)
	if err != nil {
		return nil, err
	}
	info, err := d.root.Stat(relative)
	// Package os has no value to match for a symlink that leads out of a root.
	if err != nil && strings.HasSuffix(err.Error(), ": path escapes from parent") {
		err = errOutside
	}
	return info, err
}

func (d Disk) Open(path string) (*os.File, error) {
	if err := storefile.Check(d.Stat(path)); errors.Is(err, storefile.ErrInUse) {
		return nil, err
	}
	// Without O_NONBLOCK, opening a named pipe waits for a writer.
	const flags = os.O_RDONLY | syscall.O_NONBLOCK
	if d.root == nil {
		return os.OpenFile(path, flags, 0)
	}
	relative, err := d.inRoot(path)
	if err != nil {
		return nil, err
	}
	return d.root.OpenFile(relative, flags, 0)
}

// OpenRegular refuses devices and pipes, which may never end.
func (d Disk) OpenRegular(path string) (*os.File, fs.FileInfo, error) {
	file, err := d.Open(path)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errNotRegular
	}
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// ReadSmall returns the first megabyte of a file such as .gitignore.
func (d Disk) ReadSmall(path string) (string, error) {
	file, _, err := d.OpenRegular(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var text strings.Builder
	_, err = io.CopyBuffer(&text, io.LimitReader(file, 1<<20), make([]byte, 4096))
	return text.String(), err
}

// list returns a folder's entries in no order.
func (d Disk) list(dir string) ([]fs.DirEntry, error) {
	folder, err := d.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.ReadDir(-1)
}

// RepositoryTop returns the nearest folder, from dir upwards, that holds a .git.
func (d Disk) RepositoryTop(dir string) (string, bool) {
	for {
		if _, err := d.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}
