package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
)

// commandsOn returns the commands of a page, as a click selects them.
func (b *browser) commandsOn(page string) []string {
	b.t.Helper()
	b.goTo(chromedp.Navigate(page))
	return evaluate[[]string](b, `[...document.querySelectorAll('.command')].map(c => (getSelection().selectAllChildren(c), getSelection().toString()))`)
}

// paste runs a line in the user's shell.
func (u *user) paste(line string) {
	u.t.Helper()
	shell := exec.CommandContext(u.t.Context(), "sh", "-c", line)
	shell.Dir, shell.Env = u.dir, u.with("PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH")).env
	if output, err := shell.CombinedOutput(); err != nil {
		u.t.Fatalf("%s: %v\n%s", line, err, output)
	}
}

// fillReviewQueue gives the book "team" a revision, a stale one, one that is archived, and a protected draft.
func (u *user) fillReviewQueue() {
	c := u.connect()
	for _, title := range []string{"Plain", "Stale", "Old"} {
		c.ok("node_create", fmt.Sprintf(`{"title": %q, "body": "Before."}`, title))
		c.ok("revision_propose", fmt.Sprintf(`{"node_id": %q, "body": "After."}`, title))
	}
	c.ok("node_update", `{"node_id": "Stale", "body": "Meanwhile."}`)
	c.ok("node_update", `{"node_id": "Old", "status": "archived"}`)
	u.ok("call", "node_create", `{"title": "Locked", "properties": {"protected": "true"}}`)
	c.ok("node_create", `{"title": "Draft", "parent": "Locked"}`)
}

// reviewer reads the book "team" in a browser, and pastes its commands into a shell.
type reviewer struct {
	*browser
	server *httpServer
	shell  *user
}

func (r reviewer) version() int {
	page := r.server.client(r.password).get("/ui/book/team", http.StatusOK)
	number, _ := strconv.Atoi(regexp.MustCompile(`version (\d+)`).FindStringSubmatch(page)[1])
	return number
}

// paste runs a command, which must make one new version on the server.
func (r reviewer) paste(line string) {
	r.t.Helper()
	before := r.version()
	r.shell.paste(line)
	if r.version() != before+1 {
		r.t.Fatalf("%s did not change the server's book", line)
	}
}

func (r reviewer) undoCommands(version int) []string {
	return r.commandsOn(fmt.Sprint(r.server.url, "/ui/book/team/history/", version))
}

// decisions counts the commands for fillReviewQueue. The archived node's revision can only be rejected.
const decisions = 7

// decideAndUndo pastes one command of the review page, and then the undo of that.
func (r reviewer) decideAndUndo(which int) {
	r.t.Helper()
	commands := r.commandsOn(r.server.url + "/ui/book/team/review")
	if len(commands) != decisions {
		r.t.Fatalf("the review page shows %q", commands)
	}
	r.paste(commands[which])
	r.paste(r.undoCommands(r.version())[0])
}

func (r reviewer) pasteEveryCommand() {
	r.t.Helper()
	filled := r.version()
	for which := range decisions {
		r.decideAndUndo(which)
	}
	undone := 0
	for version := 2; version <= filled; version++ { // oldest first, so that later changes are in the way of some
		for _, line := range r.undoCommands(version) {
			r.paste(line)
			undone++
		}
	}
	if undone == 0 || undone == filled-1 {
		r.t.Errorf("%d of %d versions had a command", undone, filled-1)
	}
}

func TestBrowserCommandsWorkAsPastedOnTheServersStoreOnly(t *testing.T) {
	b, home := openBrowser(t, ""), newUser(t)
	namesake := home.with("OUTLINE_MCP_BOOK=team")
	namesake.ok("call", "init", `{"slug": "team", "title": "Namesake"}`)
	namesake.fillReviewQueue()
	before := namesake.ok("shelf", "--json")

	// Each case has its own tester, so that its server ends with it.
	run := func(name string, test func(t *testing.T, b *browser, reader *user)) {
		t.Run(name, func(t *testing.T) {
			reader := home.with()
			reader.t, b.t = t, t
			test(t, b, reader)
			if after := reader.ok("shelf", "--json"); after != before {
				t.Errorf("the default store changed from\n%s to\n%s", before, after)
			}
		})
	}
	newTeam := func(reader *user, store string) *user {
		owner := reader.with("OUTLINE_MCP_DATABASE_URL="+store, "OUTLINE_MCP_BOOK=team")
		owner.ok("migrate")
		owner.ok("call", "init", `{"slug": "team", "title": "Team"}`)
		owner.fillReviewQueue()
		return owner
	}

	run("embedded", func(_ *testing.T, b *browser, reader *user) {
		reviewer{b, newTeam(reader, "sqlite:kim's  $HOME.db").serveHTTP(), reader}.pasteEveryCommand()
	})
	run("postgres", func(t *testing.T, b *browser, reader *user) {
		store := postgrestest.URL(t)
		parsed, _ := url.Parse(store)
		password, hasPassword := parsed.User.Password()
		server := newTeam(reader, store).serveHTTP()
		if hasPassword {
			lacks(t, server.client("").get("/ui/review", 200), password+"@", "password=")
		}
		reviewer{b, server, reader.with("PGPASSWORD=" + password)}.decideAndUndo(0)
	})
	run("folder", func(t *testing.T, b *browser, reader *user) {
		reader.writeFile("team notes/Guide.md", "A document.\n")
		owner := reader.with("OUTLINE_MCP_BOOK=team=./team notes", "OUTLINE_MCP_DATABASE_URL=sqlite:other.db")
		owner.fillReviewQueue()
		server := owner.serveHTTP()
		reader.writeFile("team notes/Guide.md", "A document, which only an editor changes.\n")
		reader.dir = t.TempDir()
		reviewer{b, server, reader}.pasteEveryCommand()
	})
	run("import", func(t *testing.T, b *browser, reader *user) {
		owner := reader.with("OUTLINE_MCP_DATABASE_URL=sqlite:" + filepath.Join(t.TempDir(), "empty.db"))
		server := owner.serveHTTP()
		reader.dir = t.TempDir()
		reader.writeFile("Deploys.md", "From main.\n")
		reader.paste(b.commandsOn(server.url + "/ui/")[0])
		owner.ok("call", "init", `{"slug": "team", "title": "Team"}`)
		reader.paste(b.commandsOn(server.url + "/ui/book/team")[0])
		contains(t, b.goTo(chromedp.Navigate(server.url+"/ui/search?q=deploys")), "2 hits")
	})
	run("account", func(t *testing.T, _ *browser, reader *user) {
		owner := newTeam(reader, "sqlite:shared.db")
		token := owner.addAccess("ada", "--role", "review")
		const approveTheDraft = 5
		reviewer{openBrowser(t, token), owner.serveHTTP(), reader.with("OUTLINE_MCP_TOKEN=" + token)}.decideAndUndo(approveTheDraft)
	})
}
