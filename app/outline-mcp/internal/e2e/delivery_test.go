package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

func TestTheDeliveryPageWorksAsWritten(t *testing.T) {
	contains(t, followPage(newUser(t), "docs/delivery.md"), "## Deploy only from main\n", "Never call the gateway", "(rule for db/0001.sql)")
}

func TestRecallOnTheCommandLine(t *testing.T) {
	u := newTeamUser(t)
	u.writeFile(".outline-book", "team\n")
	u.ok("call", "node_create", `{"title":"Migrations <sql>","body":"Never edit one.","properties":{"applies_to":"db/**"}}`)
	u.dir = filepath.Dir(u.writeFile("db/a,b.sql", ""))
	contains(t, u.ok("recall", "--for", "a,b.sql"), "(rule for db/a,b.sql)\nNever edit one.\n")
	contains(t, u.ok("recall", "--json", "edit", "the", "migrations"), `"title":"Migrations <sql>","why":"prompt","body":"Never edit one.","drifted":false`)
	if text := u.ok("recall", "thanks") + u.ok("recall", "--json", "--for", "../README.md"); text != `{"notes":[]}`+"\n" {
		t.Errorf("with nothing due it printed %q", text)
	}
	contains(t, u.ok("recall", "--budget", "50", "migrations"), "No room for 1 note")
	u.ok("import", u.writeFile("quota.md", "# Alert\n\n## Impact\nThe cluster refuses writes.\n"))
	contains(t, u.ok("recall", "cluster", "refuses", "writes"), "] (in quota.md)\nThe cluster")
	contains(t, u.fails(1, "recall"), "needs words")
	contains(t, u.fails(1, "recall", "--budget", "0", "words"), "at least 1")
	contains(t, u.fails(1, "recall", "--book", "gone", "words"), "gone")
	contains(t, u.connect().refused("recall", `{"prompt":" "}`), "pass prompt, paths or both")
}

func TestAWriteSaysWhenARuleLeavesItsDescendantsOut(t *testing.T) {
	c := newTeamUser(t).connect("--book", "team")
	contains(t, c.ok("node_create", `{"parent":"1-1","title":"Hotfixes too","body":"No exceptions."}`), "1-1. Only from main", "inject=all")
	lacks(t, c.ok("select_book", `{}`), "No exceptions.")
	lacks(t, c.ok("node_update", `{"node_id":"1-1","properties":{"inject":"all"}}`), "Only the own text")
	contains(t, c.ok("select_book", `{}`), "Never from a branch.\n\n### Hotfixes too\nNo exceptions.\n")

	c.ok("node_create", `{"title":"push.mdc","properties":{"inject":true}}`)
	contains(t, c.ok("book_lint", `{"checks":"empty_rules"}`), `rule "push.mdc" has no text`)
}

func TestTheCoreProfileNamesNoToolThatItLacks(t *testing.T) {
	u := newTeamUser(t)
	u.ok("call", "node_update", `{"book":"team","node_id":"1","properties":{"protected":true}}`)
	u.ok("call", "init", `{"slug":"old","title":"Old"}`)
	u.ok("call", "book_update", `{"slug":"old","archived":true}`)
	u.writeFile("notes/broken.md", "---\noutline: [\n---\n")
	c := u.connect("--tools", "core", "--book", "team", "--also", "./notes")

	var said strings.Builder
	hear := func(text any, err error) { fmt.Fprintf(&said, "%s %v\n", text, err) }
	hear(c.request("initialize", initializeParams))
	hear(c.request("resources/list", `{}`))
	hear(c.request("resources/read", `{"uri":"outline://guides/keeping-a-book"}`))
	listing, err := c.request("tools/list", `{}`)
	hear(listing, err)
	for _, call := range []string{
		`node_update {"node_id":"1-1","body":"From anywhere."}`, `node_create {"parent":"1","title":"Draft"}`,
		`node_move {"node_id":"1-1","action":"remove"}`, `node_get {"node_id":"1-1"}`,
		`node_create {"title":"Long","body":"` + strings.Repeat("word ", 200) + `"}`, `node_update {"node_id":"Long","body":"Short."}`,
		`node_get {"node_id":"3fa85f64-5717-4562-b3fc-2c963f66afa6"}`, `node_update {"node_id":"Long","body":"x","if_version":1}`,
		`undo {"version":99}`, `undo {}`, `select_book {}`, `shelf {}`, `toc {}`, `node_query {}`, `search {"query":"main"}`,
		`init {"slug":"team","title":"Again"}`, `select_book {"book":"old"}`, `select_book {"book":"notes"}`,
	} {
		tool, arguments, _ := strings.Cut(call, " ")
		hear(c.call(tool, arguments))
	}
	contains(t, said.String(), "# Keeping a book", "pending revision", "broken file", "book is archived")

	var offered struct{ Tools []struct{ Name string } }
	if err := json.Unmarshal(listing, &offered); err != nil {
		t.Fatal(err)
	}
	for _, name := range mcp.ToolNames() {
		isOffered := slices.Contains(offered.Tools, struct{ Name string }{name})
		if !isOffered && strings.Contains(name, "_") { // links, import and dump are plain words too
			for line := range strings.Lines(said.String()) {
				if strings.Contains(line, name) && regexp.MustCompile(`\b`+name+`\b`).MatchString(line) {
					t.Errorf("it names %s: %.300s", name, line)
				}
			}
		}
		if !isOffered && slices.Contains([]string{"recall", "node_verify"}, name) {
			t.Errorf("it lacks %s", name)
		}
	}
}

func TestTheAgentsExportCanBeCheckedAndWarnsOfCodexsLimit(t *testing.T) {
	u := newTeamUser(t).with("OUTLINE_MCP_BOOK=team")
	contains(t, u.fails(1, "export", "--format", "agents", "--check"), "not up to date")
	if _, err := os.Stat(filepath.Join(u.dir, "AGENTS.md")); err == nil {
		t.Error("the check wrote the file")
	}
	lacks(t, u.run("", "export", "--format", "agents").stderr, "Warning")
	contains(t, u.ok("export", "--format", "agents", "--check"), "is up to date")
	u.ok("call", "node_update", `{"node_id":"1-1","append":"Ever."}`)
	u.fails(1, "export", "--format", "agents", "--check")
	contains(t, u.fails(1, "export", "--check"), "--format agents")

	u.writeFile(".git/HEAD", "")
	u.writeFile("AGENTS.md", strings.Repeat("Twenty bytes a line\n", 1000))
	u.writeFile("web/AGENTS.md", strings.Repeat("Twenty bytes a line\n", 1000))
	lacks(t, u.run("", "export", "--format", "agents").stderr, "Warning")
	contains(t, u.run("", "export", "--format", "agents", "--out", "web").stderr, "Codex reads the first 32768 bytes")
}
