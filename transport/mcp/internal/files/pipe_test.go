//go:build unix

package files_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/files"
)

func TestAPipeIsRefusedWithoutWaiting(t *testing.T) {
	inside, folder := confined(t)
	pipe := filepath.Join(folder, "pipe.json")
	check(t, syscall.Mkfifo(pipe, 0o600))
	for _, access := range []files.Access{inside, files.Unconfined()} {
		if _, err := fs.ReadFile(access.FS(folder), "pipe.json"); !errors.Is(err, fault.Invalid) {
			t.Errorf("read: %v", err)
		}
		if err := access.Write(pipe, text("x")); !errors.Is(err, fault.Conflict) {
			t.Errorf("write: %v", err)
		}
		if err := access.Write(filepath.Join(pipe, "a.md"), text("x")); !errors.Is(err, fault.Invalid) {
			t.Errorf("write under it: %v", err)
		}
	}
}
