package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// newFolderUser returns a user whose project keeps its notes in ./notes, as the book "notes".
func newFolderUser(t *testing.T) *user {
	t.Helper()
	u := newUser(t)
	u.writeFile(".outline-book", "./notes\n")
	u.ok("call", "node_batch_create", `{"nodes":[{"key":"o","title":"Ops","node_type":"section"},
		{"parent":"@o","title":"Deploys","body":"We deploy on Tuesdays.","properties":{"inject":"true"}},
		{"parent":"@o","title":"Backups","body":"Nightly, to tape."},{"title":"Ideas","node_type":"section"}]}`)
	return u
}

func (u *user) editByHand(name, find, with string) {
	u.t.Helper()
	text := readPage(u.t, filepath.Join(u.dir, name))
	contains(u.t, text, find)
	u.writeFile(name, strings.Replace(text, find, with, 1))
}

func (u *user) dropMirrors() {
	u.t.Helper()
	if err := os.RemoveAll(filepath.Join(u.home, "data", "outline-mcp", "folders")); err != nil {
		u.t.Fatal(err)
	}
}

// startOf returns what a client's hook adds at the start of a conversation.
func (u *user) startOf(client string) string {
	u.t.Helper()
	o := u.run(fmt.Sprintf(`{"hook_event_name":"SessionStart","cwd":%q}`, u.dir), "hook", client)
	if o.stderr != "" {
		u.t.Errorf("the hook complained: %s", o.stderr)
	}
	return o.stdout
}

func TestAdoptListsWhatAProjectHasAndIsSafeToRunAgain(t *testing.T) {
	u := newUser(t)
	for name, text := range map[string]string{
		"AGENTS.md": "# Rules\nOne approval.\n", "CLAUDE.md": "@AGENTS.md\n", "api/AGENTS.md": "Version the API.\n",
		".cursor/rules/go.mdc": "---\nalwaysApply: true\n---\nWrap errors.\n", ".claude/rules/style.md": "Use tabs.\n",
		"docs/deploy.md": "# Deploying\nFrom main.\n", "node_modules/x/docs/a.md": "Not ours.\n",
	} {
		u.writeFile(name, text)
	}
	before := filesUnder(t, u.dir)
	contains(t, u.ok("adopt", "--dry-run"), "Dry run", "./docs")
	sameFiles(t, before, u.dir)

	contains(t, u.ok("adopt"), "cursor-rules", "claude-rules", "Left out CLAUDE.md: it only repeats AGENTS.md", "New notes go to")
	contains(t, readPage(t, filepath.Join(u.dir, ".outline-book")), "\n./.outline\n./.cursor/rules\n./.claude/rules\n./AGENTS.md\n./api/AGENTS.md\n./docs\n")
	contains(t, u.ok("shelf"), ".cursor/rules", "Notes on project")
	contains(t, u.ok("recall", "deploying"), "From main.")

	// Each client gets the rules that it does not load by itself.
	claude, codex := u.startOf("claude-code"), u.startOf("codex")
	contains(t, claude, "Wrap errors.")
	lacks(t, claude, "One approval.", "Use tabs.", "Version the API.")
	contains(t, codex, "Wrap errors.", "Use tabs.")
	lacks(t, codex, "One approval.")

	u.editByHand(".outline-book", "./docs", "# ./docs")
	before = filesUnder(t, u.dir)
	contains(t, u.ok("adopt"), "Nothing to add")
	sameFiles(t, before, u.dir)
	u.writeFile("GEMINI.md", "Be brief.\n")
	u.ok("adopt", "--notes", "my notes")
	contains(t, readPage(t, filepath.Join(u.dir, ".outline-book")), "\n./my notes\n./.outline\n", "# ./docs\n./GEMINI.md\n")
	contains(t, u.fails(1, "adopt", "--notes", "../elsewhere"), "inside")
}

func TestTheToolsWorkOnAFolderBook(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		u.writeFile(".outline-book", "./notes\n./docs\nteam\n")
		u.writeFile("docs/guide.md", "Intro.\n\n# Install\nRun it.\n")
		u.ok("call", "init", `{"slug":"team","title":"Team"}`)
		c := u.connect()
		for _, step := range [][3]string{
			{"node_create", `{"title":"Ops","node_type":"section"}`, "book: notes"},
			{"node_create", `{"title":"Deploys","parent":"Ops","body":"On Tuesdays."}`, "1-1"},
			{"node_create", `{"title":"Backups","body":"To tape."}`, "version: 4"},
			{"snapshot_create", `{"label":"first"}`, "first"},
			{"link_add", `{"from":"Deploys","to":"Backups","rel":"see_also"}`, "see_also"},
			{"revision_propose", `{"node_id":"Deploys","body":"On Fridays."}`, "Deploys"},
			{"revisions_pending", `{}`, "Deploys"},
			{"revision_approve", `{"node_id":"Deploys"}`, "Deploys"},
			{"node_verify", `{"node_ids":["Deploys"]}`, "Deploys"},
			{"node_move", `{"node_id":"Backups","action":"move","new_parent":"Ops"}`, "1-2"},
			{"undo", `{"version":9}`, "Backups"},
			{"node_history", `{"node_id":"Deploys"}`, "Fridays"},
			{"search", `{"query":"install"}`, "docs"},
			{"snapshot_restore", `{"timestamp":"first"}`, "Restored"},
			{"node_get", `{"node_id":"Deploys"}`, "On Tuesdays."},
			{"import", `{"content":"# Style\nShort lines.","format":"markdown"}`, "Style"},
			{"book_update", `{"slug":"notes","title":"Our notes"}`, "Our notes"},
			{"book_stats", `{}`, "Our notes"},
			{"shelf", `{}`, filepath.Join("project", "docs")},
		} {
			contains(t, c.ok(step[0], step[1]), step[2])
		}
		contains(t, c.refused("book_delete", `{"slug":"notes","dry_run":true}`), "kept as files")
		contains(t, c.refused("node_update", `{"book":"docs","node_id":"Install","body":"x"}`), "docs/guide.md:3")
		contains(t, c.refused("node_move", `{"book":"docs","node_id":"Install","action":"remove","dry_run":true}`), "docs/guide.md:")
		contains(t, u.ok("doctor"), "Folder notes: ")
	})
}

func TestARunningServerFollowsTheFilesAndOutlivesItsMirror(t *testing.T) {
	u := newFolderUser(t)
	c := u.connect()
	contains(t, c.ok("search", `{"query":"Tuesdays"}`), "Deploys")
	u.editByHand("notes/Ops/Deploys.md", "Tuesdays", "Saturday")
	contains(t, c.ok("search", `{"query":"Saturday"}`), "Deploys")
	contains(t, c.refused("node_update", `{"node_id":"Deploys","body":"x","if_version":2}`), "changed")

	u.dropMirrors()
	c.ok("node_update", `{"node_id":"Backups","append":" And to disk."}`)
	u.ok("call", "node_update", `{"node_id":"Backups","append":" And to the cloud."}`)
	contains(t, c.ok("node_get", `{"node_id":"Backups"}`), "Nightly, to tape. And to disk. And to the cloud.")

	u.writeFile("docs/new.md", "Fresh.\n")
	u.writeFile(".outline-book", "./notes\n./docs\n")
	contains(t, c.ok("search", `{"query":"fresh"}`), "new")
}

func TestABrokenFileIsNamedEverywhereAndNotDelivered(t *testing.T) {
	u := newFolderUser(t)
	u.editByHand("notes/Ops/Deploys.md", "We deploy on Tuesdays.", "<<<<<<< HEAD\nOn Tuesdays.\n=======\nOn Fridays.\n>>>>>>> other")
	const named = "notes/Ops/Deploys.md: it has conflict markers"
	start, doctor := u.startOf("claude-code"), u.run("", "doctor")
	for _, text := range []string{start, doctor.stdout, u.ok("call", "book_lint"), u.fails(1, "copy", "--from", "./notes")} {
		contains(t, text, named)
	}
	for _, text := range []string{
		u.ok("context"), u.ok("call", "select_book"), u.ok("call", "recall", `{"prompt":"deploy"}`), u.ok("call", "search", `{"query":"deploy"}`),
		u.ok("toc"), u.ok("call", "node_query"), u.ok("call", "snapshot_create"), u.ok("call", "dump", `{"output_dir":"out"}`),
		u.run("", "export").stderr,
	} {
		contains(t, text, named)
	}
	if drift := u.run("", "drift", "--strict"); drift.status != 1 || !strings.Contains(drift.stderr, named) {
		t.Errorf("drift --strict overlooks the file: %+v", drift)
	}
	for _, tool := range []string{"node_get", "node_history"} {
		contains(t, u.fails(1, "call", tool, `{"node_id":"Deploys"}`), "It may be in a broken file", "notes/Ops/Deploys.md")
	}
	contains(t, u.fails(1, "call", "node_update", `{"node_id":"Deploys","body":"x"}`), "It may be in a broken file")
	lacks(t, start, "Tuesdays", "Fridays")
	contains(t, doctor.stderr, "1 problem")
	contains(t, u.ok("show", "Backups"), "to tape")
	contains(t, u.serveHTTP("--book", "./notes").client("").get("/ui/book/notes/health", http.StatusOK), named)

	for i := range 6 {
		u.writeFile(fmt.Sprintf("notes/bad-%02d.md", i), "<<<<<<< HEAD\nA\n=======\nB\n>>>>>>> other\n")
	}
	contains(t, u.ok("context"), "Warning: so are those of 2 more broken files.")
	contains(t, u.ok("call", "toc", "--max-reply", "1000"), "more warnings not shown", "Backups")
	contains(t, u.ok("call", "search", `{"query":"tape"}`, "--max-reply", "1000"), "more warnings not shown", "Backups")
	contains(t, u.fails(1, "show", "Deploys"), " and 6 more.")
}

func TestAProjectCannotNameAFolderOutsideItself(t *testing.T) {
	u := newUser(t)
	u.writeFile("../private/diary.md", "---\ninject: true\n---\nDear diary.\n")
	if err := os.Symlink("../private", filepath.Join(u.dir, "door")); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"../private", "~/private", "x=" + filepath.Join(u.home, "private"), "./door", "./door/diary.md"} {
		u.writeFile(".outline-book", line)
		contains(t, u.fails(1, "toc"), "outside the project")
		contains(t, u.ok("shelf"), "Warning: ", "outside the project")
		lacks(t, u.run(`{"hook_event_name":"SessionStart"}`, "hook", "claude-code").stdout, "Dear diary")
	}
	contains(t, u.ok("show", "--book", "../private", "diary"), "Dear diary.")
}

func TestAConflictInTheListOfLayersIsNamed(t *testing.T) {
	u := newUser(t)
	u.writeFile(".outline-book", "./notes\n<<<<<<< HEAD\n./docs\n=======\n./adr\n>>>>>>> other\n")
	for _, text := range []string{u.ok("shelf"), u.run("", "doctor").stderr, u.fails(1, "adopt")} {
		contains(t, text, ".outline-book: line 2: it has conflict markers")
	}
}

func TestAnHTTPCallerReachesAFolderOnlyByItsSlug(t *testing.T) {
	u := newFolderUser(t)
	private := filepath.Dir(u.writeFile("private/diary.md", "Dear diary.\n"))
	c := u.serveHTTP("--book", "team=./notes").client("").initialized()
	contains(t, c.ok("node_get", `{"node_id":"Backups"}`), "to tape")
	contains(t, c.get("/ui/book/team", http.StatusOK), "Deploys")
	for _, layer := range []string{"./private", private, "x=./private"} {
		c.refused("toc", fmt.Sprintf(`{"book":%q}`, layer))
		c.refused("select_book", fmt.Sprintf(`{"book":%q}`, layer))
		request := requestLine(1, "tools/call", callParams("search", `{"query":"diary"}`))
		_, _, body := c.do(c.newRequest(http.MethodPost, "/mcp?also="+url.QueryEscape(layer), strings.NewReader(request)))
		lacks(t, body, "Dear")
	}
}

func TestAStoredBookMovesIntoAFolderAndBack(t *testing.T) {
	u := newUser(t)
	original, err := filepath.Abs("testdata/format-1/team.json")
	if err != nil {
		t.Fatal(err)
	}
	u.ok("import", "--book", "team", original)
	want := u.ok("export", "--book", "team")
	u.ok("export", "--book", "team", "--format", "folder", "--out", "notes")
	written := filesUnder(t, u.dir)
	u.ok("copy", "--from", "back=./notes")
	for _, layer := range []string{"./notes", "back"} {
		if difference := cmp.Diff(nodesOf(t, want), nodesOf(t, u.ok("export", "--book", layer))); difference != "" {
			t.Errorf("%s differs (-stored +moved):\n%s", layer, difference)
		}
	}
	sameFiles(t, written, u.dir)
}

func TestAFolderExportKeepsTheBooksSettings(t *testing.T) {
	u := newUser(t)
	u.ok("call", "init", `{"slug": "team", "title": "Team"}`)
	u.ok("call", "book_update", `{"slug": "team", "review_rules": true, "archived": true}`)
	u.ok("export", "--book", "team", "--format", "folder", "--out", "notes")
	reply := u.ok("call", "--book", "./notes", "book_update", `{"slug": "notes", "title": "Team"}`)
	contains(t, reply, "No change", "archived true, review_rules true")
}

// nodesOf returns the text of an export from its title on.
func nodesOf(t *testing.T, export string) string {
	t.Helper()
	var book struct {
		Title    string
		MaxDepth int `json:"max_depth"`
		Nodes    json.RawMessage
	}
	if err := json.Unmarshal([]byte(export), &book); err != nil || len(book.Nodes) < 3 {
		t.Fatalf("no nodes in %.200s: %v", export, err)
	}
	return fmt.Sprintln(book.Title, book.MaxDepth, string(book.Nodes))
}

// testdata/folder-1 holds a project as this format wrote it, and the export of its
// book without the times of edits, which files do not hold. Neither ever changes.
func TestTheFrozenFolderBookOpensWhole(t *testing.T) {
	u := newUser(t)
	if err := os.CopyFS(u.dir, os.DirFS("testdata/folder-1/project")); err != nil {
		t.Fatal(err)
	}
	frozen := filesUnder(t, u.dir)
	export := regexp.MustCompile(`(?m)^ *"updated_at": .*\n`).ReplaceAllString(u.ok("export"), "")
	if difference := cmp.Diff(readPage(t, "testdata/folder-1/team.json"), export); difference != "" {
		t.Errorf("the export is (-frozen +now):\n%s", difference)
	}
	u.ok("doctor")
	sameFiles(t, frozen, u.dir)
	contains(t, u.ok("call", "node_create", `{"title":"Added later","parent":"Style","position":1}`), "Created: 2-2. ")
}

func TestTheAccessListCoversAFolderByItsSlug(t *testing.T) {
	u := newFolderUser(t)
	reader, stranger := u.addAccess("ada", "--role", "read", "--books", "team"), u.addAccess("bob", "--role", "write", "--books", "other")
	server := u.serveHTTP("--book", "team=./notes")
	const read, write = `{"book":"team","node_id":"Backups"}`, `{"book":"team","title":"New"}`
	contains(t, server.client(reader).ok("node_get", read), "to tape")
	before := filesUnder(t, u.dir)
	for _, token := range []string{reader, stranger} {
		if _, err := server.client(token).call("node_create", write); err == nil {
			t.Error("a write was let through")
		}
	}
	server.client(stranger).refused("node_get", read)
	lacks(t, server.client(stranger).ok("shelf", `{}`), "team", "notes")
	sameFiles(t, before, u.dir)
}

func TestAFolderBookIsNotExportedIntoItself(t *testing.T) {
	u := newFolderUser(t)
	before := filesUnder(t, u.dir)
	contains(t, u.fails(1, "export", "--format", "folder"), "is the folder ./notes already")
	contains(t, u.fails(1, "export", "--format", "folder", "--force", "--out", "notes/Ops/new"), "is the folder ./notes already")
	sameFiles(t, before, u.dir)
	contains(t, u.ok("export", "--format", "folder", "--out", "copy"), "4 files written")
}

func TestASnapshotIsRestoredBesideADocumentThatWasChangedBack(t *testing.T) {
	u := newFolderUser(t)
	u.writeFile("notes/README.md", "Read this.\n")
	u.ok("call", "snapshot_create", `{"label":"good"}`)
	u.editByHand("notes/README.md", "this", "that")
	u.ok("call", "node_update", `{"node_id":"Backups","body":"Never."}`)
	contains(t, u.fails(1, "call", "snapshot_restore", `{"timestamp":"good"}`), "notes/README.md:1")
	u.editByHand("notes/README.md", "that", "this")
	u.ok("call", "snapshot_restore", `{"timestamp":"good"}`)
	contains(t, u.fileText("notes/Ops/Backups.md"), "Nightly")
}

func TestAMistypedFolderIsNamed(t *testing.T) {
	u := newUser(t)
	u.writeFile(".outline-book", "./notes\n./dcos\n")
	start := u.startOf("codex")
	contains(t, start, "./dcos does not exist")
	lacks(t, start, "./notes does not exist")
	contains(t, u.fails(1, "toc", "--book", "docs/"), "as in ./docs/")
	contains(t, u.ok("toc", "--book", "../nowhere"), "../nowhere does not exist")
}

func TestTheListOfLayersIsNoLinkToAnotherFile(t *testing.T) {
	u := newUser(t)
	private := u.writeFile("../private/token", "hunter2\n")
	u.linkFile(".outline-book", private)
	for _, command := range []string{"toc", "adopt"} {
		refusal := u.fails(1, command)
		contains(t, refusal, "leads outside the project")
		lacks(t, refusal, "hunter2")
	}
	if text := readPage(t, private); text != "hunter2\n" {
		t.Errorf("adopt wrote %q through the link", text)
	}
}

func TestTheMirrorOfAFolderThatIsGoneIsNamed(t *testing.T) {
	const gone = "folders that are gone"
	u := newFolderUser(t)
	worktree := filepath.Dir(u.writeFile("worktree/guide.md", "Text.\n"))
	u.ok("toc", "--book", "./worktree")
	lacks(t, u.ok("doctor"), gone)
	if err := errors.Join(os.RemoveAll(worktree), os.RemoveAll(filepath.Join(u.dir, "notes"))); err != nil {
		t.Fatal(err)
	}
	report := u.ok("doctor")
	contains(t, report, gone, ", of "+worktree+"\n")
	lacks(t, report, ", of "+filepath.Join(u.dir, "notes"))
	contains(t, u.run("a pasted secret", "purge", "--all-books").stdout, gone)
}
