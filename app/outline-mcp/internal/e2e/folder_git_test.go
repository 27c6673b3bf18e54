//go:build cgo

package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
)

// gitDoes runs git, which must succeed, in the working directory.
func (u *user) gitDoes(args ...string) string {
	u.t.Helper()
	git := exec.CommandContext(u.t.Context(), "git", append([]string{"-c", "user.name=Kim", "-c", "user.email=kim@example.com"}, args...)...)
	git.Dir, git.Env = u.dir, u.env
	output, err := git.CombinedOutput()
	if err != nil {
		u.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (u *user) commitWork(message string) {
	u.t.Helper()
	u.gitDoes("add", "-A")
	u.gitDoes("commit", "-m", message)
}

// newNotedRepository returns a user with an adopted repository, and their server.
func newNotedRepository(t *testing.T) (*user, *stdioClient) {
	t.Helper()
	u := newUser(t)
	u.writeFile("pay/pay.go", payments)
	u.gitDoes("init", "-b", "main")
	u.commitWork("Start")
	u.ok("adopt")
	c := u.connect()
	c.ok("node_batch_create", `{"nodes":[{"key":"p","title":"Payments","node_type":"section"},{"title":"Attic","node_type":"section"},
		{"parent":"@p","title":"Charge once","body":"Never retry a charge.","anchors":["pay/pay.go#Gateway.Charge"]},
		{"parent":"@p","title":"Edit left"},{"parent":"@p","title":"Edit right"},{"parent":"@p","title":"Move left"},{"parent":"@p","title":"Move right"},
		{"parent":"@p","title":"Verify left","anchors":["pay/pay.go#Refund"]},{"parent":"@p","title":"Verify right","anchors":["pay/pay.go#Refund"]}]}`)
	u.commitWork("Add notes")
	return u, c
}

func TestTwoBranchesOfNotesMergeWithNoConflict(t *testing.T) {
	u, c := newNotedRepository(t)
	for _, side := range []string{"left", "right"} {
		u.gitDoes("checkout", "-b", side, "main")
		lacks(t, c.ok("toc", `{}`), "Added")
		c.ok("node_create", fmt.Sprintf(`{"parent":"Payments","title":"Added %s"}`, side))
		c.ok("node_update", fmt.Sprintf(`{"node_id":"Edit %s","body":"Edited on the %[1]s."}`, side))
		c.ok("node_move", fmt.Sprintf(`{"node_id":"Move %s","action":"move","new_parent":"Attic"}`, side))
		c.ok("node_verify", fmt.Sprintf(`{"node_ids":["Verify %s"],"by":"checker-%[1]s"}`, side))
		u.commitWork("Work on the " + side)
	}
	u.gitDoes("merge", "left", "-m", "Merge")

	for _, side := range []string{"left", "right"} {
		contains(t, c.ok("toc", `{"subtree_root":"Payments"}`), "Added "+side)
		contains(t, c.ok("toc", `{"subtree_root":"Attic"}`), "Move "+side)
		contains(t, c.ok("node_get", `{"node_id":"Edit `+side+`"}`), "Edited on the "+side)
		contains(t, c.ok("node_get", `{"node_id":"Verify `+side+`"}`), "checker-"+side)
	}
	lacks(t, c.ok("toc", `{"subtree_root":"Payments"}`), "Move")
	if status := u.gitDoes("status", "--porcelain", "--ignored"); status != "" {
		t.Errorf("reading changed the files:\n%s", status)
	}
	// The two that were added have one order key.
	contains(t, c.ok("node_create", `{"parent":"Payments","title":"Between","position":6}`), "1-7. ")
}

func TestEachWorktreeHasItsOwnNotes(t *testing.T) {
	u, _ := newNotedRepository(t)
	branch := *u
	branch.dir = filepath.Join(u.home, "branch")
	u.gitDoes("worktree", "add", branch.dir)
	branch.editByHand("pay/pay.go", `"charge"`, `"charge-idempotent"`)
	contains(t, branch.run("", "drift").stdout, "Charge once")
	branch.ok("call", "node_update", `{"node_id":"Charge once","body":"A retry is safe."}`)
	branch.ok("call", "node_verify", `{"node_ids":["Charge once"]}`)

	texts := map[*user]string{u: "Never retry a charge.", &branch: "A retry is safe."}
	for in, other := range map[*user]*user{u: &branch, &branch: u} {
		event := fmt.Sprintf(`{"hook_event_name":"PostToolUse","cwd":%q,"tool_name":"Read","tool_input":{"file_path":%q}}`, in.dir, filepath.Join(in.dir, "pay/pay.go"))
		given := in.run(event, "hook", "claude-code").stdout
		contains(t, given, texts[in])
		lacks(t, given, texts[other])
		in.ok("drift", "--strict")
	}
}

func TestASessionThatEntersAWorktreeCanMendThatOnesNote(t *testing.T) {
	u, server := newNotedRepository(t)
	event := func(dir, fields string) string {
		return u.run(fmt.Sprintf(`{"session_id":"one","cwd":%q,%s}`, dir, fields), "hook", "claude-code").stdout
	}
	event(u.dir, `"hook_event_name":"SessionStart","source":"startup"`)
	u.gitDoes("worktree", "add", "-b", "side", ".claude/worktrees/side")
	side := filepath.Join(u.dir, ".claude", "worktrees", "side")
	u.writeFile(".claude/worktrees/side/pay/pay.go", "package pay\n\ntype Gateway struct{}\n\nfunc (g *Gateway) Charge() { retry() }\n")
	told := event(side, `"hook_event_name":"PostToolUse","tool_name":"Edit","tool_input":{"file_path":"pay/pay.go"}`)
	contains(t, told, "Charge once", "outline-mcp call TOOL 'JSON' --as-model --project "+side)

	call := func(tool, arguments string) string {
		return u.ok("call", tool, arguments, "--as-model", "--project", side)
	}
	contains(t, call("node_update", `{"node_id":"Charge once","body":"Retry a charge.","verify":true}`), "verified")
	lacks(t, call("drift", `{}`), "Charge once")
	contains(t, server.ok("node_get", `{"node_id":"Charge once"}`), "Never retry a charge.")

	call("node_update", `{"node_id":"Attic","properties":{"protected":"true"}}`)
	contains(t, call("node_update", `{"node_id":"Attic","body":"Mine now."}`), "pending revision")
}

func TestARevertedCommitStaysReverted(t *testing.T) {
	u, c := newNotedRepository(t)
	c.ok("node_update", `{"node_id":"Charge once","body":"Always retry."}`)
	c.ok("node_create", `{"title":"Mistake"}`)
	u.commitWork("A mistake")
	u.gitDoes("revert", "--no-edit", "HEAD")

	c.ok("node_update", `{"node_id":"Edit left","body":"Later work."}`)
	contains(t, c.ok("node_get", `{"node_id":"Charge once"}`), "Never retry")
	lacks(t, c.ok("toc", `{}`), "Mistake")
	if changed := u.gitDoes("status", "--porcelain"); changed != " M \".outline/Payments/Edit left.md\"\n" {
		t.Errorf("git status:\n%s", changed)
	}
}

func TestAFreshCloneAnswersAtOnce(t *testing.T) {
	u, _ := newNotedRepository(t)
	teammate := newUser(t)
	teammate.gitDoes("clone", "-c", "core.autocrlf=true", u.dir, ".")
	contains(t, teammate.ok("recall", "may", "I", "retry", "a", "charge"), "Never retry a charge.")
	teammate.ok("drift", "--strict")
}

func TestAnExportRefusesToUndoAGitRevert(t *testing.T) {
	u := newUser(t).with("OUTLINE_MCP_BOOK=team")
	u.gitDoes("init")
	u.ok("import", u.writeFile("../Rules.md", "Never retry."))
	export := []string{"export", "--format", "folder", "--out", "team"}
	u.ok(export...)
	u.commitWork("Export")
	u.ok("call", "node_update", `{"node_id":"Rules","body":"Always retry."}`)
	u.ok(export...)
	u.commitWork("A mistake")
	u.gitDoes("revert", "--no-edit", "HEAD")

	u.ok("import", "team")
	contains(t, u.fails(1, export...), "Rules.md went back", "import the folder with --force")
	u.ok("import", "team", "--force")
	contains(t, u.ok(export...), "0 files written")
	contains(t, u.ok("show", "Rules"), "Never retry.")
}
