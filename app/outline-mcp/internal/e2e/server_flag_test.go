package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newLaptop returns a user with a project of the book team, who has only a server's URL and a token.
func newLaptop(t *testing.T, server, token string) *user {
	t.Helper()
	u := newUser(t).with("OUTLINE_MCP_SERVER="+server, "OUTLINE_MCP_TOKEN="+token)
	u.writeFile(".outline-book", "team\n")
	t.Cleanup(func() {
		if _, err := os.Stat(u.embeddedStore()); err == nil {
			t.Error("the laptop made a store of its own")
		}
	})
	return u
}

func (u *user) sessionStart() outcome {
	return u.run(`{"hook_event_name":"SessionStart","source":"startup"}`, "hook", "claude-code")
}

func TestALaptopWorksThroughTheServer(t *testing.T) {
	admin := newUser(t)
	admin.addProtectedRule()
	admin.ok("call", "init", `{"slug":"private","title":"Salaries"}`)
	agentToken, personToken := admin.addAccess("ada-agent", "--role", "write", "--books", "team"), admin.addAccess("ada", "--role", "review")
	server := admin.serveHTTP()
	agent, person := newLaptop(t, server.url, agentToken), newLaptop(t, server.url+"/mcp/", personToken+"\r\n")

	contains(t, agent.ok("call", "node_create", `{"title":"Refunds","body":"A refund needs an idempotency key.","properties":{"applies_to":"api/**"}}`), "book: team")
	contains(t, agent.ok("recall", "refund", "idempotency", "key"), "A refund needs")
	contains(t, agent.ok("recall", "--for", "api/orders.go"), "A refund needs")
	contains(t, agent.sessionStart().stdout, "Run the tests.")
	lacks(t, agent.ok("shelf"), "private", "Salaries")
	contains(t, agent.fails(1, "toc", "--book", "private"), "not found")

	contains(t, agent.ok("call", "node_update", `{"node_id":"1","body":"Run all tests."}`), "pending revision")
	contains(t, agent.fails(1, "review", "approve", "1"), "protected", "a token of the role review")
	contains(t, person.ok("review"), "ada-agent (authenticated)", "+Run all tests.")
	contains(t, person.fails(1, "review", "approve", "1", "--if-version", "2"), "changed in version")
	contains(t, person.ok("review", "approve", "1"), "Approved and applied")
	contains(t, person.ok("call", "book_history", `{"limit":1}`), "ada (authenticated)")
	contains(t, agent.sessionStart().stdout, "Run all tests.")

	copies := filepath.Join(agent.home, ".cache", "outline-mcp", "server-books", "*", "*")
	files, _ := filepath.Glob(copies)
	if len(files) != 1 || os.WriteFile(files[0], []byte("damaged"), 0o600) != nil {
		t.Fatalf("the laptop's copies are %q", files)
	}
	contains(t, agent.sessionStart().stdout, "Run all tests.")

	admin.ok("access", "revoke", "ada-agent")
	contains(t, agent.fails(1, "recall", "refund"), "refuses the token in OUTLINE_MCP_TOKEN")
	if o := agent.sessionStart(); o.status != 0 {
		t.Errorf("the hook of a revoked token: %+v", o)
	} else {
		lacks(t, o.stdout, "tests")
	}
	if files, _ = filepath.Glob(copies); len(files) > 0 {
		t.Errorf("the laptop keeps %q", files)
	}
}

func TestARefusedTokenLeavesNoBookOnTheLaptop(t *testing.T) {
	admin := newUser(t)
	admin.ok("call", "init", `{"slug":"team","title":"Team"}`)
	admin.ok("call", "init", `{"slug":"leads","title":"Pay"}`)
	token := admin.addAccess("ada", "--role", "write")
	laptop := newLaptop(t, admin.serveHTTP().url, token)
	laptop.writeFile(".outline-book", "team\nleads\n")
	copies := func() []string {
		files, _ := filepath.Glob(filepath.Join(laptop.home, ".cache", "outline-mcp", "server-books", "*", "*"))
		return files
	}
	laptop.sessionStart()
	if len(copies()) != 2 {
		t.Fatalf("the laptop's copies are %q", copies())
	}
	admin.ok("access", "revoke", "ada")
	laptop.sessionStart()
	if len(copies()) > 0 {
		t.Errorf("the laptop keeps %q", copies())
	}
}

func TestAHookPromisesOnlyWhatTheServersToolsCanDo(t *testing.T) {
	admin := newUser(t)
	admin.ok("call", "init", `{"slug":"team","title":"Team"}`)
	token := admin.addAccess("ada", "--role", "write")
	for layers, want := range map[string]string{"./notes\nteam\n": `Pass book: \"team\" to`, "./notes\n": `Book: notes`} {
		laptop := newLaptop(t, admin.serveHTTP().url, token)
		laptop.writeFile("notes/First.md", "Text.\n")
		laptop.writeFile(".outline-book", layers)
		start := laptop.sessionStart().stdout
		contains(t, start, want, `cannot reach book \"notes\"`, "--as-model")
		lacks(t, start, "Without book", `Pass book: \"notes\"`)
	}
}

func TestTheCommandThatReviewPrintsReachesTheSameBook(t *testing.T) {
	admin := newUser(t)
	store := "sqlite:" + filepath.Join(admin.home, "other store.db")
	onStore := admin.with("OUTLINE_MCP_DATABASE_URL=" + store)
	onStore.ok("call", "init", `{"slug":"team","title":"Team"}`)
	token := onStore.addAccess("ada", "--role", "review")
	reviewer := admin.with("OUTLINE_MCP_TOKEN=" + token)
	for title, flags := range map[string][]string{
		"Stored": {"--book", "team", "--database-url", store},
		"Served": {"--book", "team", "--server", onStore.serveHTTP().url},
		"Filed":  {"--book", "./notes"},
	} {
		place := flags[:2]
		onStore.ok(append([]string{"call", "node_create", `{"title":"` + title + `","properties":{"protected":"true"}}`}, place...)...)
		onStore.ok(append([]string{"call", "node_update", `{"node_id":"` + title + `","body":"New."}`, "--as-model"}, place...)...)
		_, hint, _ := strings.Cut(reviewer.ok(append([]string{"review", "show", title}, flags...)...), "To decide: ")
		contains(t, reviewer.runBlocks([]string{strings.TrimSuffix(hint, " (or reject)\n")}), "Approved and applied")
	}
}

func TestACallGoesToWhereItsBookIs(t *testing.T) {
	admin := newUser(t)
	admin.ok("call", "init", `{"slug":"team","title":"Team"}`)
	admin.ok("call", "init", `{"slug":"notes","title":"The server's notes"}`)
	token := admin.addAccess("ada", "--role", "write")
	laptop := newLaptop(t, admin.serveHTTP().url, token)
	laptop.writeFile("notes/First.md", "Text.\n")

	laptop.writeFile(".outline-book", "notes=./notes\nteam\n")
	laptop.ok("call", "node_create", `{"title":"By default"}`)
	laptop.ok("call", "node_create", `{"book":"team","title":"For all"}`)
	laptop.ok("call", "book_update", `{"slug":"team","title":"Our team"}`)
	laptop.writeFile(".outline-book", "team\nnotes=./notes\n")
	laptop.ok("call", "node_create", `{"book":"notes","title":"By name"}`)

	contains(t, laptop.ok("toc", "--book", "./notes"), "By default", "By name")
	contains(t, admin.ok("toc", "--book", "team"), "Our team", "For all")
	lacks(t, admin.ok("toc", "--book", "notes"), "By default", "By name")
}

func TestAServerThatCannotBeUsedIsExplained(t *testing.T) {
	admin := newUser(t)
	admin.addProtectedRule()
	token := admin.addAccess("ada", "--role", "read")
	server := admin.serveHTTP()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, "/login", http.StatusFound)
		}
		_, _ = w.Write([]byte("<html>Welcome</html>"))
	}))
	defer elsewhere.Close()
	for _, c := range []struct {
		server, token, says string
		args                []string
	}{
		{server.url, "", "wants a token", []string{"call", "toc"}},
		{server.url, "", "wants a token", []string{"shelf"}},
		{server.url, "Added ada.\n" + token, "several lines", []string{"call", "toc"}},
		{server.url, token, "read-only", []string{"call", "node_create", `{"title":"A"}`}},
		{server.url, token, "read-only", []string{"review", "reject", "1"}},
		{server.url, token, `unknown tool "tok"`, []string{"call", "tok"}},
		{server.url, token, "JSON object", []string{"call", "toc", "[1]"}},
		{server.url, token, "needs the store itself", []string{"access", "list"}},
		{server.url + "/mcp/team", token, "--book", []string{"call", "toc"}},
		{"notes.example", token, "the server's URL", []string{"call", "toc"}},
		{"", token, "the server's URL", []string{"call", "toc"}},
		{elsewhere.URL, token, "redirects to", []string{"call", "toc"}},
		{elsewhere.URL, token, "not that of outline-mcp", []string{"recall", "tests"}},
	} {
		message := newLaptop(t, c.server, c.token).fails(1, c.args...)
		contains(t, message, c.says)
		lacks(t, message, token, "tool failed")
	}
}
