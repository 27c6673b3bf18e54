package files_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/files"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func confined(t *testing.T) (access files.Access, folder string) {
	t.Helper()
	folder = filepath.Join(t.TempDir(), "files")
	check(t, os.Mkdir(folder, 0o700))
	access, err := files.Confined(folder)
	check(t, err)
	return access, folder
}

func TestWithoutAccessNothingIsReached(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.md")
	var none files.Access
	_, readErr := none.Open(path)
	if writeErr := none.Write(path, text("x")); none.Allowed() || !errors.Is(readErr, fault.Forbidden) || !errors.Is(writeErr, fault.Forbidden) {
		t.Errorf("read: %v; write: %v", readErr, writeErr)
	}
}

func TestUnconfinedPathsStartAtHomeOrTheWorkingDirectory(t *testing.T) {
	home, work := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Chdir(work)
	check(t, files.Unconfined().Write("~/new/folder/a.md", text("home")))
	check(t, files.Unconfined().Write("./~b.md", text("work")))
	holds(t, filepath.Join(home, "new/folder/a.md"), "home")
	holds(t, filepath.Join(work, "~b.md"), "work")
}

func TestConfinedPathsAreRelativeOrInside(t *testing.T) {
	access, folder := confined(t)
	check(t, access.Write("notes/deep/a.md", text("a")))
	check(t, access.Write(filepath.Join(folder, "notes/b.md"), text("b")))
	holds(t, filepath.Join(folder, "notes/deep/a.md"), "a")
	check(t, fstest.TestFS(access.FS("notes"), "deep/a.md", "b.md"))

	_, missing := access.Open("missing.json")
	_, isFolder := fs.ReadFile(access.FS("."), "notes")
	if !errors.Is(missing, fault.NotFound) || !errors.Is(missing, fs.ErrNotExist) || isFolder == nil || strings.Contains(missing.Error()+isFolder.Error(), folder) {
		t.Errorf("missing: %v; folder: %v", missing, isFolder)
	}
	for _, path := range []string{filepath.Join(folder, "absent"), filepath.Join(folder, "notes/b.md")} {
		if _, err := files.Confined(path); !errors.Is(err, fault.Invalid) {
			t.Errorf("Confined(%s): %v", path, err)
		}
	}
}

func TestNothingOutsideTheFolderIsReachedOrRevealed(t *testing.T) {
	access, folder := confined(t)
	outside := folder + "-beside"
	check(t, os.Mkdir(outside, 0o700))
	check(t, os.WriteFile(filepath.Join(outside, "present.json"), []byte("kept"), 0o600))
	check(t, os.Symlink(outside, filepath.Join(folder, "absolute")))
	check(t, os.Symlink("../files-beside", filepath.Join(folder, "relative")))
	t.Setenv("HOME", outside)
	for _, way := range []string{outside, "../files-beside", "a/../../files-beside", "absolute", "relative", "~"} {
		for _, path := range []string{way + "/present.json", way + "/absent.json"} {
			_, readErr := access.Open(path)
			for _, err := range []error{readErr, access.Write(path, text("x"))} {
				if !errors.Is(err, fault.Forbidden) || !strings.Contains(err.Error(), "leads outside") {
					t.Errorf("%s: %v", path, err)
				}
			}
			_ = access.Remove(path)
		}
	}
	holds(t, filepath.Join(outside, "present.json"), "kept")
	if entries, _ := os.ReadDir(outside); len(entries) != 1 {
		t.Errorf("outside there is now %v", entries)
	}
}

func TestOnlyWritableExportsAreReplacedOrRemoved(t *testing.T) {
	access, folder := confined(t)
	at := func(name string) string { return filepath.Join(folder, name) }
	check(t, os.WriteFile(at("keep.txt"), []byte("kept"), 0o600))
	check(t, os.WriteFile(at("locked.md"), []byte("kept"), 0o400))
	check(t, os.Symlink("keep.txt", at("link.md")))
	for _, name := range []string{"keep.txt", "locked.md", "link.md"} {
		if err := access.Write(name, text("x")); !errors.Is(err, fault.Conflict) {
			t.Errorf("%s: %v", name, err)
		}
		check(t, access.Remove(name))
		holds(t, at(name), "kept")
	}

	check(t, os.WriteFile(at("private.JSON"), []byte("old"), 0o600))
	check(t, access.Write("private.JSON", text("new")))
	holds(t, at("private.JSON"), "new")
	if info, _ := os.Stat(at("private.JSON")); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode became %v", info.Mode())
	}
	check(t, access.Remove("private.JSON"))
	if _, err := os.Stat(at("private.JSON")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("after Remove: %v", err)
	}
}

func TestAFailedWriteLeavesTheOldFileAndNoDraft(t *testing.T) {
	access, folder := confined(t)
	check(t, access.Write("a.md", text("old")))
	err := access.Write("a.md", func(w io.Writer) error {
		check(t, text("half")(w))
		holds(t, filepath.Join(folder, "a.md"), "old")
		return io.ErrShortWrite
	})
	if entries, _ := os.ReadDir(folder); !errors.Is(err, io.ErrShortWrite) || len(entries) != 1 {
		t.Errorf("got %v, leaving %v", err, entries)
	}
	holds(t, filepath.Join(folder, "a.md"), "old")
}

func TestCheckName(t *testing.T) {
	for name, valid := range map[string]bool{"設計 1.md": true, ".NET.md": true, "": false, ".": false, "a/b": false, `a\b`: false, "a..md": false} {
		if err := files.CheckName(name); (err == nil) != valid {
			t.Errorf("CheckName(%q) = %v", name, err)
		}
	}
}
