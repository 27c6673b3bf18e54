package hook

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/textfile"
)

const maxFileBytes = 1 << 20

// workplace is where a client works. Files are named with slashes, relative to root, or by absolute paths.
type workplace struct {
	root string
	// dir is the client's working directory, relative to root.
	dir string
}

// upward returns the places of a file name from the root down to the working directory.
func (p workplace) upward(name string) []string {
	files := []string{name}
	for dir := p.dir; dir != "."; dir = path.Dir(dir) {
		files = slices.Insert(files, 1, path.Join(dir, name))
	}
	return files
}

// above returns the places of a file name in the folders that hold the root.
func (p workplace) above(name string) (files []string) {
	for dir := p.root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		files = append(files, filepath.ToSlash(filepath.Join(dir, name)))
	}
	return files
}

// reaches reports whether file is one of loaded, under any name, or is imported by one with @path.
func (p workplace) reaches(loaded []string, file string, depth int) bool {
	var imported []string
	for _, from := range loaded {
		if p.same(from, file) {
			return true
		}
		if depth > 0 {
			imported = append(imported, p.imports(from)...)
		}
	}
	slices.Sort(imported)
	return len(imported) > 0 && p.reaches(slices.Compact(imported), file, depth-1)
}

func (p workplace) imports(file string) (imported []string) {
	inCode := false
	for line := range strings.Lines(readText(p.abs(file))) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			inCode = !inCode
		}
		for word := range strings.FieldsSeq(line) {
			if target, isImport := strings.CutPrefix(word, "@"); isImport && !inCode {
				imported = append(imported, path.Join(path.Dir(file), target))
			}
		}
	}
	return imported
}

func (p workplace) abs(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(p.root, filepath.FromSlash(file))
}

func (p workplace) exists(file string) bool {
	_, err := os.Stat(p.abs(file))
	return err == nil
}

func (p workplace) same(a, b string) bool {
	first, err := os.Stat(p.abs(a))
	if err != nil {
		return false
	}
	second, err := os.Stat(p.abs(b))
	return err == nil && os.SameFile(first, second)
}

// readText returns the text of a file, or "" if it has none.
func readText(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(textfile.NewReader(io.LimitReader(file, maxFileBytes))) // what came before an error will do
	return string(text)
}
