package clientsetup

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/adrg/xdg"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wholefile"
)

// Write makes the needed changes, and returns the backup of each file by its path.
// If one fails, it puts the others back.
func (t Target) Write(changes []Change) (backups map[string]string, err error) {
	backups = map[string]string{}
	for i, c := range changes {
		if !c.Needed() {
			continue
		}
		if c.Before != nil {
			backups[c.Path], err = backUp(t.backupName(c.Path), c.Before)
		}
		if err == nil {
			err = replace(c.Path, c.After)
		}
		if err != nil {
			return nil, errors.Join(err, undo(changes[:i]))
		}
	}
	return backups, nil
}

func undo(changes []Change) (err error) {
	for _, c := range changes {
		if c.Needed() {
			err = errors.Join(err, replace(c.Path, c.Before))
		}
	}
	return err
}

func replace(path string, content []byte) error {
	if content == nil {
		return os.Remove(path)
	}
	return wholefile.Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// backupName keeps a project's backups out of the project, where one could be committed with the secrets of an ignored file.
func (t Target) backupName(path string) string {
	if t.Scope == Project {
		path = filepath.Join(xdg.StateHome, Program, "backups", path[len(filepath.VolumeName(path)):])
	}
	return path + ".bak"
}

// backUp saves content under name, or under a numbered name if that holds something else.
func backUp(name string, content []byte) (string, error) {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return "", fmt.Errorf("cannot make a backup: %w", err)
	}
	for number := 1; ; number++ {
		path := name
		if number > 1 {
			path += "." + strconv.Itoa(number)
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			if earlier, err := os.ReadFile(path); err == nil && bytes.Equal(earlier, content) {
				return path, nil
			}
			continue
		}
		if err == nil {
			_, err = file.Write(content)
			err = cmp.Or(err, file.Sync(), file.Close())
		}
		if err != nil {
			return "", fmt.Errorf("cannot make a backup: %w", err)
		}
		return path, nil
	}
}
