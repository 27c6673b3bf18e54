package markdown

import (
	"errors"
	"os"
)

// BeforeEachRename has a write call fn before each rename among its files, and fail
// with fn's error. With plain, it writes as on a disk that can only replace files.
func (f *BookFolder) BeforeEachRename(plain bool, fn func() error) {
	f.rename = func(root *os.Root, from, to string, how renaming) error {
		if plain && how != replacing {
			return errors.ErrUnsupported
		}
		if err := fn(); err != nil {
			return err
		}
		return rename(root, from, to, how)
	}
}
