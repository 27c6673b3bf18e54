package netfs

import (
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

// A test cannot mount a share, so it has its own folder's filesystem pass for one.
func TestKindLooksAtTheNearestFolderThatExists(t *testing.T) {
	dir := t.TempDir()
	var fs unix.Statfs_t
	if err := unix.Statfs(dir, &fs); err != nil {
		t.Fatal(err)
	}
	known := kinds
	t.Cleanup(func() { kinds = known })
	kinds = map[uint32]string{uint32(fs.Type): "remote"}
	if got := Kind(filepath.Join(dir, "not", "yet", "outline.db")); got != "remote" {
		t.Errorf("got %q", got)
	}
	if got := Kind("/proc/self"); got != "" {
		t.Errorf("another filesystem gave %q", got)
	}
}
