package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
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

	for saved, cause := range map[string]string{"": "has none", "a\nb c": "line 2", "my notes": "invalid slug", "caf\xe9": "UTF-8"} {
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
	if size, whole := len(text), strings.Count(text, " END\n"); size > 9500 || whole != 4 || whole != strings.Count(text, "\n## Rule") {
		t.Errorf("%d bytes with %d whole rules:\n%s", size, whole, text)
	}
	_, named, _ := strings.Cut(text, "26 rules left out")
	contains(t, named, "5. Rule 04", "30. Rule 29")
}

func TestABlankFilesDirDoesNotLiftTheConfinement(t *testing.T) {
	u := newUser(t)
	contains(t, u.fails(1, "--files-dir", ""), "--files-dir is blank")
	contains(t, u.fails(1, "setup", "codex", "--files-dir", ""), "--files-dir is blank")
}
