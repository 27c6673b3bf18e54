//go:build cgo

package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type driftedAnchor struct {
	Book, ID, Title, Target, State, Diff string
	MovedTo                              string `json:"moved_to"`
	Suspect                              []string
}

// driftJSON runs the subcommand, which must exit with status.
func (u *user) driftJSON(status int, args ...string) []driftedAnchor {
	u.t.Helper()
	o := u.run("", append([]string{"drift", "--json"}, args...)...)
	var report struct{ Anchors []driftedAnchor }
	if err := json.Unmarshal([]byte(o.stdout), &report); err != nil || o.status != status {
		u.t.Fatalf("drift %q: %+v (%v)", args, o, err)
	}
	return report.Anchors
}

func titlesOf(anchors []driftedAnchor) string {
	var titles []string
	for _, anchor := range anchors {
		titles = append(titles, anchor.Title)
	}
	return strings.Join(titles, ", ")
}

func TestOneDriftCallExplainsTwentyNotes(t *testing.T) {
	const notes = 20
	write := func(u *user, limit int, call string) {
		for i := range notes {
			steps := strings.Repeat(fmt.Sprintf("\t%s(job, \"a step that takes up most of its line\")\n", call), 40)
			u.writeFile(fmt.Sprintf("f%d.go", i), fmt.Sprintf("package p\n\nfunc Run%d() {\n%s\twait(%d)\n}\n", i, steps, limit+i))
		}
	}
	u := newUser(t)
	write(u, 7000, "do")
	u.commitAll("Start")
	c := u.connect("--tools", "core")
	c.ok("init", `{"slug":"team","title":"Team"}`)
	for i := range notes {
		body := fmt.Sprintf("Job %d is safe to repeat.", i)
		if i%2 == 1 {
			body = fmt.Sprintf("It waits %d ms.", 7000+i)
		}
		c.ok("node_create", fmt.Sprintf(`{"title":"Note %c","body":%q,"anchors":["f%d.go#Run%[3]d"]}`, 'A'+i, body, i))
	}
	write(u, 8000, "try")
	u.commitAll("Wait longer")

	text := c.ok("drift", `{}`)
	entries := strings.Split(text, "\n## ")[1:]
	if len(entries) != notes || strings.Contains(text, "offset") {
		t.Fatalf("%d notes in:\n%s", len(entries), text)
	}
	for place, entry := range entries {
		contains(t, entry, "(id: ", " [changed], line 3\n", " by Kim on ", `"Wait longer"`, "\n-\tdo(job", "\n+\ttry(job")
		if i := 2*place + 1; i < notes {
			contains(t, entry, fmt.Sprintf("> It waits %d ms.", 7000+i), fmt.Sprintf(`Suspect: the note mentions "%d"`, 7000+i))
			contains(t, entry, fmt.Sprintf("\n-\twait(%d)\n", 7000+i), fmt.Sprintf("\n+\twait(%d)\n", 8000+i))
		} else {
			contains(t, entry, fmt.Sprintf("> Job %d is safe", 2*place-notes))
			lacks(t, entry, "Suspect")
		}
	}

	small := u.connect("--book", "team", "--max-reply", "2000")
	for shown := 0; shown < notes; {
		page := small.ok("drift", fmt.Sprintf(`{"offset":%d}`, shown))
		contains(t, page, "\n## "+strings.SplitN(entries[shown], "\n", 2)[0], "Wait longer")
		if shown += max(1, strings.Count(page, "\n## ")); shown < notes {
			contains(t, page, fmt.Sprint("offset: ", shown))
		}
	}
}

func TestAMovedNoteIsFoundAtItsNewPlace(t *testing.T) {
	u := newUser(t)
	c := newAnchoredBook(u)
	c.ok("node_update", `{"node_id":"1","clear":["properties"]}`)
	const moved = "bank/gate.go#Gateway.Charge"
	if err := os.Remove(filepath.Join(u.dir, "pay/pay.go")); err != nil {
		t.Fatal(err)
	}
	file := u.writeFile("bank/gate.go", payments)
	hook := func(tool string) string {
		event := `{"hook_event_name":"PostToolUse","session_id":%[1]q,"cwd":%[2]q,"tool_name":%[1]q,"tool_input":{"file_path":%[3]q}}`
		return u.run(fmt.Sprintf(event, tool, u.dir, file), "hook", "claude-code").stdout
	}
	contains(t, c.ok("node_get", `{"node_id":"1","format":"json"}`), `"state":"fresh","moved_to":"`+moved+`"`)
	contains(t, c.ok("node_query", `{"anchored_to":"bank"}`), "Charge once")
	contains(t, c.ok("outline", `{"patterns":["../bank"],"format":"signatures"}`), "error  [notes: 1. Charge once]")
	read := hook("Read")
	contains(t, read, "Never retry.", moved)
	lacks(t, read, "drifted")
	contains(t, c.ok("drift", `{}`), "0 notes", "1 note whose code only moved")
	if found := u.driftJSON(0); len(found) != 1 || found[0].State != "fresh" || found[0].MovedTo != moved {
		t.Errorf("%+v", found)
	}

	u.writeFile("bank/gate.go", strings.Replace(payments, "cents)", "2*cents)", 1))
	contains(t, hook("Edit"), "Charge once", "drifted")
	contains(t, u.run("", "drift", "--fix").stdout, "Stored 1 move in team (version 4).")
	found := u.driftJSON(1)
	if len(found) != 1 || found[0].Target != moved || found[0].State != "changed" || found[0].MovedTo != "" {
		t.Fatalf("after --fix: %+v", found)
	}
	contains(t, found[0].Diff, "-\treturn g.send(\"charge\", cents)\n+\treturn g.send(\"charge\", 2*cents)\n")
	contains(t, u.run("", "drift", "--fix").stdout, "No move to store.")
}

func TestOnlyVerifyingClearsDrift(t *testing.T) {
	u := newUser(t)
	c := newAnchoredBook(u)
	edited := strings.Replace(payments, "cents)", "2*cents)", 1)
	u.writeFile("pay/pay.go", edited)
	id := u.driftJSON(1)[0].ID
	contains(t, c.ok("toc", `{}`), "(drifted)")
	contains(t, c.ok("node_query", `{}`), "drifted")
	contains(t, c.ok("node_query", `{"format":"json"}`), `"drifted":true`)
	contains(t, c.ok("book_lint", `{"checks":["drifted_anchors"]}`), "(id: "+id[:8]+")")

	c.ok("node_update", `{"node_id":"1","anchors":["pay/pay.go#Refund","./pay/pay.go#Charge"]}`)
	c.ok("node_update", `{"node_id":"1","anchors":["pay/pay.go#Gateway.Charge"]}`)
	c.anchorIs("changed")
	contains(t, c.ok("node_update", `{"node_id":"1","body":"Charges double."}`), "still drifted", "verify: true")
	contains(t, c.ok("node_update", `{"node_id":"1","body":"Charges twice.","verify":true}`), "is verified", "version: 6)")
	c.anchorIs("fresh")
	lacks(t, c.ok("toc", `{}`), "drifted")
	c.ok("undo", `{"version":6}`)
	c.anchorIs("changed")
	contains(t, c.ok("node_get", `{"node_id":"1"}`), "Charges double.")

	u.writeFile("pay/pay.go", "package pay\n")
	u.writeFile("pay/gate.go", edited)
	c.ok("node_update", `{"node_id":"1","anchors":["pay/gate.go#Gateway.Charge"]}`)
	u.driftJSON(1)
	c.ok("node_batch_update", `{"updates":[{"node_id":"`+id+`","verify":true}]}`)
	u.driftJSON(0)
}

func TestAWriteSuggestsTheConstantThatANoteNames(t *testing.T) {
	u := newUser(t)
	c := newAnchoredBook(u)
	u.writeFile("pay/pay.go", payments+"\nconst MaxCents = 500\n")
	const suggestion = "names pay/pay.go#MaxCents"
	contains(t, c.ok("node_create", `{"title":"Cap","body":"Refund obeys MaxCents.","anchors":["pay/pay.go#Charge"]}`), suggestion+".")
	contains(t, c.ok("node_update", `{"node_id":"1","append":"At most MaxCents."}`), suggestion)
	lacks(t, c.ok("node_update", `{"node_id":"1","anchors":["pay/pay.go#Charge","pay/pay.go#MaxCents"]}`), suggestion)
	lacks(t, c.ok("node_update", `{"node_id":"Cap","anchors":["pay/pay.go"]}`), suggestion)
}

func TestDriftInAPullRequest(t *testing.T) {
	u := newUser(t).with("OUTLINE_MCP_BOOK=team")
	write := func(old, quiet, loud int) {
		u.writeFile("a/limits.go", fmt.Sprintf("package a\n\nconst Old = %d\nconst Quiet = %d\n", old, quiet))
		u.writeFile("b,c/limits.go", fmt.Sprintf("package b\n\nconst Loud = %d\n", loud))
	}
	write(10, 20, 30)
	u.commitAll("Start")
	u.ok("call", "init", `{"slug":"team","title":"Team"}`)
	u.ok("call", "node_batch_create", `{"nodes":[
		{"title":"Before","body":"It is 10.","anchors":["a/limits.go#Old"]},
		{"title":"Harmless","anchors":["a/limits.go#Quiet"]},
		{"title":"100%: wrong, now","body":"It is 30.\n::error::other","anchors":["b,c/limits.go#Loud"]}]}`)
	write(11, 20, 30)
	u.commitAll("On main")
	u.driftJSON(0, "--since", "HEAD")
	write(11, 21, 31)
	u.commitAll("On the branch")

	found := u.driftJSON(1, "--since", "HEAD~1")
	if titlesOf(found) != "100%: wrong, now, Harmless" || found[0].Book != "team" || !slices.Equal(found[0].Suspect, []string{"30"}) {
		t.Errorf("%+v", found)
	}
	if got := titlesOf(u.driftJSON(1, "a")); got != "Before, Harmless" {
		t.Errorf("in a: %s", got)
	}
	if found := u.driftJSON(0, "a", "--since", "HEAD~1", "--only", "suspect"); len(found) > 0 {
		t.Errorf("suspect in a: %+v", found)
	}
	lines := strings.Split(u.run("", "drift", "--since", "HEAD~1", "--format", "github").stdout, "\n")
	if len(lines) != 4 {
		t.Fatalf("want two annotations and the totals: %q", lines)
	}
	contains(t, lines[0], "::error file=b%2Cc/limits.go,line=3,title=Note%3A 100%25%3A wrong%2C now::", "%0A+const Loud = 31")
	contains(t, lines[1], "::warning file=a/limits.go,line=4,")

	contains(t, u.fails(1, "drift", "--since", "absent"), "no branch, tag or commit")
	contains(t, u.fails(1, "drift", "--since", ""), "blank")
	contains(t, u.fails(1, "drift", "--only", "changed"), "suspect")
	contains(t, u.fails(1, "drift", "--format", "xml"), "text, json or github")
	contains(t, u.fails(1, "drift", "absent"), "no file or folder")
	contains(t, u.fails(1, "drift", ".."), "outside the code root")
	contains(t, u.fails(1, "drift", "--book", "absent"), "absent")
}

const limits = "package a\n\nfunc Limit(n int) int {\n\treturn min(n*2, 100) + offset(n)\n}\n"

// newLimitNote adopts a project with one note, which is anchored to a/limits.go#Limit.
func newLimitNote(t *testing.T) *user {
	t.Helper()
	u := newUser(t)
	u.writeFile("a/limits.go", limits)
	u.ok("adopt")
	u.ok("call", "node_create", `{"title":"Cap","body":"It is at most 100.","anchors":["a/limits.go#Limit"]}`)
	return u
}

func TestDriftAfterAMoveThatNobodyStored(t *testing.T) {
	u := newLimitNote(t)
	u.commitAll("Start")
	u.writeFile("a/limits.go", "package a\n")
	u.writeFile("a/new.go", limits)
	u.commitAll("Move it")
	if found := u.driftJSON(0, "a/new.go#Limit"); len(found) != 1 {
		t.Errorf("at its new place: %+v", found)
	}
	contains(t, u.fails(1, "drift", "a/new.go#Limits"), "no such declaration", "nearest: Limit")

	u.writeFile("a/new.go", "package a\n")
	u.commitAll("Drop it")
	if found := u.driftJSON(1, "--since", "HEAD~1", "--only", "suspect"); found[0].State != "missing" {
		t.Errorf("dropped on the branch: %+v", found)
	}
	u.driftJSON(0, "--since", "HEAD")
}

func TestOnlySuspectWithoutTheAnchoredText(t *testing.T) {
	u := newLimitNote(t)
	u.writeFile("a/limits.go", strings.Replace(limits, "n*2", "n*3", 1))
	u.commitAll("Start")
	contains(t, u.ok("drift", "--only", "suspect"), "1 change could not be judged")
	u.driftJSON(1, "--only", "suspect", "--strict")

	u.writeFile("a/limits.go", strings.Replace(limits, "n*2", "n*4", 1))
	lacks(t, u.ok("drift", "--since", "HEAD", "--only", "suspect", "--strict"), "judged")
	u.writeFile("a/limits.go", strings.Replace(limits, "100", "50", 1))
	if found := u.driftJSON(1, "--since", "HEAD", "--only", "suspect"); !slices.Equal(found[0].Suspect, []string{"100"}) {
		t.Errorf("%+v", found)
	}
}

func TestAnAdoptedProjectWithoutGitHasOneCodeRoot(t *testing.T) {
	u := newLimitNote(t)
	below := *u
	below.dir = filepath.Join(u.dir, "a")
	if found := below.driftJSON(0, "--strict"); len(found) > 0 {
		t.Errorf("from a subfolder: %+v", found)
	}
}

func TestLineEndingsAreNoDriftInAFileWithoutAGrammar(t *testing.T) {
	u := newUser(t)
	u.ok("adopt")
	const lf, crlf = "host: a\nport: 80\n", "host: a\r\nport: 80\r\n"
	for i, checkouts := range [][2]string{{lf, crlf}, {crlf, lf}} {
		name := fmt.Sprintf("c%d.yaml", i)
		u.writeFile(name, checkouts[0])
		u.ok("call", "node_create", fmt.Sprintf(`{"title":%[1]q,"anchors":[%[1]q]}`, name))
		u.writeFile(name, checkouts[1])
	}
	// Version 0.1.0 hashed the bytes as they were.
	sum := sha256.Sum256([]byte(crlf))
	u.writeFile(".outline/old.md", fmt.Sprintf("---\noutline:\n  anchors:\n    - target: c1.yaml\n      fingerprint: \"%x\"\n      scheme: bytes-1\n---\nOld.\n", sum[:16]))
	contains(t, u.ok("drift", "--strict"), "0 drifted, 3 fresh")
	u.writeFile("c1.yaml", "host: a\r\nport: 81\r\n")
	if found := u.driftJSON(1); len(found) != 2 {
		t.Errorf("after an edit: %+v", found)
	}
}

func TestTheHookNamesAChangeAfterACutAndPaste(t *testing.T) {
	u := newLimitNote(t)
	u.commitAll("Start")
	edit := func(name, text string) string {
		const event = `{"hook_event_name":"PostToolUse","session_id":"s","cwd":%q,"tool_name":"Edit","tool_input":{"file_path":%q}}`
		return u.run(fmt.Sprintf(event, u.dir, u.writeFile(name, text)), "hook", "claude-code").stdout
	}
	const request = "Mend each"
	contains(t, edit("a/limits.go", "package a\n"), request)
	lacks(t, edit("a/limits.go", "package a\n\n"), request)
	lacks(t, edit("a/new.go", limits), request)
	contains(t, edit("a/new.go", strings.Replace(limits, "100", "50", 1)), request)
	lacks(t, edit("a/new.go", strings.Replace(limits, "100", "60", 1)), request)
}

func TestPagesShowHowCodeDrifted(t *testing.T) {
	const refund = "func Refund(cents int) error {\n\treturn send(\"refund\", cents, now())\n}\n"
	const charge = "package pay\n\nfunc Charge() error {\n\treturn send(\"debit\")\n}\n\n"
	u := newUser(t).with("OUTLINE_MCP_BOOK=team")
	u.writeFile("pay.go", charge+refund)
	u.commitAll("Start")
	u.ok("call", "init", `{"slug": "team", "title": "Team"}`)
	u.ok("call", "node_create", `{"title": "Charging", "body": "It sends \"debit\".", "anchors": ["pay.go#Charge", "pay.go#Refund"]}`)
	u.writeFile("pay.go", strings.Replace(charge, "debit", "capture", 1))
	u.writeFile("refund.go", "package pay\n\n"+refund)
	u.commitAll("Capture at once")

	c := u.serveHTTP("--code-root", ".").client("")
	for _, page := range []string{"/ui/book/team/search?q=%231", "/ui/book/team/health"} {
		contains(t, c.pageText(page), "pay.go#Charge changedSuspect", `mentions "debit"`, "by Kim", "Capture at once",
			"-\treturn send(\"debit\")", "+\treturn send(\"capture\")", "moved to refund.go#Refund")
	}
}

func TestTheHookFollowsWholeFoldersAndPatchFiles(t *testing.T) {
	const request = "Mend each"
	for script, drifts := range map[string]bool{
		"rm -rf a":    true,
		"git rm -r a": true,
		"sed -i s/100/50/ a/limits.go && git diff > p && git checkout a\ngit apply p": true,
		"git mv a b": false,
		"mkdir -p far/away\nmv a/limits.go far/away": false,
	} {
		u := newLimitNote(t)
		u.commitAll("Start")
		shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
		shell.Dir, shell.Env = u.dir, u.env
		if output, err := shell.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", script, err, output)
		}
		const event = `{"hook_event_name":"PostToolUse","session_id":"s","cwd":%q,"tool_name":"Bash","tool_input":{"command":%q}}`
		lastLine := script[strings.LastIndex(script, "\n")+1:]
		said := u.run(fmt.Sprintf(event, u.dir, lastLine), "hook", "claude-code").stdout
		if !strings.Contains(said, "limits.go") || strings.Contains(said, request) != drifts {
			t.Errorf("after %q the hook said: %s", script, said)
		}
	}
}

func TestAnAnchorToAFolderIsRefusedWithWhatToDo(t *testing.T) {
	u := newLimitNote(t)
	for _, folder := range []string{"a", "./a/"} {
		refusal := u.fails(1, "call", "node_create", fmt.Sprintf(`{"title": "The package", "anchors": [%q]}`, folder))
		contains(t, refusal, "is a folder", `applies_to to "a/**"`)
	}
}
