package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Within returns a clean path relative to dir, with slashes, if it lies inside.
func Within(dir, path string) (string, bool) {
	if path == dir {
		return ".", true
	}
	rest, inside := strings.CutPrefix(path, dir)
	if !inside || (!os.IsPathSeparator(rest[0]) && !os.IsPathSeparator(dir[len(dir)-1])) {
		return "", false
	}
	return strings.TrimPrefix(filepath.ToSlash(rest), "/"), true
}

func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func KindOf(err error) fault.Kind {
	switch {
	case IsAbsent(err):
		return fault.NotFound
	case errors.Is(err, errOutside) || errors.Is(err, fs.ErrPermission):
		return fault.Forbidden
	}
	return fault.Unavailable
}

// Reason is an error's message without the path, which the caller prints its own way.
func Reason(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	return err.Error()
}
