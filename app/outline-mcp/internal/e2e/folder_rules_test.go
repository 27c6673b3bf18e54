package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newAdoptingUser returns a user who has adopted a project with these files.
func newAdoptingUser(t *testing.T, files map[string]string) *user {
	t.Helper()
	u := newUser(t)
	for name, text := range files {
		u.writeFile(name, text)
	}
	u.ok("adopt")
	return u
}

// afterReading returns what a client's hook adds once the model has read a file, in the conversation of that client's name.
func (u *user) afterReading(client, file string) string {
	u.t.Helper()
	const event = `{"hook_event_name":"PostToolUse","session_id":%q,"cwd":%q,"tool_name":"Bash","tool_input":{"command":"cat %s"}}`
	u.writeFile(file, "")
	return u.run(fmt.Sprintf(event, client, u.dir, file), "hook", client).stdout
}

func TestImportedRulesReachEachClientOnce(t *testing.T) {
	u := newAdoptingUser(t, map[string]string{
		"CLAUDE.md":         "@AGENTS.md\n\n# Style\n- @rules/style.md\n- @rules/later.md\n\n```\n@rules/quoted.md\n```\n",
		".claude/CLAUDE.md": "See @../rules/style.md and @../rules/git.md\n",
		"AGENTS.md":         "One approval.\n",
		"rules/style.md":    "# Tabs\nIndent with tabs.\n\n@names.md\n",
		"rules/names.md":    "Name things plainly.\n\n@style.md\n",
		"rules/git.md":      "Rebase first.\n",
		"rules/quoted.md":   "Only an example.\n",
		"web/CLAUDE.md":     "@rules/css.md\n",
		"web/rules/css.md":  "No inline styles.\n",
	})
	imported := []string{"Indent with tabs.", "Name things plainly.", "Rebase first."}
	codex := u.startOf("codex")
	for _, rule := range imported {
		if count := strings.Count(codex, rule); count != 1 {
			t.Errorf("%q came %d times in:\n%s", rule, count, codex)
		}
	}
	lacks(t, codex, "One approval.", "Only an example.", "No inline styles.")
	lacks(t, u.startOf("claude-code"), imported...)
	contains(t, u.afterReading("codex", "web/a.ts"), "No inline styles.")
	lacks(t, u.afterReading("claude-code", "web/a.ts"), "No inline styles.")
	contains(t, u.ok("search", "plainly"), "names")
	contains(t, u.fails(1, "call", "node_update", `{"book":"claude-md","node_id":"names","body":"x"}`), "rules/names.md:1 is part of a document")

	u.editByHand("rules/git.md", "Rebase", "Merge")
	u.writeFile("rules/later.md", "---\noutline: {}\n---\nWritten later.\n")
	contains(t, u.startOf("codex"), "Merge first.", "Written later.")
}

func TestNoImportLeadsOutOfTheProject(t *testing.T) {
	u := newAdoptingUser(t, map[string]string{"CLAUDE.md": "Ours.\n", "rules/diary.md": "Our log.\n"})
	diary := u.writeFile("../private/diary.md", "Dear diary.\n")
	link := func(target, name string) {
		if err := os.Symlink(target, filepath.Join(u.dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	link("../private", "door")
	link(diary, "linked.md")
	u.writeFile("CLAUDE.md", "@rules/diary.md @../private/diary.md @~/private/diary.md @door/diary.md @linked.md @"+diary)
	start := u.startOf("codex")
	contains(t, start, "Our log.")
	lacks(t, start, "Dear diary.", "Warning")

	if err := os.RemoveAll(filepath.Join(u.dir, "rules")); err != nil {
		t.Fatal(err)
	}
	link("../private", "rules")
	lacks(t, u.startOf("codex"), "Dear diary.", "Our log.")
}

func TestALongRuleFileArrivesInParts(t *testing.T) {
	filler := strings.Repeat("Keep it simple.\n", 300)
	text := "Read this first.\n\n# Introduction\n" + filler + "End of one.\n\n# Two\n" + filler + "End of two.\n\n# Three\n" + filler + "End of three.\n"
	for name, frontMatter := range map[string]string{
		"web/AGENTS.md":            "",
		".cursor/rules/always.mdc": "---\nalwaysApply: true\n---\n",
		".cursor/rules/web.mdc":    "---\nglobs: web/**\n---\n",
	} {
		u := newAdoptingUser(t, map[string]string{name: frontMatter + text})
		given := u.run(fmt.Sprintf(`{"hook_event_name":"SessionStart","session_id":"codex","cwd":%q}`, u.dir), "hook", "codex").stdout
		for range 4 {
			given += u.afterReading("codex", "web/a.ts")
		}
		for _, part := range []string{"Read this first.", "End of one.", "End of two.", "End of three."} {
			if count := strings.Count(given, part); count != 1 {
				t.Errorf("%q of %s came %d times", part, name, count)
			}
		}
		line := 306 + strings.Count(frontMatter, "\n")
		contains(t, u.fails(1, "call", "node_update", "--book", "./"+name, `{"node_id":"Two","body":"x"}`), fmt.Sprintf("%s:%d ", name, line))
	}
}

func TestAdoptFindsThePackagesOwnRules(t *testing.T) {
	u := newAdoptingUser(t, map[string]string{
		"AGENTS.md":                          "One approval.\n",
		"pk/web/.cursor/rules/a.mdc":         "---\nglobs: src/**/*.ts\n---\nNo any.\n",
		"pk/web/.claude/rules/more/b.md":     "No inline styles.\n",
		"node_modules/x/.cursor/rules/c.mdc": "---\nalwaysApply: true\n---\nNot ours.\n",
	})
	listed := readPage(t, filepath.Join(u.dir, ".outline-book"))
	contains(t, listed, "./AGENTS.md\n./pk/web/.cursor/rules\n./pk/web/.claude/rules\n")
	lacks(t, listed, "node_modules")
	lacks(t, u.startOf("codex")+u.afterReading("codex", "src/a.ts"), "No any.", "No inline styles.")
	contains(t, u.afterReading("codex", "pk/web/src/a.ts"), "No any.", "No inline styles.")
	claude := u.afterReading("claude-code", "pk/web/src/a.ts")
	contains(t, claude, "No any.")
	lacks(t, claude, "No inline styles.")
}

func TestARuleThatWasRenamedWithoutItsFolderIsPointedOut(t *testing.T) {
	u := newAdoptingUser(t, nil)
	u.ok("call", "node_batch_create", `{"nodes":[{"key":"s","title":"Style","body":"Ours.","properties":{"inject":"all"}},{"parent":"@s","title":"Tabs","body":"Use tabs."},
		{"key":"o","title":"Ops","node_type":"section"},{"parent":"@o","title":"No children yet","body":"Brief.","properties":{"inject":"all"}},
		{"parent":"@o","title":"Disks","node_type":"section"}]}`)
	u.writeFile(".outline/AGENTS.md", "---\ninject: all\n---\nA document.\n")
	rename := func(from, to string) {
		if err := os.Rename(filepath.Join(u.dir, ".outline", from), filepath.Join(u.dir, ".outline", to)); err != nil {
			t.Fatal(err)
		}
	}
	rename("Style.md", "Code style.md")
	for _, text := range []string{u.ok("doctor"), u.ok("call", "book_lint")} {
		contains(t, text, `rule "Code style" has no children`, `the folder "Style" beside it`, `rename its folder to "Code style"`)
		lacks(t, text, `"No children yet" has no`, `"AGENTS" has no`)
	}
	rename("Style", "Code style")
	lacks(t, u.ok("doctor"), "has no children")
	contains(t, u.startOf("codex"), "Use tabs.")
}
