package files

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/storefile"
)

// CheckName refuses a file name that is more than one element of a path.
func CheckName(name string) error {
	if strings.Trim(name, ". ") == "" || strings.ContainsAny(name, "/\\\r\n") || strings.Contains(name, "..") {
		return fault.Invalid.Errorf(`invalid filename %s: give one name without /, \ or "..", and the folder as output_dir`, book.Quote(name))
	}
	return nil
}

// Join puts a name under a folder, and keeps the folder as the caller spelled it.
func Join(folder, name string) string {
	if folder == "" {
		folder = "."
	}
	if os.IsPathSeparator(folder[len(folder)-1]) {
		return folder + name
	}
	return folder + string(filepath.Separator) + name
}

// Write stores what fill writes at path, creating folders as needed. Readers,
// and the disk after a crash, see the old file or all of the new one. Only a
// writable, regular .md or .json file is replaced.
func (a Access) Write(path string, fill func(io.Writer) error) error {
	return a.reach("write", path, func(d disk, name string) error {
		old, err := replaceable(d, name, path)
		if err != nil {
			return err
		}
		folder := filepath.Dir(name)
		if err := makeFolder(d, folder); err != nil {
			return err
		}
		draft := filepath.Join(folder, ".outline-"+rand.Text()+".tmp")
		if err = writeDraft(d, draft, old, fill); err == nil {
			err = d.Rename(draft, name)
		}
		if err != nil {
			_ = d.Remove(draft)
			return err
		}
		return syncFolder(d, folder)
	})
}

// Remove removes the file at path, if there is one and Write would replace it.
func (a Access) Remove(path string) error {
	return a.reach("remove", path, func(d disk, name string) error {
		if old, err := replaceable(d, name, path); err != nil || old == nil {
			return nil //nolint:nilerr // what these tools did not write stays
		}
		return d.Remove(name)
	})
}

// replaceable returns the file that a write would replace, or nil if there is none.
func replaceable(d disk, name, path string) (fs.FileInfo, error) {
	if storefile.CheckName(name, d.Stat) != nil {
		return nil, fault.Conflict.Errorf("%s is the name of a file of the store: choose another name", book.Quote(path))
	}
	old, err := d.Lstat(name)
	var reason string
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !old.Mode().IsRegular():
		reason = "is a folder, link or special file"
	case storefile.Check(old, nil) != nil:
		reason = "is a file of the store"
	case extension != ".md" && extension != ".json":
		reason = "its name does not end in .md or .json"
	case old.Mode().Perm()&0o200 == 0:
		reason = "is read-only"
	default:
		return old, nil
	}
	return nil, fault.Conflict.Errorf("%s already exists and %s, so it is not replaced: choose another name", book.Quote(path), reason)
}

func writeDraft(d disk, name string, old fs.FileInfo, fill func(io.Writer) error) error {
	file, err := d.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // keeps a private file private, where the disk has modes
	}
	if err := fill(file); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return file.Close()
}

// makeFolder is MkdirAll that makes each new folder durable.
func makeFolder(d disk, folder string) error {
	parent := filepath.Dir(folder)
	if _, err := d.Stat(folder); !errors.Is(err, fs.ErrNotExist) || parent == folder {
		return err
	}
	if err := makeFolder(d, parent); err != nil {
		return err
	}
	if err := d.Mkdir(folder, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncFolder(d, parent)
}

// syncFolder makes a folder's entries durable, where the system can.
func syncFolder(d disk, name string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := d.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err == nil {
		defer folder.Close()
		err = folder.Sync()
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}
