// Package files is the only way by which the import and export tools reach the
// server's disk: anywhere, inside one folder, or not at all.
package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Access says which files may be read and written. The zero value allows none.
// Its errors repeat the caller's path and never name another.
type Access struct {
	anywhere bool
	// folder is absolute; resolved is the same with symbolic links followed.
	folder, resolved string
}

// Unconfined allows every file. Relative paths start at the working directory,
// and ~ is the user's home.
func Unconfined() Access { return Access{anywhere: true} }

// Confined allows the files inside an existing folder, where relative paths
// start. Neither ".." nor a symbolic link leads out of it.
func Confined(folder string) (Access, error) {
	var a Access
	expanded, err := expandHome(folder)
	if err == nil {
		a.folder, err = filepath.Abs(expanded)
	}
	if err == nil {
		a.resolved, err = filepath.EvalSymlinks(a.folder + string(filepath.Separator))
	}
	if err != nil {
		return Access{}, fault.Invalid.Errorf("--files-dir %s must name an existing folder: %w", book.Quote(folder), err)
	}
	return a, nil
}

// Allowed reports whether any file may be reached.
func (a Access) Allowed() bool { return a != Access{} }

// disk is the part of os.Root that the whole disk can offer too.
type disk interface {
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Mkdir(name string, perm fs.FileMode) error
	Rename(from, to string) error
	Remove(name string) error
}

type wholeDisk struct{}

func (wholeDisk) Stat(name string) (fs.FileInfo, error)     { return os.Stat(name) }
func (wholeDisk) Lstat(name string) (fs.FileInfo, error)    { return os.Lstat(name) }
func (wholeDisk) Mkdir(name string, perm fs.FileMode) error { return os.Mkdir(name, perm) }
func (wholeDisk) Rename(from, to string) error              { return os.Rename(from, to) }
func (wholeDisk) Remove(name string) error                  { return os.Remove(name) }

func (wholeDisk) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}

// reach calls use with the disk and the name that path has on it.
func (a Access) reach(verb, path string, use func(d disk, name string) error) error {
	name, err := a.locate(path)
	if err != nil {
		return err
	}
	if a.anywhere {
		return explain(verb, path, use(wholeDisk{}, name))
	}
	root, err := os.OpenRoot(a.resolved)
	if err != nil {
		return fault.Unavailable.Errorf("the server's --files-dir cannot be opened: %w", causeOf(err))
	}
	defer root.Close()
	return explain(verb, path, use(root, name))
}

func (a Access) locate(path string) (string, error) {
	if !a.Allowed() {
		return "", fault.Forbidden.Errorf("this server has no file access: send or fetch the content inline, or start it with --files-dir")
	}
	if err := book.CheckText("the path", path); err != nil {
		return "", err
	}
	if a.anywhere {
		return expandHome(path)
	}
	name := filepath.Clean(path)
	for _, folder := range []string{a.folder, a.resolved} {
		if inside, err := filepath.Rel(folder, name); err == nil && filepath.IsLocal(inside) {
			return inside, nil
		}
	}
	if !filepath.IsLocal(name) || startsAtHome(path) {
		return "", errOutside(path)
	}
	return name, nil
}

func startsAtHome(path string) bool {
	return path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")
}

func expandHome(path string) (string, error) {
	if !startsAtHome(path) {
		return filepath.Clean(path), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fault.Invalid.Errorf("cannot expand ~ in %s; give the full path: %w", book.Quote(path), err)
	}
	return filepath.Join(home, path[1:]), nil
}

func errOutside(path string) error {
	return fault.Forbidden.Errorf("%s leads outside the server's --files-dir: give a path inside that folder, relative to it", book.Quote(path))
}

// causeOf strips the paths from an error of package os.
func causeOf(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return causeOf(failed.Err)
	}
	if failed, ok := errors.AsType[*os.LinkError](err); ok {
		return causeOf(failed.Err)
	}
	return err
}

// explain rewords an error of package os, and leaves others as they are.
func explain(verb, path string, err error) error {
	if err == nil || fault.KindOf(err) != "" {
		return err
	}
	kind, cause := fault.Unavailable, causeOf(err)
	switch {
	case cause.Error() == "path escapes from parent": // os does not export this error
		return errOutside(path)
	case errors.Is(cause, fs.ErrNotExist):
		kind = fault.NotFound
	case errors.Is(cause, fs.ErrPermission):
		kind = fault.Forbidden
	case errors.Is(cause, syscall.ENOTDIR), errors.Is(cause, syscall.ENAMETOOLONG), errors.Is(cause, syscall.ELOOP):
		kind = fault.Invalid
	}
	return kind.Errorf("cannot %s %s on the server's disk: %w", verb, book.Quote(path), cause)
}
