package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func TestStdioReachesAnyFileUnlessFilesDirIsSet(t *testing.T) {
	u := newUser(t)
	free := u.connect()
	free.ok("init", `{"slug":"go","title":"Go"}`)
	free.ok("dump", `{"output_dir":"~/backup","format":"json"}`)
	free.ok("import", `{"file_path":"~/backup/Go.json"}`)

	folder := t.TempDir()
	confined := u.with("OUTLINE_MCP_FILES_DIR="+folder).connect("--book", "go")
	contains(t, confined.refused("import", `{"file_path":"~/backup/Go.json"}`), "--files-dir")
	confined.ok("checklist", `{}`)
	if _, err := os.Stat(filepath.Join(folder, "Go.md")); err != nil {
		t.Error(err)
	}
	contains(t, u.fails(1, "--files-dir", filepath.Join(folder, "absent")), "existing folder")
}
