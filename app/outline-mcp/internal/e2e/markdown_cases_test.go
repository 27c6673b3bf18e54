package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newImporter returns a user with the default book "b" and these names and texts of files.
func newImporter(t *testing.T, files ...string) *user {
	u := newUser(t).with("OUTLINE_MCP_BOOK=b")
	for i := 0; i < len(files); i += 2 {
		u.writeFile(files[i], files[i+1])
	}
	return u
}

func (u *user) linkFile(name, target string) {
	u.t.Helper()
	if err := os.Symlink(target, filepath.Join(u.dir, name)); err != nil {
		u.t.Fatal(err)
	}
}

func TestAlwaysOnRuleFilesArriveWhole(t *testing.T) {
	u := newImporter(t,
		"rules/queue.mdc", "---\nalwaysApply: true\n---\n\n# Queue jobs\n\nJobs may run twice.\n",
		"rules/push.md", "---\ntrigger: always_on\n---\nNo forced pushes.\n",
		"rules/logs.instructions.md", "---\napplyTo: '**'\n---\nNo secrets in logs.\n")
	u.ok("import", "rules")
	for _, text := range []string{u.ok("context"), u.ok("export", "--format", "agents", "--out", "-")} {
		contains(t, text, "Jobs may run twice.", "No forced pushes.", "No secrets in logs.")
	}
}

func TestFilesOfOneNameBothStay(t *testing.T) {
	u := newImporter(t, "api/AGENTS.md", "# Api\n## Tests\nRun make.\n", "web/AGENTS.md", "# Web\n## Tests\nRun the browser.\n")
	u.ok("import", "api/AGENTS.md")
	u.ok("import", "web/AGENTS.md")
	contains(t, u.ok("toc"), "Api", "Web")
	contains(t, u.ok("search", "run"), "Run make.", "Run the browser.")
}

func TestAFolderAsPeopleKeepItIsImported(t *testing.T) {
	u := newImporter(t,
		"v/hugo.md", "+++\n# set before launch\ndraft = true\n+++\n\nNightly.\n",
		"v/diary.md", "---\n# Monday\nTodo: call\n\n---\n# Tuesday\n",
		"v/Ops___Backups.md", "alias:: Saves\n\n- runs at two\n",
		"v/Start.md", "[[Ops/Backups]] [[Saves]] [pumps](Pump%20Notes.md) ![[photo.png]]\n",
		"v/plant/Pump Notes.md", "Prime first.\n", "v/photo.png", "",
		"v/flow.md", "---\ntags: [ops, db]\n---\n", "v/block.md", "---\ntags:\n  - ops\n  - db\n---\n",
		"v/setup.mdx", "## Install\n\n<Note>Needs a compiler.</Note>\n",
		"v/AGENTS.md", "Use the wrapper script.\n")
	u.linkFile("v/CLAUDE.md", "AGENTS.md")
	u.linkFile("v/old.md", "moved-away.md")
	contains(t, u.ok("import", "v"), "2 between notes", "0 unresolved", "old.md")

	contents := u.ok("toc")
	contains(t, contents, "Monday", "Ops/Backups", "Install")
	lacks(t, contents, "set before launch")
	contains(t, u.ok("show", "Monday"), "Todo: call")
	if copies := strings.Count(u.ok("export", "--format", "markdown", "--out", "-"), "wrapper script"); copies != 1 {
		t.Errorf("the linked file is stored %d times", copies)
	}
	u.ok("call", "node_create", `{"title": "typed", "properties": {"tags": ["ops", "db"]}}`)
	contains(t, u.ok("call", "node_query", `{"filter": {"tags": "ops, db"}}`), "flow", "block", "typed")
	contains(t, u.ok("import", "v/setup.mdx", "--book", "one"), "Install")
}
