// Package bookfile reads .outline-book, the file that ties a folder to a book.
package bookfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

const (
	name     = ".outline-book"
	maxBytes = 64 << 10
)

// Nearest returns the slug in the nearest such file in or above dir, or "" if there is none.
func Nearest(dir string) (string, error) {
	for {
		path := filepath.Join(dir, name)
		slug, err := read(path)
		if err == nil {
			return slug, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return "", fault.Invalid.Errorf("%s: %w", path, err)
		}
		if dir == filepath.Dir(dir) {
			return "", nil
		}
		dir = filepath.Dir(dir)
	}
}

func read(path string) (string, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrPermission) {
		return "", fs.ErrNotExist // a folder that cannot be searched is not this project's
	}
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxBytes {
		return "", errors.New("it must be a small text file that holds a book's slug")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", err
	}
	var slugs []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		// Windows' echo keeps the quotes that were typed.
		if line = strings.Trim(strings.TrimSpace(line), `"'`); line != "" && !strings.HasPrefix(line, "#") {
			slugs = append(slugs, line)
		}
	}
	if len(slugs) != 1 {
		return "", fmt.Errorf("it must hold one line with a book's slug, but has %d", len(slugs))
	}
	return slugs[0], book.CheckSlug(slugs[0])
}
