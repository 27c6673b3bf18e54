package treesitter

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

var (
	errOutside    = errors.New("outside the code root")
	errNotRegular = errors.New("not a regular file")
)

// disk is the only way to the file system. Its paths are absolute and clean. The
// zero disk is not confined.
type disk struct {
	root *os.Root
	// path is the root as it was given, and resolved the same without symlinks.
	path, resolved string
}

func confinedDisk(dir string) (d disk, err error) {
	if d.path, err = filepath.Abs(dir); err != nil {
		return disk{}, err
	}
	if d.resolved, err = filepath.EvalSymlinks(d.path); err != nil {
		return disk{}, err
	}
	d.root, err = os.OpenRoot(d.path)
	return d, err
}

func (d disk) close() error {
	if d.root == nil {
		return nil
	}
	return d.root.Close()
}

func (d disk) inRoot(path string) (string, error) {
	for _, root := range [...]string{d.path, d.resolved} {
		if relative, inside := within(root, path); inside {
			return relative, nil
		}
	}
	return "", errOutside
}

// stat follows symlinks.
func (d disk) stat(path string) (fs.FileInfo, error) {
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

func (d disk) open(path string) (*os.File, error) {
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

// openRegular refuses devices and pipes, which may never end.
func (d disk) openRegular(path string) (*os.File, fs.FileInfo, error) {
	file, err := d.open(path)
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

// readSmall returns the first megabyte of a file such as .gitignore.
func (d disk) readSmall(path string) (string, error) {
	file, _, err := d.openRegular(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var text strings.Builder
	_, err = io.CopyBuffer(&text, io.LimitReader(file, 1<<20), make([]byte, 4096))
	return text.String(), err
}

// list returns a folder's entries in no order.
func (d disk) list(dir string) ([]fs.DirEntry, error) {
	folder, err := d.open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.ReadDir(-1)
}

// repositoryTop returns the nearest folder, from dir upwards, that holds a .git.
func (d disk) repositoryTop(dir string) (string, bool) {
	for {
		if _, err := d.stat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}
