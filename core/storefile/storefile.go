// Package storefile knows the files of the embedded stores that this process has
// open, so that nothing else in it opens one. Closing any descriptor of a file
// drops every POSIX lock that the process holds on it, and another program could
// then remove writes that were acknowledged.
package storefile

import (
	"errors"
	"io/fs"
	"strings"
	"sync"
)

// ErrInUse refuses a file of an open store.
var ErrInUse = errors.New("it is a file of the store that outline-mcp is using")

type matcher func(fs.FileInfo) bool

// reserved has a *matcher as the key for each open store. Like the locks, it is one for the whole process.
var reserved sync.Map

// Reserve makes Check refuse the files that matches accepts, until release is called.
func Reserve(matches func(fs.FileInfo) bool) (release func()) {
	key := new(matcher(matches))
	reserved.Store(key, nil)
	return func() { reserved.Delete(key) }
}

// Check takes the result of Stat on a file that is about to be opened. It returns
// Stat's error, or ErrInUse, or nil.
func Check(info fs.FileInfo, err error) error {
	if err != nil {
		return err
	}
	for key := range reserved.Range {
		if matches := *key.(*matcher); matches(info) {
			return ErrInUse
		}
	}
	return nil
}

// companions are what a store adds to its name for the files that it keeps beside it.
var companions = []string{"-wal", "-shm", "-journal", "-mark"}

// CheckName returns ErrInUse for a name that an open store keeps for itself, whether
// or not there is such a file. A file written there would be taken for its log.
func CheckName(name string, stat func(string) (fs.FileInfo, error)) error {
	for _, ending := range companions {
		end := len(name) - len(ending)
		if end > 0 && strings.EqualFold(name[end:], ending) && errors.Is(Check(stat(name[:end])), ErrInUse) {
			return ErrInUse
		}
	}
	return nil
}
