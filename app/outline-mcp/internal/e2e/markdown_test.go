package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const agentsFile = "# Team\n\nIntro.\n\n## Deploying\n\nWe deploy on Tuesdays.\n\n## Reviews\n\nSee [deploying](#deploying).\n"

func (u *user) fileText(name string) string {
	u.t.Helper()
	data, err := os.ReadFile(filepath.Join(u.dir, name))
	if err != nil {
		u.t.Fatal(err)
	}
	return string(data)
}

func TestImportCreatesTheBookAndShowsTheNextStep(t *testing.T) {
	u := newUser(t)
	u.writeFile("AGENTS.md", agentsFile)
	contains(t, u.ok("import", "AGENTS.md", "--book", "team", "--dry-run"), "Would create book 'team'", "4 created", "Nothing changed.")
	lacks(t, u.ok("shelf"), "team")

	o := u.run("", "import", "AGENTS.md", "--book", "team")
	contains(t, o.stdout, "Created book 'team'", "1-1-1. Deploying", "1 between notes", "--apply", "(book: team, version: 2)")
	lacks(t, o.stdout, "node_update") // the whole file is a rule already
	contains(t, u.ok("import", u.writeFile("../notes.md", agentsFile), "--book", "notes"), `"node_id": "1-1-2"`)
	if o.stderr != "" {
		t.Errorf("stderr is no terminal, yet got %q", o.stderr)
	}
	contains(t, u.ok("import", "AGENTS.md", "--book", "team"), "4 unchanged (0 history entries", "version: 2)")

	contains(t, u.run("# Piped\n", "import", "-", "--format", "markdown", "--parent", "Reviews", "--book", "team").stdout, "1-1-2-1. Piped", "To undo")
	contains(t, u.ok("import", ".", "--book", "2026"), "Created book '2026'", `"project"`)
}

func TestARuleMarkedInTheBookFollowsItsFileAndGoesBackOut(t *testing.T) {
	u := newUser(t).with("OUTLINE_MCP_BOOK=team")
	u.writeFile("AGENTS.md", agentsFile)
	u.ok("import", "AGENTS.md")
	u.ok("call", "node_update", `{"node_id": "Deploying", "properties_patch": {"inject": "true"}}`)
	edited := strings.Replace(agentsFile, "Tuesdays", "Fridays", 1)
	u.writeFile("AGENTS.md", edited)
	contains(t, u.ok("import", "AGENTS.md"), "1 updated")
	contains(t, u.ok("context"), "Fridays")

	block := u.ok("export", "--format", "agents", "--out", "-")
	contains(t, block, "#### Deploying\n\nWe deploy on Fridays.")
	contains(t, u.ok("export", "--format", "agents"), "is up to date", "Not repeated: 1 rule")
	contains(t, u.ok("export", "--format", "agents", "--out", "CLAUDE.md"), "Wrote 1 injected")
	if u.fileText("CLAUDE.md") != block {
		t.Errorf("CLAUDE.md:\n%s", u.fileText("CLAUDE.md"))
	}
	if got := u.fileText("AGENTS.md"); got != edited {
		t.Errorf("AGENTS.md:\n%s", got)
	}
	contains(t, u.ok("import", "AGENTS.md"), "(0 history entries")
}

func TestAFailedImportLeavesNoBook(t *testing.T) {
	u := newUser(t)
	u.writeFile("bad/a.md", "fine")
	u.writeFile("bad/b.md", "caf\xe9 au lait")
	u.writeFile("big.md", strings.Repeat("x", 1<<20+1))
	u.writeFile("cut.json", `{"title": "T", "nodes": [`)
	u.writeFile("notes.txt", "text")
	for path, cause := range map[string]string{"bad": "b.md: line 1", "big.md": "1 MiB", "cut.json": "line 1", "notes.txt": "--format", "missing.md": "no such file"} {
		contains(t, u.fails(1, "import", path, "--book", "fresh"), path, cause, "nothing changed")
	}
	contains(t, u.fails(1, "import", "bad/a.md", "--book", "fresh", "--parent", "1"), "parent names no node")
	contains(t, u.fails(1, "import", "bad/a.md", "--book", "fresh", "--read-only"), "--read-only")
	contains(t, u.fails(1, "import", "bad/a.md", "--book", "no good"), "slug")
	contains(t, u.fails(1, "import", "bad/a.md"), "--book")
	lacks(t, u.ok("shelf"), "fresh")
}

func TestAJSONImportSaysWhatItDeletedAndHowToUndo(t *testing.T) {
	u := newUser(t).with("OUTLINE_MCP_BOOK=team")
	u.writeFile("AGENTS.md", agentsFile)
	u.ok("import", "AGENTS.md")
	u.ok("export", "--out", "backup/team.json")
	u.ok("call", "node_create", `{"title": "Later note"}`)
	later := u.ok("export")

	contains(t, u.ok("import", "backup/team.json", "--dry-run"), "Would delete:\n  2. Later note")
	contains(t, u.ok("import", "backup/team.json"), "Deleted:\n  2. Later note", `outline-mcp call undo '{"version": 4}' --book team`)
	if u.ok("export") != u.fileText("backup/team.json") {
		t.Error("the book differs from the file")
	}
	u.ok("call", "undo", `{"version": 4}`)
	if u.ok("export") != later {
		t.Error("undo did not bring the book back")
	}
	contains(t, u.run(later, "import", "-", "--format", "json", "--new-ids", "--book", "copy").stdout, "5 created", "new ids")
}

func TestAFolderExportImportsBackToAnEqualBook(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		u.writeFile("vault/AGENTS.md", agentsFile)
		u.writeFile("vault/people/Kim.md", "---\nrole: \"[[AGENTS#Reviews]]\"\n---\n")
		u.ok("import", "vault", "--book", "team")
		u.ok("call", "book_update", `{"slug": "team", "title": "Our team", "max_depth": 7}`)
		u.ok("call", "revision_propose", `{"node_id": "Reviews", "body": "Two approvals."}`, "--book", "team")
		u.ok("call", "node_verify", `{"node_ids": ["Kim"]}`, "--book", "team")
		contains(t, u.ok("export", "--book", "team", "--format", "folder"), "6 files written")
		contains(t, u.fileText("team/AGENTS/Team/Deploying.md"), "\n---\nWe deploy on Tuesdays.\n")

		u.ok("import", "team", "--book", "copy")
		if original, copied := u.ok("export", "--book", "team"), u.ok("export", "--book", "copy"); original != copied {
			t.Errorf("the original:\n%s\nthe copy:\n%s", original, copied)
		}
		contains(t, u.ok("import", "team", "--book", "team"), "(0 history entries")
		contains(t, u.ok("import", "vault", "--book", "copy"), "(0 history entries")
	})
}

func TestAFolderExportTellsItsOwnOldFilesFromAnotherCopys(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		export := func(slug string) []string {
			return []string{"export", "--book", slug, "--format", "folder", "--out", "shared"}
		}
		u.writeFile("AGENTS.md", agentsFile)
		u.ok("import", "AGENTS.md", "--book", "ours")
		u.ok(export("ours")...)
		u.ok("import", "shared", "--book", "theirs")
		for range 25 { // more than a page of history
			u.ok("call", "node_update", `{"node_id": "Deploying", "append": "!"}`, "--book", "theirs")
		}
		u.ok("call", "node_move", `{"node_id": "Reviews", "action": "remove"}`, "--book", "theirs")
		contains(t, u.ok(export("theirs")...), "1 file written", "1 removed")

		contains(t, u.fails(1, export("ours")...), "Deploying.md", "another copy")
		contains(t, u.ok("import", "shared", "--book", "ours"), "1 updated")
		u.ok(export("ours")...)
		contains(t, u.fileText("shared/AGENTS/Team/Deploying.md"), strings.Repeat("!", 25))
	})
}

func TestExportNeverGuessesAFormatThatCouldOverwriteNotes(t *testing.T) {
	u := newUser(t).with("OUTLINE_MCP_BOOK=team")
	u.writeFile("AGENTS.md", agentsFile)
	u.ok("import", "AGENTS.md")
	contains(t, u.fails(1, "export", "--out", "AGENTS.md"), "--format")
	contains(t, u.fails(1, "export", "--format", "pdf"), `"pdf"`)
	contains(t, u.fails(1, "export", "--format", "folder", "--out", "-"), "stdout")
	contains(t, u.fails(1, "export", "--format", "folder", "--out", "AGENTS.md"), "AGENTS.md")
	if u.fileText("AGENTS.md") != agentsFile {
		t.Error("AGENTS.md was changed")
	}
	u.ok("export", "--format", "Markdown", "--out", "team.md", "--read-only")
	if text := u.fileText("team.md"); text != u.ok("export", "--format", "markdown") || !strings.Contains(text, "Tuesdays") {
		t.Errorf("team.md:\n%s", text)
	}
}
