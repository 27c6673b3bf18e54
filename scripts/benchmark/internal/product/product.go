// Package product builds the outline-mcp binary, and runs it apart from the
// user's own books and settings.
package product

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Binary is a fresh build in a temporary folder.
type Binary struct {
	Path string
	// Scratch is the working directory and data folder of its commands. Modes may
	// keep files there; Remove deletes them.
	Scratch string
}

// Build compiles the binary of the repository that scripts/bench names, or else
// of the workspace around the working directory.
func Build(ctx context.Context) (*Binary, error) {
	scratch, err := os.MkdirTemp("", "outline-bench-")
	if err != nil {
		return nil, fmt.Errorf("make a scratch folder: %w", err)
	}
	b := &Binary{Path: filepath.Join(scratch, "outline-mcp"), Scratch: scratch}
	build := exec.CommandContext(ctx, "go", "build", "-o", b.Path, "github.com/outlinemcp/outline-mcp/app/outline-mcp")
	build.Dir = cmp.Or(os.Getenv("OUTLINE_BENCH_REPOSITORY"), ".")
	if output, err := build.CombinedOutput(); err != nil {
		b.Remove()
		return nil, fmt.Errorf("build outline-mcp: %w\n%s", err, output)
	}
	return b, nil
}

// Command prepares a run that sees no OUTLINE_MCP_ variable and no saved choice. Unless arguments
// name another store, it uses an embedded one in Scratch.
func (b *Binary) Command(ctx context.Context, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, b.Path, arguments...)
	command.Dir = b.Scratch
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "OUTLINE_MCP_") })
	command.Env = append(command.Env, "XDG_DATA_HOME="+filepath.Join(b.Scratch, "data"), "XDG_CONFIG_HOME="+filepath.Join(b.Scratch, "config"))
	return command
}

// Remove deletes the binary and everything in Scratch.
func (b *Binary) Remove() { _ = os.RemoveAll(b.Scratch) }
