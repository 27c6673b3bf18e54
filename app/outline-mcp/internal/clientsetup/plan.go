package clientsetup

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/settingsfile"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Change is a settings file as it is and as it should be.
type Change struct {
	Path string
	// Before is nil if there is no such file, and After if there should be none.
	Before, After []byte
	// Dropped are the arguments that the server's entry loses, or else those that a hook loses.
	Dropped []string
}

// Needed reports whether the file is not yet as it should be.
func (c Change) Needed() bool {
	return !bytes.Equal(c.Before, c.After) || (c.Before == nil) != (c.After == nil)
}

// Add returns the changes that give the client the server and the hooks. It writes nothing.
func (t Target) Add(launch Launch) ([]Change, error) { return t.add(launch, t.read) }

// Sample returns the files that Add would make for a client with no settings.
func (t Target) Sample(launch Launch) ([]Change, error) {
	return t.add(launch, func(string) ([]byte, error) { return nil, nil })
}

func (t Target) add(launch Launch, read func(string) ([]byte, error)) ([]Change, error) {
	l := t.layout()
	return l.plan(read, func(c *Change, d settingsfile.Document) (err error) {
		if c.Path == l.serverFile {
			c.Dropped, err = l.addServer(d, launch)
		}
		if c.Path == l.hookFile && len(c.Dropped) == 0 {
			c.Dropped = l.lostHookOptions(d, t.Client, launch)
		}
		if c.Path == l.hookFile && err == nil {
			err = cmp.Or(l.checkPlain(c.Before), l.addHooks(d, t.Client, launch))
		}
		c.After = d.Bytes()
		if c.Path == l.hookFile && l.plainHooks {
			c.After = bytes.TrimPrefix(c.After, byteOrderMark) // Codex skips a file that has one
		}
		return err
	})
}

// Remove returns the changes that take the server and the hooks out. It writes nothing.
func (t Target) Remove() ([]Change, error) {
	l := t.layout()
	return l.plan(t.read, func(c *Change, d settingsfile.Document) (err error) {
		untouched := d.Bytes()
		if c.Path == l.serverFile {
			err = l.removeServer(d)
		}
		if c.Path == l.hookFile && err == nil {
			err = l.removeHooks(d, t.Client)
		}
		switch c.After = d.Bytes(); {
		case bytes.Equal(c.After, untouched):
			c.After = c.Before
		case holdsNothing(c.After) && !isLink(c.Path):
			c.After = nil
		}
		return err
	})
}

// plan edits each of the client's files in memory, so that one bad file stops them all.
func (l layout) plan(read func(string) ([]byte, error), edit func(*Change, settingsfile.Document) error) (changes []Change, err error) {
	for _, path := range slices.Compact([]string{l.serverFile, l.hookFile}) {
		c := Change{Path: path}
		var d settingsfile.Document
		if c.Before, err = read(path); err == nil {
			d, err = settingsfile.Parse(path, c.Before)
		}
		if err == nil {
			err = edit(&c, d)
		}
		if err != nil {
			return nil, fault.Invalid.Errorf("%s: %w. No file was changed", path, err)
		}
		changes = append(changes, c)
	}
	return changes, nil
}

// read returns a file's content, or nil if there is no such file.
func (t Target) read(path string) ([]byte, error) {
	if t.Scope == Project && leadsOutside(t.Dir, path) {
		return nil, errors.New("a symbolic link takes it outside the project")
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && isLink(path):
		return nil, errors.New("it is a symbolic link to a file that is not there")
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	}
	return os.ReadFile(path)
}

func leadsOutside(dir, path string) bool {
	top, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return false
	}
	for ; len(path) > len(dir); path = filepath.Dir(path) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			relative, err := filepath.Rel(top, resolved)
			return err != nil || !filepath.IsLocal(relative)
		}
	}
	return false
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// holdsNothing reports whether a file has no setting and no comment.
func holdsNothing(content []byte) bool {
	squeezed := bytes.Join(bytes.Fields(bytes.TrimPrefix(content, byteOrderMark)), nil)
	return slices.Contains([]string{"", "{}", `{"version":1}`}, string(squeezed))
}
