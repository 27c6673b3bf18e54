package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func newTeamUser(t *testing.T) *user {
	t.Helper()
	u := newUser(t)
	u.ok("call", "init", `{"slug":"team","title":"Team"}`)
	u.ok("call", "node_batch_create", `{"book":"team","nodes":[{"key":"a","title":"Deploys","node_type":"section"},
		{"parent":"@a","title":"Only from main","body":"Never from a branch.","properties":{"inject":true}}]}`)
	return u
}

func TestReadingSubcommands(t *testing.T) {
	u := newTeamUser(t)
	contains(t, u.fails(1, "toc"), "--book", "team")
	contains(t, u.fails(1, "show", "1"), "--book", "team")
	contains(t, u.fails(1, "call", "node_creat"), `"node_create"`)
	contains(t, u.fails(1, "call", "toc", `{"book":`), "not valid JSON")
	contains(t, u.fails(1, "call", "init", `{"slug":"x","title":"X"}`, "--read-only"), "--read-only")

	u = u.with("OUTLINE_MCP_BOOK=team")
	contains(t, u.ok("shelf"), `1. team — "Team" (2 nodes) ★`)
	contains(t, u.ok("toc"), "  1-1. Only from main [inject]")
	lacks(t, u.ok("toc", "--depth", "1"), "Only from main")
	contains(t, u.ok("show", "only from main"), "Never from a branch.")
	contains(t, u.run(`{"node_id":"1"}`, "call", "node_get", "-").stdout, "# 1. Deploys")
	for want, args := range map[string][]string{`"slug":"team"`: {"shelf"}, `"toc_id":"1-1"`: {"toc", "1"}, `"path":["Deploys"]`: {"show", "1-1"}} {
		out := u.ok(append(args, "--json")...)
		if contains(t, out, want); !json.Valid([]byte(out)) {
			t.Errorf("%v printed no JSON: %s", args, out)
		}
	}
}

func TestContextFollowsTheNearestBookFile(t *testing.T) {
	if u := newUser(t); u.ok("context") != "" {
		t.Error("context printed something with no book known")
	}
	u := newTeamUser(t)
	marker := u.writeFile(".outline-book", "")
	u.dir = filepath.Dir(u.writeFile("deep/down/x", ""))
	for _, saved := range []string{"team", "\ufeffteam\r\n", "\xff\xfet\x00e\x00a\x00m\x00\r\x00\n\x00", "# ours\n\n  team \n", "\"team\" \r\n"} {
		if err := os.WriteFile(marker, []byte(saved), 0o644); err != nil {
			t.Fatal(err)
		}
		contains(t, u.ok("context"), "## Only from main\nNever from a branch.\n")
	}
	contains(t, u.connect().ok("toc", `{}`), "1. Deploys")

	for saved, cause := range map[string]string{"": "has 0", "a\nb": "has 2", "my notes": "invalid slug", "caf\xe9": "UTF-8"} {
		if err := os.WriteFile(marker, []byte(saved), 0o644); err != nil {
			t.Fatal(err)
		}
		contains(t, u.fails(1, "context"), marker, cause)
	}
	contains(t, u.ok("context", "--book", "team"), "Only from main")
}

func TestContextKeepsWholeRulesWithinAHooksBudget(t *testing.T) {
	u := newUser(t).with("OUTLINE_MCP_BOOK=b")
	u.ok("call", "init", `{"slug":"b","title":"B"}`)
	var nodes []string
	for i := range 30 {
		nodes = append(nodes, fmt.Sprintf(`{"title":"Rule %02d","body":"%s END","properties":{"inject":true}}`, i, strings.Repeat("é", 996)))
	}
	u.ok("call", "node_batch_create", `{"nodes":[`+strings.Join(nodes, ",")+`]}`)
	text := u.ok("context")
	if chars, whole := utf8.RuneCountInString(text), strings.Count(text, " END\n"); chars > 9500 || whole != 8 || whole != strings.Count(text, "\n## Rule") {
		t.Errorf("%d characters with %d whole rules:\n%s", chars, whole, text)
	}
	_, named, _ := strings.Cut(text, "22 rule(s) left out")
	contains(t, named, "9. Rule 08", "30. Rule 29")
}

func TestSetupPrintsAndChangesNothing(t *testing.T) {
	u := newUser(t)
	contains(t, u.ok("setup", "claude-code", "--book", "team"), "claude mcp add", "SessionStart", binary+" context --book team")
	contains(t, u.ok("setup", "codex"), "[mcp_servers.outline]", `command = "`+binary+`"`)
	contains(t, u.ok("setup", "Cursor", "--database-url", "sqlite:~/my notes.db"), `"mcpServers"`, "'sqlite:"+u.home+"/my notes.db'")
	shared := u.ok("setup", "vscode", "--database-url", "postgres://u:s3cr3t@localhost/db")
	contains(t, shared, `"servers"`, "OUTLINE_MCP_DATABASE_URL")
	lacks(t, shared, "s3cr3t")
	contains(t, u.fails(1, "setup", "emacs"), "claude-code, codex, cursor or vscode")
	if _, err := os.Stat(u.embeddedStore()); err == nil {
		t.Error("setup created a store")
	}
}

func TestSetupKeepsTheFlagsThatHoldAServerBack(t *testing.T) {
	u := newUser(t)
	printed := u.ok("setup", "claude-code", "--read-only", "--max-reply", "9000", "--files-dir", "~/out", "--code-root", "~/src")
	contains(t, printed, "-- "+binary+" --read-only --max-reply 9000 --files-dir "+u.home+"/out --code-root "+u.home+"/src\n")
	for _, printed := range []string{u.ok("setup", "claude-code", "--tools", "core"), u.ok("--tools", "core", "setup", "claude-code")} {
		contains(t, printed, "-- "+binary+" --tools core\n", binary+` context"`)
	}
}

func TestABlankFilesDirDoesNotLiftTheConfinement(t *testing.T) {
	u := newUser(t)
	contains(t, u.fails(1, "--files-dir", ""), "--files-dir is blank")
	contains(t, u.fails(1, "setup", "codex", "--files-dir", ""), "--files-dir is blank")
}
