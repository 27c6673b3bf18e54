// Package bookfile reads the lists of layers: .outline-book, which ties a
// project to its books, and the user's own list of personal books.
package bookfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

const (
	// Name is that of a project's file.
	Name     = ".outline-book"
	maxBytes = 64 << 10
)

// Nearest returns the layers in the nearest .outline-book in or above dir, or none if there is no such file.
func Nearest(dir string) ([]Layer, error) {
	for {
		layers, err := ofProject(filepath.Join(dir, Name))
		if !errors.Is(err, fs.ErrNotExist) {
			return layers, err
		}
		if dir == filepath.Dir(dir) {
			return nil, nil
		}
		dir = filepath.Dir(dir)
	}
}

// ofProject reads a project's file. Every call looks for one, so a missing one costs one system call.
func ofProject(path string) ([]Layer, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// A link to another list is harmless. Any other file's lines would show in messages.
	if target, outside := LinksOutside(path); outside && target != "" && filepath.Base(target) != Name {
		return nil, fault.Invalid.Errorf("%s is a link that leads outside the project: put a file in its place", path)
	}
	layers, err := read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err == nil && len(layers) == 0 {
		err = errors.New("it must hold a line with a book's slug or a folder's path, but has none")
	}
	if err != nil {
		return nil, fault.Invalid.Errorf("%s: %w", path, err)
	}
	for i := range layers {
		layers[i].FromProject = true
	}
	return layers, nil
}

// LinksOutside reports whether a file is a symbolic link that does not stay inside its
// own folder. target is "" if it leads nowhere.
func LinksOutside(path string) (target string, outside bool) {
	if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return "", false
	}
	target, _ = filepath.EvalSymlinks(path)             // "" on an error
	dir, _ := filepath.EvalSymlinks(filepath.Dir(path)) // likewise
	inside, err := filepath.Rel(dir, target)
	return target, target == "" || err != nil || !filepath.IsLocal(inside)
}

// PersonalPath returns where the user lists personal books, or "" for a user with no home.
func PersonalPath() string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(dir) {
		dir, _ = os.UserConfigDir() // "" on an error
	}
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "outline-mcp", "books")
}

// Personal returns the layers in the user's file, if there is one.
func Personal() ([]Layer, error) {
	path := PersonalPath()
	if path == "" {
		return nil, nil
	}
	// The original program kept its shelf in a folder of this name.
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return nil, nil
	}
	layers, err := read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Invalid.Errorf("%s: %w", path, err)
	}
	return layers, nil
}

func read(path string) ([]Layer, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		return nil, fs.ErrNotExist // a folder that cannot be searched is not this project's
	}
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxBytes {
		return nil, errors.New("it must be a small text file that holds a book's slug")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	return Parse(text, filepath.Dir(path))
}

// Parse reads the lines of a list that is in the folder dir.
func Parse(text, dir string) (layers []Layer, err error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for i, line := range strings.Split(text, "\n") {
		line = withoutComment(line)
		// Windows' echo keeps the quotes that were typed.
		line = strings.Trim(strings.TrimSpace(line), `"'`)
		if line == "" {
			continue
		}
		if strings.HasPrefix(line, "<<<<<<<") {
			return nil, fmt.Errorf("line %d: it has conflict markers. Keep the lines of both sides, and delete the markers", i+1)
		}
		layer, err := ParseLayer(line, dir)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		layers = append(layers, layer)
	}
	return layers, nil
}

// withoutComment cuts a line at a # that begins it or follows a space. A path such as ./C#/notes keeps its own.
func withoutComment(line string) string {
	for at, char := range line {
		if char == '#' && (at == 0 || line[at-1] == ' ' || line[at-1] == '\t') {
			return line[:at]
		}
	}
	return line
}
