package touched

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// This file follows the commands that remove, copy, move and patch files. They have run already.

const maxPatchBytes = 1 << 20

func (s *shell) remove(args []string) {
	options, operands := usage{}.split(args)
	recursive := hasAny(options, "-r", "-R", "--recursive")
	for _, operand := range operands {
		if recursive && !isGlob(operand) {
			s.files.add(edit, s.dir, operand)
		} else {
			s.files.addGuess(edit, s.dir, operand)
		}
	}
}

// transfer follows cp or mv, which does fromSource to its sources.
func (s *shell) transfer(fromSource access, args []string) {
	_, operands := usage{}.split(args)
	if len(operands) < 2 {
		return
	}
	sources, target := operands[:len(operands)-1], operands[len(operands)-1]
	for _, source := range sources {
		arrived := s.arrival(source, target)
		if s.isFolder(arrived) {
			// Its old place is left out: code in the files beyond maxFiles would look lost.
			s.addAllUnder(arrived)
			continue
		}
		s.files.addGuess(fromSource, s.dir, source)
		s.files.addGuess(edit, s.dir, arrived)
	}
}

// arrival returns where a source of cp or mv is now.
func (s *shell) arrival(source, target string) string {
	inside := filepath.Join(target, filepath.Base(source))
	_, err := os.Lstat(resolve(s.dir, inside))
	looksLikeFile := strings.Contains(filepath.Base(source), ".") || isGlob(source)
	if s.isFolder(target) && (err == nil || looksLikeFile) {
		return inside
	}
	return target
}

func (s *shell) isFolder(name string) bool {
	info, err := os.Stat(resolve(s.dir, name))
	return err == nil && info.IsDir()
}

func (s *shell) addAllUnder(folder string) {
	entries := 0
	_ = filepath.WalkDir(resolve(s.dir, folder), func(file string, _ fs.DirEntry, _ error) error { // an unreadable part names no file
		entries++
		if entries > maxFiles {
			return fs.SkipAll
		}
		s.files.add(edit, s.dir, file)
		return nil
	})
}

// patch follows a command that applies its input, or the patches that it names.
func (s *shell) patch(args []string) {
	options, operands := usage{valued: "p"}.split(args)
	if hasAny(options, "--check", "--stat", "--numstat", "--dry-run") {
		return
	}
	s.files.addPatch(s.dir, s.input)
	for _, name := range append(operands, s.inputFile) {
		s.files.addPatch(s.dir, readPatch(resolve(s.dir, name)))
	}
}

// readPatch returns "" for a file that is gone, large or no regular one.
func readPatch(file string) string {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxPatchBytes {
		return ""
	}
	text, _ := os.ReadFile(file) // empty on an error
	return string(text)
}
