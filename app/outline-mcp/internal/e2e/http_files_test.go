package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

const privateNote = "# Private\n\nNot for callers.\n"

func TestHTTPCallersReachNoFilesByDefault(t *testing.T) {
	u := newUser(t)
	private := u.writeFile("private.md", privateNote)
	c := u.serveHTTP().client("").initialized()
	c.ok("init", `{"slug":"team","title":"Team"}`)
	c.ok("node_create", `{"title":"Shared"}`)

	for _, path := range []string{private, "private.md", u.dir, "~/project/private.md"} {
		contains(t, c.refused("import", fmt.Sprintf(`{"file_path":%q,"format":"markdown"}`, path)), "--files-dir")
	}
	contains(t, c.ok("dump", fmt.Sprintf(`{"output_dir":%q,"filename":"private.md"}`, u.dir)), "Shared")
	contains(t, c.ok("checklist", `{}`), "Shared")
	holdsOnlyThePrivateNote(t, u.dir, 1)
}

func TestHTTPCallersStayInsideFilesDir(t *testing.T) {
	u := newUser(t)
	private := u.writeFile("private.md", privateNote)
	shared := filepath.Dir(u.writeFile("shared/notes.md", "# Shared\n"))
	if err := errors.Join(os.Symlink(private, filepath.Join(shared, "link.md")), os.Symlink(u.dir, filepath.Join(shared, "up"))); err != nil {
		t.Fatal(err)
	}
	server := u.withTokens().serveHTTP("--files-dir", shared)
	c := server.client(fullToken).initialized()
	c.ok("init", `{"slug":"team","title":"Team"}`)
	c.ok("import", `{"file_path":"notes.md"}`)
	c.ok("dump", `{"output_dir":"out","filename":"team.md"}`)
	if _, err := os.Stat(filepath.Join(shared, "out", "team.md")); err != nil {
		t.Error(err)
	}

	for _, path := range []string{private, "../private.md", "link.md", "up/private.md", "up", "..", "."} {
		c.refused("import", fmt.Sprintf(`{"file_path":%q,"format":"markdown"}`, path))
	}
	for _, dir := range []string{u.dir, "..", "up", "out/../.."} {
		c.refused("dump", fmt.Sprintf(`{"output_dir":%q,"filename":"private.md"}`, dir))
	}
	lacks(t, c.ok("dump", `{"inline":true}`), "Not for callers")
	holdsOnlyThePrivateNote(t, u.dir, 2)

	contains(t, server.client(readToken).ok("dump", `{"book":"team","output_dir":"reader"}`), "Shared")
	if _, err := os.Stat(filepath.Join(shared, "reader")); err == nil {
		t.Error("the read token wrote a file")
	}
}

func holdsOnlyThePrivateNote(t *testing.T, dir string, entries int) {
	t.Helper()
	found, listErr := os.ReadDir(dir)
	text, readErr := os.ReadFile(filepath.Join(dir, "private.md"))
	if err := errors.Join(listErr, readErr); err != nil || len(found) != entries || string(text) != privateNote {
		t.Errorf("the folder changed: %v, %q, %v", found, text, err)
	}
}
