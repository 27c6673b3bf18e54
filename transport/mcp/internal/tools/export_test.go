package tools

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/files"
)

// onDisk makes c a local client whose working directory is a new, empty folder.
func (c *client) onDisk() *client {
	c.t.Chdir(c.t.TempDir())
	c.connection.Local = true
	return c
}

func (c *client) readFile(path string) string {
	c.t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		c.t.Fatal(err)
	}
	return string(content)
}

func (c *client) writeFile(path, content string) {
	c.t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) filesMatching(pattern string) string {
	names, _ := filepath.Glob(pattern)
	return strings.Join(names, " ")
}

const goChecklist = "# Go Rules\n\n## Style\n\n- [ ] Naming\n  Use short names.\n- [ ] Errors\n  Wrap errors.\n\n## Tests\n"

func TestExportsWriteFilesUnderDefaultNames(t *testing.T) {
	c := newGoBook(t).onDisk()
	c.equal(c.ok("checklist", `{}`), "Checklist exported to: ./Go_Rules.md")
	c.equal(c.readFile("Go_Rules.md"), goChecklist)
	c.equal(c.ok("dump", `{"output_dir":"out/new/"}`), "Book dumped to: out/new/Go_Rules.md")
	c.equal(c.ok("dump", `{"output_dir":"out","format":"JSON"}`), "Book dumped to: out/Go_Rules.json")
	c.equal(c.readFile("out/Go_Rules.json"), c.ok("dump", `{"format":"json","inline":true}`))
	c.refused("dump", `{}`, "output_dir", "inline")

	c.ok("node_update", `{"node_id":"1","status":"archived"}`)
	c.equal(c.ok("checklist", `{"subtree_root":"Tests"}`), "Checklist exported to: ./2_Tests.md")
	for title, name := range map[string]string{"設計": "設計.md", "運用": "運用.md", "Notes.": "Notes.md"} {
		c.ok("book_update", `{"slug":"go","title":`+quote(title)+`}`)
		c.equal(c.ok("dump", `{"output_dir":"."}`), "Book dumped to: ./"+name)
	}
}

func TestChecklistOptions(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_update", `{"node_id":"Naming","placeholder":"name"}`)
	c.ok("node_update", `{"node_id":"Errors","status":"archived"}`)
	c.ok("node_update", `{"node_id":"Style","body":"- [x] done"}`)
	c.equal(c.ok("checklist", `{"subtree_root":"1"}`), "# Style\n\n- [x] done\n\n- [ ] Naming\n  Use short names.\n  > name: ___\n")
	text := c.ok("checklist", `{"include_placeholders":false,"include_archived":true}`)
	c.contains(text, "Errors")
	c.lacks(text, "___")
	c.contains(c.ok("dump", `{}`), "Errors", "___")
}

func TestAnExportNeverReplacesAnotherKindOfFile(t *testing.T) {
	c := newGoBook(t).onDisk()
	c.writeFile("keep.txt", "kept")
	c.refused("dump", `{"output_dir":".","filename":"keep.txt"}`, "keep.txt", ".md or .json")
	c.refused("checklist", `{"output_dir":"sub","filename":"../a.md"}`, "invalid filename")
	c.refused("checklist", `{"subtree_root":"3fa85f64-5717-4562-b3fc-2c963f66afa6","format":"json"}`, "No node found")
	c.equal(c.filesMatching("*")+" "+c.readFile("keep.txt"), "keep.txt kept")
}

func TestWithoutFileAccessOrWhenReadOnlyAnExportIsTheReply(t *testing.T) {
	c := newGoBook(t).onDisk()
	c.ok("snapshot_create", `{"label":"v1"}`)
	c.writeFile("book.json", c.ok("dump", `{"format":"json","inline":true}`))
	for _, local := range []bool{false, true} {
		c.connection.Book, c.connection.Local, c.caller.ReadOnly = "go", local, local
		c.equal(c.ok("checklist", `{}`), goChecklist)
		c.equal(c.ok("dump", `{"output_dir":"out"}`), goChecklist)
		c.equal(c.ok("snapshot_dump", `{"timestamp":"v1","output_dir":"out"}`), goChecklist)
		c.equal(c.ok("snapshot_dump_all", `{"output_dir":"out"}`), "==> v01_1772355600000/book.md <==\n"+goChecklist+"\n")
		c.refused("import", `{"file_path":"book.json"}`)
	}
	c.equal(c.filesMatching("*"), "book.json")
}

func TestFilesDirConfinesEvenALocalCaller(t *testing.T) {
	c := newGoBook(t).onDisk()
	folder := t.TempDir()
	var err error
	if c.env.Files, err = files.Confined(folder); err != nil {
		t.Fatal(err)
	}
	c.equal(c.ok("dump", `{"output_dir":"out","format":"json"}`), "Book dumped to: out/Go_Rules.json")
	c.contains(c.readFile(filepath.Join(folder, "out/Go_Rules.json")), `"Naming"`)
	c.ok("import", `{"file_path":"out/Go_Rules.json"}`)
	c.refused("dump", `{"output_dir":".."}`, "--files-dir")
	c.refused("import", `{"file_path":"../a.json"}`, "--files-dir")
	c.equal(c.filesMatching("*"), "")
}

func TestAnInlineExportIsWholeOrRefused(t *testing.T) {
	c := newGoBook(t)
	c.ok("node_update", `{"node_id":"Naming","body":"`+strings.Repeat("語", 2000)+`"}`)
	c.ok("snapshot_create", `{"label":"v1"}`)
	whole := c.ok("dump", `{}`)
	c.env.MaxReply = len([]rune(whole))
	c.equal(c.ok("dump", `{}`), whole)
	for _, c.env.MaxReply = range []int{c.env.MaxReply - 1, 1000} {
		for tool, arguments := range map[string]string{"dump": `{}`, "checklist": `{}`, "snapshot_dump": `{"timestamp":"v1"}`, "snapshot_dump_all": `{}`} {
			c.refused(tool, arguments, "subtree_root", "outline-mcp export", "download")
		}
	}
}

func TestRoutingCoversTheUnarchivedBooks(t *testing.T) {
	c := newGoBook(t)
	c.contains(c.ok("gen_routing", `{}`), "No nodes with a routing property")
	c.ok("node_update", `{"node_id":"Naming","title":"a|b","properties":{"routing":"review|write"}}`)
	c.ok("node_update", `{"node_id":"Tests","status":"draft","properties":{"routing":"review"}}`)
	for _, slug := range []string{"attic", "api"} {
		c.ok("init", `{"slug":"`+slug+`","title":"T"}`)
		c.ok("node_create", `{"title":"Ship","properties":{"routing":"ship"}}`)
	}
	c.ok("book_update", `{"slug":"attic","archived":true}`)
	c.connection.Selection = nil
	const header = "| Scene | Book | Node |\n|---|---|---|\n"
	c.equal(c.ok("gen_routing", `{}`), header+"| ship | api | §1 Ship |\n| review | go | §1-1 a\\|b, §2 Tests |\n| write | go | §1-1 a\\|b |\n")
	c.equal(c.ok("gen_routing", `{"limit":1}`), header+"| ship | api | §1 Ship |\n… 2 more rows not shown (continue with offset: 1)\n")
}

func TestAJSONFileNameImpliesTheFormat(t *testing.T) {
	c := newGoBook(t)
	c.connection.Local = true
	folder := t.TempDir()
	for _, tool := range []string{"dump", "checklist"} {
		c.ok(tool, `{"output_dir":`+quote(folder)+`,"filename":"backup.JSON"}`)
		c.contains(c.ok("import", `{"file_path":`+quote(filepath.Join(folder, "backup.JSON"))+`}`), "4 nodes — 0 created, 0 updated, 0 deleted")
	}
	c.contains(c.ok("dump", `{"inline":true,"filename":"odd.json","format":"markdown"}`), "# Go Rules\n")
}
