package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/storefile"
)

// Stat describes a file or folder, following symbolic links.
func (a Access) Stat(path string) (info fs.FileInfo, err error) {
	err = a.reach("read", path, func(d disk, name string) (err error) {
		info, err = d.Stat(name)
		return err
	})
	return info, err
}

// Open opens a regular file or a folder for reading. It refuses pipes, sockets
// and devices, which could keep the call waiting for ever.
func (a Access) Open(path string) (fs.File, error) {
	var file *os.File
	err := a.reach("read", path, func(d disk, name string) error {
		ordinary := func(info fs.FileInfo, err error) error {
			if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
				return fault.Invalid.Errorf("%s is a pipe, socket or device: give a regular file", book.Quote(path))
			}
			if errors.Is(storefile.Check(info, err), storefile.ErrInUse) {
				return fault.Invalid.Errorf("cannot read %s: %w", book.Quote(path), storefile.ErrInUse)
			}
			return err
		}
		err := ordinary(d.Stat(name))
		if err != nil {
			return err
		}
		// It may have become a pipe since, and opening one waits for a writer.
		if file, err = d.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0); err != nil {
			return err
		}
		if err = ordinary(file.Stat()); err != nil {
			_ = file.Close()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return openFile{file, path}, nil
}

// openFile keeps the real path out of what a file reports.
type openFile struct {
	file *os.File
	path string
}

func (f openFile) explain(err error) error {
	if _, hasPath := errors.AsType[*fs.PathError](err); hasPath {
		return explain("read", f.path, err)
	}
	return err // io.EOF must stay as it is
}

func (f openFile) Read(p []byte) (int, error) {
	n, err := f.file.Read(p)
	return n, f.explain(err)
}

func (f openFile) ReadDir(count int) ([]fs.DirEntry, error) {
	entries, err := f.file.ReadDir(count)
	return entries, f.explain(err)
}

func (f openFile) Stat() (fs.FileInfo, error) {
	info, err := f.file.Stat()
	return info, f.explain(err)
}

func (f openFile) Close() error { return f.explain(f.file.Close()) }

// FullPath returns the absolute path of a file or folder, also when path is "." or "~".
func (a Access) FullPath(path string) (string, error) {
	name, err := a.locate(path)
	if err == nil {
		name, err = filepath.Abs(filepath.Join(a.folder, name))
	}
	return name, explain("read", path, err)
}

// FS returns what lies under a folder, on the terms of Open. It needs no closing.
func (a Access) FS(folder string) fs.FS { return tree{a, folder} }

type tree struct {
	access Access
	folder string
}

func (t tree) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	return t.access.Open(filepath.Join(t.folder, filepath.FromSlash(name)))
}

// Stat implements fs.StatFS, so that looking at a pipe is no error.
func (t tree) Stat(name string) (fs.FileInfo, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrInvalid}
	}
	return t.access.Stat(filepath.Join(t.folder, filepath.FromSlash(name)))
}
