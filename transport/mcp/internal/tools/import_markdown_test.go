package tools

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/files"
)

// newMarkdownClient returns the Go book, with these files in the folder that it returns as --files-dir.
func newMarkdownClient(t *testing.T, notes map[string]string) (*client, string) {
	t.Helper()
	c, folder := newGoBook(t), filepath.Join(t.TempDir(), "shared")
	for name, content := range notes {
		name = filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var err error
	if c.env.Files, err = files.Confined(folder); err != nil {
		t.Fatal(err)
	}
	c.env.Markdown = markdown.Reader{}
	return c, folder
}

func TestMarkdownImportAddsUnderAParentInOneCommit(t *testing.T) {
	c, _ := newMarkdownClient(t, map[string]string{"RULES.MD": "# Review\n## Small changes\nKeep them small."})
	c.contains(c.ok("import", `{"file_path":"RULES.MD","parent":"Style","dry_run":true}`), "would import", "3 created", "Nothing changed.", "version: 2)")
	c.equal(c.ok("import", `{"file_path":"RULES.MD","parent":"Style"}`),
		"Imported \"RULES.MD\": 3 created, 0 updated, 0 archived, 0 revived, 0 unchanged (3 history entries recorded)\n"+
			"Files: 1 read.\nIt starts at 1-3. RULES (id: $id(1-3))\n(book: go, version: 3)")
	c.equal(c.node("1-3-1-1").Body, "Keep them small.")
	c.contains(c.ok("import", `{"file_path":"./RULES.MD"}`), "3 unchanged (0 history entries", "version: 3)")
}

func TestMarkdownImportOfAFolderByAnySpelling(t *testing.T) {
	c, folder := newMarkdownClient(t, map[string]string{"a.md": "[[b]] [[nobody]]", "sub/b.mdc": "", "c.png": ""})
	c.contains(c.ok("import", `{"file_path":"."}`), `"shared": 3 created`, "2 read, 1 skipped", "1 between notes, 1 unresolved")
	for _, path := range []string{folder, folder + "/", "sub/.."} {
		c.contains(c.ok("import", `{"file_path":`+quote(path)+`}`), "3 unchanged")
	}
}

func TestInlineMarkdownIsKnownByItsSourceOrFirstHeading(t *testing.T) {
	c, _ := newMarkdownClient(t, map[string]string{"unused": ""})
	c.contains(c.ok("import", `{"content":"# One\ntext","format":"markdown"}`), `"One.md": 2 created`)
	c.contains(c.ok("import", `{"content":"# Two","format":"markdown"}`), "2 created, 0 updated, 0 archived")
	c.contains(c.ok("import", `{"content":"# One\nmore","source":"One.md"}`), "0 created, 1 updated")
	c.ok("node_update", `{"node_id":"3-1","body":"mine"}`)
	c.contains(c.ok("import", `{"content":"# One\nlast","source":"One.md"}`), "Left alone: 1", `3-1. "One"`)
	c.contains(c.ok("import", `{"content":"# One\nlast","source":"One.md","force":true}`), "1 updated")
}

func TestMarkdownImportRefusalsStoreNothing(t *testing.T) {
	c, folder := newMarkdownClient(t, map[string]string{"bad/a.md": "fine", "bad/b.md": "caf\xe9 au lait", "linked/a.md": "", "../outside.md": "private"})
	if err := os.Symlink("../../outside.md", filepath.Join(folder, "linked", "b.md")); err != nil {
		t.Fatal(err)
	}
	c.refused("import", `{"file_path":"bad"}`, "b.md", "UTF-8", "nothing changed")
	c.refused("import", `{"file_path":"missing.md"}`, "missing.md", "no such file")
	c.refused("import", `{"file_path":"../outside.md"}`, "--files-dir")
	c.refused("import", `{"file_path":"linked"}`, "linked/b.md", "--files-dir")
	c.refused("import", `{"file_path":"bad/a.md","parent":"9"}`, "9")
	c.refused("import", `{"file_path":"bad/a.md","new_ids":true}`, "new ids")
	c.refused("import", `{"content":"{}","parent":"1"}`, "markdown")
	c.ok("node_update", `{"node_id":"1","properties_patch":{"protected":"true"}}`)
	c.refused("import", `{"file_path":"bad/a.md","parent":"1"}`, "protected")
	c.env.Files = files.Access{}
	c.refused("import", `{"file_path":"bad/a.md"}`, "no file access")
}

func TestInlineMarkdownWithoutItsFormatIsToldToPassIt(t *testing.T) {
	newGoBook(t).refused("import", `{"content":"# Rules\nBe brief."}`, `pass format: "markdown"`)
}
