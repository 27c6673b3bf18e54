// Package wholefile writes the files that a person names.
package wholefile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/outlinemcp/outline-mcp/core/storefile"
)

// Write stores what fill writes at path, creating folders as needed. Readers, and
// the disk after a crash, see the old file or all of the new one. A file keeps its
// permissions, and a symbolic link stays one.
func Write(path string, fill func(io.Writer) error) error {
	if err := write(path, fill); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func write(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := storefile.CheckName(path, os.Stat); err != nil {
		return err
	}
	old, err := os.Stat(path)
	exists := err == nil
	if exists && (!old.Mode().IsRegular() || old.Mode().Perm()&0o200 == 0) {
		return errors.New("it is read-only, or not a regular file")
	}
	if exists && storefile.Check(old, nil) != nil {
		return storefile.ErrInUse
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".outline-"+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) // gone already if all went well
	if exists {
		_ = draft.Chmod(old.Mode().Perm()) // not every disk has modes
	}
	if err := cmp.Or(fill(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
