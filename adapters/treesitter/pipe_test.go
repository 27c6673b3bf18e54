//go:build cgo && unix

package treesitter

import (
	"os"
	"syscall"
	"testing"
)

func TestNamedPipesAreNotWaitedFor(t *testing.T) {
	p := newProject(t, map[string]string{"a.go": "package a"})
	must(t, syscall.Mkfifo(p.path("pipe.go"), 0o600))
	must(t, syscall.Mkfifo(p.path(".gitignore"), 0o600))
	contains(t, p.signatures("."), "a.go (1L)", "# problem: pipe.go: skipped: unreadable: not a regular file")
}

func TestUnreadableFilesAndFoldersGetAProblemLine(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can read anything")
	}
	p := newProject(t, map[string]string{"a.go": "package a", "locked.go": "package a"})
	must(t, os.Chmod(p.path("locked.go"), 0))
	must(t, os.Mkdir(p.path("shut"), 0))
	contains(t, p.signatures("."), "a.go (1L)", "locked.go: skipped: unreadable: permission denied", "shut: skipped: unreadable: permission denied")
}
