package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// unshared returns the same user, whose processes run under unshare with these arguments.
func (u *user) unshared(args ...string) *user {
	u.t.Helper()
	if output, err := exec.CommandContext(u.t.Context(), "unshare", "--map-root-user", "--mount", "true").CombinedOutput(); err != nil {
		u.t.Skipf("this system has no user namespaces: %v: %s", err, output)
	}
	other := *u
	other.launcher = append([]string{"unshare"}, args...)
	return &other
}

// connectWithSmallDisk starts a server for which a folder, with its content, is on a
// disk of 2 MiB. It returns the folder under which the test sees that server's files.
func (u *user) connectWithSmallDisk(folder string) (c *stdioClient, root string) {
	u.t.Helper()
	const script = `cp -a "$0" "$0.saved" && mount -t tmpfs -o size=2m small "$0" && cp -a "$0.saved/." "$0" && exec "$@"`
	c = u.unshared("--map-root-user", "--mount", "sh", "-c", script, folder).connect()
	return c, fmt.Sprintf("/proc/%d/root", c.process.Process.Pid)
}

// retitling changes three files.
const retitling = `{"node_id":"Ops","title":"Running"}`

func TestAFullDiskChangesNothingInAFolder(t *testing.T) {
	for _, full := range []string{"project/notes", "data/outline-mcp/folders"} {
		u := newFolderUser(t)
		c, root := u.connectWithSmallDisk(filepath.Join(u.home, full))
		notes, filler := root+filepath.Join(u.dir, "notes"), root+filepath.Join(u.home, full, ".filler")
		c.ok("toc", `{}`)
		if err := os.WriteFile(filler, make([]byte, 2<<20), 0o600); err == nil {
			t.Fatal("the disk is not full")
		}
		before := filesUnder(t, notes)

		// With each page more, the write fails at a later step.
		for refusals := 0; ; refusals++ {
			_, err := c.call("node_update", retitling)
			if err == nil && refusals > 0 {
				break
			}
			if text := fmt.Sprint(err); !strings.Contains(text, "no space left") && !strings.Contains(text, "full") {
				t.Fatalf("with %s full, the write gave: %s", full, text)
			}
			sameFiles(t, before, notes)
			contains(t, c.ok("toc", `{}`), "Ops")
			if err := os.Truncate(filler, int64(len(readPage(t, filler))-os.Getpagesize())); err != nil {
				t.Fatal(err)
			}
			before = filesUnder(t, notes)
		}
		contains(t, filesUnder(t, notes)["Running/Backups.md"], "to tape")
	}
}

func TestAReadOnlyFolderIsReadAndRefusesWrites(t *testing.T) {
	for _, readOnly := range []string{"project/notes", "project/notes/Ops", "data/outline-mcp/folders"} {
		u := newFolderUser(t)
		notes := filepath.Join(u.dir, "notes")
		u.editByHand("notes/Ops/Backups.md", "tape", "disk")
		before := filesUnder(t, notes)
		const script = `mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"`
		confined := u.unshared("--map-root-user", "--mount", "sh", "-c", script, filepath.Join(u.home, readOnly))
		contains(t, confined.ok("show", "Backups"), "to disk")
		contains(t, confined.fails(1, "call", "node_update", retitling), "cannot ")
		sameFiles(t, before, notes)
	}
}

func TestAFolderWithoutWritePermissionRefusesWrites(t *testing.T) {
	u := newFolderUser(t).unshared("--user") // even root then has only the rights of an owner
	notes := filepath.Join(u.dir, "notes")
	before := filesUnder(t, notes)
	for _, folder := range []string{notes, filepath.Join(notes, "Ops")} {
		if err := os.Chmod(folder, 0o555); err != nil {
			t.Fatal(err)
		}
		contains(t, u.fails(1, "call", "node_update", retitling), "notes", "permission denied")
		sameFiles(t, before, notes)
		if err := os.Chmod(folder, 0o755); err != nil {
			t.Fatal(err)
		}
	}
}
