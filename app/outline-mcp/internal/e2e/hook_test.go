package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The fields of some events of Claude Code.
const (
	startFields  = `"hook_event_name":"SessionStart","source":"startup"`
	promptFields = `"hook_event_name":"UserPromptSubmit","prompt":"Make refunds for cancelled orders round up"`
	toolFields   = `"hook_event_name":"PostToolUse","tool_name":`
	readFields   = toolFields + `"Read","tool_input":{"file_path":"billing/total.go"}`
)

func entriesOf(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestOutsideAProjectAHookPrintsAndCreatesNothing(t *testing.T) {
	u := newUser(t)
	for _, fields := range []string{startFields, promptFields, readFields} {
		if o := u.claudeEvent("one", fields); o != (outcome{}) {
			t.Errorf("%s: %+v", fields, o)
		}
	}
	if inHome, inProject := entriesOf(t, u.home), entriesOf(t, u.dir); len(inHome) != 1 || len(inProject) != 0 {
		t.Errorf("the home holds %q, and the folder %q", inHome, inProject)
	}
	u.writeFile("../.config/outline-mcp/books", "~/mine/AGENTS.md\n")
	u.writeFile("../mine/AGENTS.md", "Answer briefly.\n")
	contains(t, u.with("XDG_CONFIG_HOME="+filepath.Join(u.home, ".config")).claudeEvent("one", startFields).stdout, "Answer briefly.")
}

func TestAToolEventThatNamesNoFileOpensNoStore(t *testing.T) {
	u := newUser(t)
	u.writeFile(".outline-book", "shop\n")
	for _, tool := range []string{
		`"Bash","tool_input":{"command":"go test ./... 2>&1 | tail -n 5"}`,
		`"Grep","tool_input":{"pattern":"Total","path":"."}`,
		`"WebSearch","tool_input":{"query":"billing/total.go"}`,
		`"Read","tool_input":{"file_path":"../outside.txt"}`,
	} {
		if o := u.claudeEvent("one", toolFields+tool); o != (outcome{}) {
			t.Errorf("%s: %+v", tool, o)
		}
	}
	// Opening the embedded store creates it.
	if inHome := entriesOf(t, u.home); len(inHome) != 1 {
		t.Errorf("the home holds %q", inHome)
	}
	u.claudeEvent("one", readFields)
	if _, err := os.Stat(u.embeddedStore()); err != nil {
		t.Errorf("an event that names a file opened no store either: %v", err)
	}
}

func TestAHookExitsZeroWhateverItIsGiven(t *testing.T) {
	u := newUser(t)
	u.writeFile(".outline-book", "shop\n")
	for _, input := range []string{"", "not JSON", "[]", `{"cwd":7}`, `{"hook_event_name":"Unheard"}`, "\xff\x00"} {
		if o := u.run(input, "hook", "codex"); o.status != 0 || o.stdout != "" {
			t.Errorf("%q: %+v", input, o)
		}
	}
	for _, args := range []string{"hook", "hook emacs", "hook codex --unheard", "--book shop hook codex --unheard", "--unheard hook codex", "--max-reply many hook codex"} {
		if o := u.run("{"+startFields+"}", strings.Fields(args)...); o.status != 0 || o.stdout != "" || o.stderr == "" {
			t.Errorf("%s: %+v", args, o)
		}
	}
	if o := u.with("OUTLINE_MCP_MAX_REPLY=many").claudeEvent("one", startFields); o.stderr == "" {
		t.Errorf("a bad variable: %+v", o)
	}
}

func TestWithoutItsStoreAStartSaysThatRulesAreMissing(t *testing.T) {
	u := newShop(t)
	u.writeFile("CLAUDE.md", "Ours.") // so that Claude Code leaves AGENTS.md to the hook
	broken := u.with("OUTLINE_MCP_DATABASE_URL=sqlite:" + u.writeFile("../other.db", "no database"))

	alone := broken.claudeEvent("alone", startFields, "--book", "shop").stdout
	contains(t, alone, "rules are missing", "other.db")
	lacks(t, alone, `\n`)
	if o := broken.claudeEvent("alone", promptFields, "--book", "shop"); o.stdout != "" || o.stderr == "" {
		t.Errorf("a prompt: %+v", o)
	}

	besideFolder := broken.claudeEvent("beside", startFields).stdout
	contains(t, besideFolder, "are missing", "other.db", "Run the linter")
	if got := shopTextsIn(u.claudeEvent("beside", promptFields).stdout); got != "rule note" {
		t.Errorf("once the store is back, a prompt gives %q", got)
	}
	lacks(t, broken.claudeEvent("folder", startFields, "--book", "./AGENTS.md").stdout, "missing")
}

func TestAChangedNoteComesAgain(t *testing.T) {
	u := newShop(t)
	for _, fields := range []string{startFields, readFields} {
		u.claudeEvent("one", fields)
	}
	u.ok("call", "node_update", `{"node_id":"Reviews","body":"Two approvals."}`)
	u.ok("call", "node_update", `{"node_id":"Money","body":"Use the Money type."}`)
	again := u.claudeEvent("one", readFields).stdout
	contains(t, again, "Two approvals.", "Use the Money type.")
	lacks(t, again, "Shipping")
}

func TestAHookNamesABrokenFileOnce(t *testing.T) {
	u := newUser(t)
	u.writeFile(".outline-book", "./rules\n")
	const conflict = "# Deploys\n\n<<<<<<< HEAD\nFrom main.\n=======\nFrom trunk.\n>>>>>>> other\n"
	u.writeFile("rules/reviews.mdc", "---\nalwaysApply: true\n---\nOne approval.\n")
	u.writeFile("rules/deploys.md", conflict)
	started := u.claudeEvent("one", startFields).stdout
	contains(t, started, "deploys.md", "One approval.")
	lacks(t, started, "From trunk.")

	u.writeFile("rules/hosts.md", conflict)
	later := u.claudeEvent("one", promptFields).stdout
	contains(t, later, "hosts.md")
	lacks(t, later, "deploys.md")
	if o := u.claudeEvent("one", promptFields); o != (outcome{}) {
		t.Errorf("the next prompt: %+v", o)
	}
}

func TestThePageOnClientsWorksAsWritten(t *testing.T) {
	u := newUser(t)
	u.writeFile(".outline-book", "./rules\n")
	u.writeFile("rules/reviews.mdc", "---\nalwaysApply: true\n---\nOne approval.\n")
	contains(t, followPage(u, "docs/clients.md"), "Client claude-code (user scope): set up", "Deleted ", ".codex/hooks.json", "One approval.")
}
