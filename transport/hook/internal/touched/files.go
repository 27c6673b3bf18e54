// Package touched finds the files that a tool call read or edited.
package touched

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// maxFiles bounds the files of one call, which a glob could make thousands.
	maxFiles     = 200
	maxPathBytes = 4096
)

// Files are clean, absolute paths. None is in both lists, and none is a folder that still exists.
type Files struct {
	Read   []string
	Edited []string
}

// All returns the edited files, then the others.
func (f Files) All() []string { return slices.Concat(f.Edited, f.Read) }

// access is what was done to a file.
type access int

const (
	read access = iota + 1
	edit
)

// add records a file, whose name may be relative to dir. An empty dir is an unknown one.
func (f *Files) add(how access, dir, name string) {
	file := resolve(dir, name)
	if file == "" || slices.Contains(f.Edited, file) {
		return
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return
	}
	switch {
	case how == edit && len(f.Edited) < maxFiles:
		f.Read = slices.DeleteFunc(f.Read, func(other string) bool { return other == file })
		f.Edited = append(f.Edited, file)
	case how == read && len(f.Read) < maxFiles && !slices.Contains(f.Read, file):
		f.Read = append(f.Read, file)
	}
}

// addGuess records a word that may be a file, a glob or neither, as an option's value is.
func (f *Files) addGuess(how access, dir, word string) {
	file := resolve(dir, word)
	if file == "" {
		return
	}
	_, err := os.Lstat(file)
	switch {
	case err == nil:
		f.add(how, dir, word)
	case isGlob(word):
		f.addMatches(how, dir, word)
	case strings.ContainsAny(word, "./") && !strings.ContainsAny(word, "\n=;|{") && !strings.HasSuffix(word, "/"):
		f.add(how, dir, word) // it may have been removed just now
	}
}

func isGlob(word string) bool { return strings.ContainsAny(word, "*?[") }

// addMatches records the files of a glob. The name of dir is no part of the pattern.
func (f *Files) addMatches(how access, dir, pattern string) {
	if filepath.IsAbs(pattern) {
		relative, err := filepath.Rel(dir, pattern)
		if err != nil {
			return
		}
		pattern = relative
	}
	pattern = filepath.ToSlash(filepath.Clean(pattern))
	for strings.HasPrefix(pattern, "../") {
		dir, pattern = filepath.Dir(dir), pattern[len("../"):]
	}
	matches, _ := fs.Glob(os.DirFS(dir), pattern) // a malformed pattern names no file
	for _, match := range matches[:min(len(matches), maxFiles)] {
		f.add(how, dir, match)
	}
}

// resolve returns the absolute path of name, or "" if it has none.
func resolve(dir, name string) string {
	switch {
	case name == "" || len(name) > maxPathBytes || strings.ContainsRune(name, 0):
		return ""
	case filepath.IsAbs(name):
		return filepath.Clean(name)
	case dir == "":
		return ""
	}
	return filepath.Join(dir, name)
}
