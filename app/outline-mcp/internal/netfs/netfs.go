// Package netfs tells whether a file lies on a network filesystem, where
// SQLite's locks and shared memory cannot be trusted.
package netfs

import (
	"os"
	"path/filepath"
)

// Kind names the network filesystem that holds path, or that will hold it once it
// is created. It is "" for a local one, and where the system cannot tell.
func Kind(path string) string {
	for {
		parent := filepath.Dir(path)
		if _, err := os.Stat(path); err == nil || parent == path {
			return kindAt(path)
		}
		path = parent
	}
}
