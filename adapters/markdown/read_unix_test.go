//go:build unix

package markdown_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

func TestSymlinkLoopsAndFIFOsDoNotHang(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, folder, "a.md", "text")
	must(t, os.Symlink(".", filepath.Join(folder, "loop")))
	must(t, os.Symlink("a.md", filepath.Join(folder, "b.md")))
	must(t, syscall.Mkfifo(filepath.Join(folder, "pipe.md"), 0o600))
	d := newDesk(t)
	d.importFolder(folder)
	equal(t, d.shape(), "a")
	equal(t, d.report.Skipped, 2)
	equal(t, d.export(folder).Written, 1)

	_, err := markdown.Reader{}.ReadPath(t.Context(), os.DirFS(folder), "pipe.md", mdimport.ReadOptions{})
	refused(t, err, "pipe.md", "regular file")
	_, err = markdown.WriteAgents(d.Book, filepath.Join(folder, "pipe.md"))
	refused(t, err, "pipe.md", "regular file")

	must(t, os.Symlink("self.md", filepath.Join(folder, "self.md")))
	_, err = markdown.Reader{}.ReadPath(t.Context(), os.DirFS(folder), ".", mdimport.ReadOptions{})
	refused(t, err, "self.md", "symbolic links")
}

func TestAgentsExportKeepsALinkAndItsPermissions(t *testing.T) {
	folder := t.TempDir()
	file, link := filepath.Join(folder, "AGENTS.md"), filepath.Join(folder, "CLAUDE.md")
	must(t, os.WriteFile(file, nil, 0o600))
	must(t, os.Symlink("AGENTS.md", link))
	d := rules(t)
	_, err := markdown.WriteAgents(d.Book, link)
	must(t, err)
	equal(t, readFile(t, file), markdown.RuleBlock(d.Book))
	info, err := os.Stat(file)
	must(t, err)
	equal(t, info.Mode().Perm(), 0o600)
}

func TestALinkedFileIsStoredOnceAndADanglingLinkIsNamed(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, folder, "docs/rules.md", "# Build\nUse the wrapper script.")
	writeFile(t, folder, "start.md", "[rules](CLAUDE.md#build)")
	must(t, os.Symlink("docs/rules.md", filepath.Join(folder, "CLAUDE.md")))
	must(t, os.Symlink("moved-away.md", filepath.Join(folder, "old.md")))
	d := newDesk(t)
	d.importFolder(folder)
	equal(t, d.shape(), "docs(rules(Build)) start")
	equal(t, d.linksOf("start")+" "+d.titled("rules").Properties["inject"], "Build all")
	equal(t, strings.Contains(d.reportText(), "old.md is a symbolic link to a file that does not exist\n  CLAUDE.md is the same file as docs/rules.md"), true)
}
