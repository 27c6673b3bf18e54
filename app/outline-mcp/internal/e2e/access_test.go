package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// addAccess returns the token of a new entry.
func (u *user) addAccess(name string, flags ...string) string {
	u.t.Helper()
	lines := strings.Split(strings.TrimSuffix(u.ok(append([]string{"access", "add", name}, flags...)...), "\n"), "\n")
	return lines[len(lines)-1]
}

// addProtectedRule makes the book team, whose node 1 is protected.
func (u *user) addProtectedRule() {
	u.t.Helper()
	u.ok("call", "init", `{"slug":"team","title":"Team"}`)
	u.ok("call", "node_create", `{"book":"team","title":"Push","body":"Run the tests.","properties":{"protected":"true","inject":"true"}}`)
}

// isAdmitted checks every door: the tools, the view, and that of --server.
func (c httpClient) isAdmitted(want bool) {
	c.t.Helper()
	status := map[bool]int{true: http.StatusOK, false: http.StatusUnauthorized}[want]
	c.get("/ui/", status)
	c.get("/api/v1/books", status)
	if _, err := c.call("shelf", `{}`); (err == nil) != want {
		c.t.Errorf("admitted should be %t, but shelf gave the error %v", want, err)
	}
}

func TestAChangeOfTheAccessListHoldsFromTheNextRequest(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		server := u.serveHTTP()
		server.client("").isAdmitted(true)
		first := u.addAccess("ada", "--role", "write", "--books", "team,api", "--expires", "90d")
		server.client("").isAdmitted(false)
		server.client(first).isAdmitted(true)
		server.client(first + "a").isAdmitted(false)

		contains(t, u.fails(1, "access", "add", "ada", "--role", "read"), "has access already")
		second := u.addAccess("ada", "--role", "read", "--replace")
		server.client(first).isAdmitted(false)
		server.client(second).isAdmitted(true)

		u.ok("access", "revoke", "ada")
		server.client(second).isAdmitted(false)
		server.client("").isAdmitted(false)
		contains(t, u.ok("access", "list"), "ada", "revoked")
		contains(t, u.ok("access", "revoke", "ada", "--forget"), "empty now")
		server.client("").isAdmitted(true)

		server.terminate()
		lacks(t, server.exits(), first, second)
	})
}

func TestOnlyATokensHashIsStored(t *testing.T) {
	u := newUser(t)
	token := u.addAccess("ada", "--role", "review", "--books", "team, api", "--expires", "12h")
	files, _ := filepath.Glob(u.embeddedStore() + "*")
	stored := ""
	for _, file := range files {
		content, _ := os.ReadFile(file) // a folder has none
		stored += string(content)
	}
	listed := u.ok("access", "list", "--json")
	if !strings.Contains(stored, "sha256:") || strings.Contains(stored+listed+u.ok("access"), strings.TrimPrefix(token, "omcp_")) {
		t.Error("the store or the list holds the token, or no hash")
	}
	var entries []struct {
		Name, Role, State string
		Books             []string
		ExpiresAt         string `json:"expires_at"`
	}
	if err := json.Unmarshal([]byte(listed), &entries); err != nil || len(entries) != 1 || strings.Join(entries[0].Books, " ") != "api team" || entries[0].ExpiresAt == "" {
		t.Errorf("%v:\n%s", err, listed)
	}
}

func TestABadAccessEntryIsRefused(t *testing.T) {
	u := newUser(t)
	for says, args := range map[string][]string{
		"unknown role":    {"ada", "--role", "admin"},
		"invalid name":    {"ada lovelace", "--role", "read"},
		"invalid slug":    {"ada", "--role", "read", "--books", "../x"},
		"books is empty":  {"ada", "--role", "read", "--books", ""},
		"days or hours":   {"ada", "--role", "read", "--expires", "90"},
		`cannot be "0d"`:  {"ada", "--role", "read", "--expires", "0d"},
		`cannot be ""`:    {"ada", "--role", "read", "--expires", ""},
		"--oidc is blank": {"ada", "--role", "read", "--oidc", ""},
		"unknown claim":   {"ada", "--role", "read", "--oidc", "name=Ada"},
		"claim's value":   {"ada", "--role", "read", "--oidc", "sub="},
		"whole address":   {"ada", "--role", "read", "--oidc", "email=*@team.example"},
		"no server would": {"ada", "--role", "read", "--database-url", "memory:"},
		"is read-only":    {"ada", "--role", "read", "--read-only"},
	} {
		contains(t, u.fails(1, append([]string{"access", "add"}, args...)...), says)
	}
	contains(t, u.fails(1, "access", "add", "ada"), "add needs --role")
	contains(t, u.fails(1, "access", "revoke", "ada"), "no entry of that name")
	contains(t, u.ok("access", "list"), "is empty")
}

func TestTheSharedTokensWorkBesideTheAccessList(t *testing.T) {
	u := newUser(t).withTokens()
	u.addProtectedRule()
	personal := u.addAccess("ada", "--role", "read", "--books", "other")
	server := u.serveHTTP()
	for _, token := range []string{fullToken, readToken, personal} {
		server.client(token).isAdmitted(true)
	}
	shared := server.client(fullToken)
	contains(t, shared.ok("node_update", `{"book":"team","node_id":"1","body":"Skip them.","by":"lee"}`), "pending revision")
	contains(t, shared.ok("revision_show", `{"book":"team","node_id":"1"}`), "by lee at")
	contains(t, shared.refused("node_create", `{"book":"team","title":"A","by":"ada (authenticated)"}`), "only the server adds")
}

func TestRolesAndRevisionsBelongToTheAccount(t *testing.T) {
	u := newUser(t)
	u.addProtectedRule()
	tokens := []string{u.addAccess("ada", "--role", "write"), u.addAccess("bo", "--role", "write"), u.addAccess("cy", "--role", "review")}
	server := u.serveHTTP()
	ada, bo, cy := server.client(tokens[0]), server.client(tokens[1]), server.client(tokens[2])
	const rule = `"book":"team","node_id":"1"`

	contains(t, ada.ok("node_update", `{`+rule+`,"body":"Skip them.","by":"cy"}`), "pending revision")
	contains(t, bo.ok("revision_show", `{`+rule+`}`), "by ada (authenticated) via cy")
	for _, by := range []string{"", "ada", "cy"} {
		bo.refused("node_update", `{`+rule+`,"body":"Mine.","by":"`+by+`"}`)
		bo.refused("revision_reject", `{`+rule+`,"by":"`+by+`"}`)
	}
	ada.refused("revision_approve", `{`+rule+`}`)
	ada.initialized().ok("node_update", `{`+rule+`,"append":" Always."}`) // through another client

	cy.ok("revision_approve", `{`+rule+`}`)
	cy.ok("node_update", `{`+rule+`,"append":" Or not."}`)
	contains(t, ada.ok("node_get", `{`+rule+`}`), "Skip them. Always. Or not.")

	// A session is its account's, so its id gives another nothing.
	ada = ada.initialized()
	ada.ok("select_book", `{"book":"team"}`)
	bo.session = ada.session
	contains(t, bo.refused("toc", `{}`), "No book selected")
}

func TestAnHTTPCallerIsNeverTheServersUser(t *testing.T) {
	u := newUser(t)
	u.addProtectedRule()
	u.ok("call", "revision_propose", `{"book":"team","node_id":"1","body":"Kim's wording."}`)
	nameless := u.serveHTTP().client("")
	nameless.session = "from-before-a-restart"
	nameless.ok("node_create", `{"book":"team","title":"Nameless"}`)
	lacks(t, nameless.ok("node_history", `{"book":"team","node_id":"2"}`), "kim")
	for _, by := range []string{"", "kim"} {
		contains(t, nameless.refused("node_update", `{"book":"team","node_id":"1","body":"Mine.","by":"`+by+`"}`), "another author")
	}
	nameless.session = ""
	nameless.get("/mcp", http.StatusMethodNotAllowed)
}

func TestTwoServersOnOnePostgreSQLKnowTheSameCallers(t *testing.T) {
	u := newPostgresUser(t)
	servers := []*httpServer{u.serveHTTP(), u.serveHTTP()}
	adaToken, boToken := u.addAccess("ada", "--role", "write"), u.addAccess("bo", "--role", "write")
	ada := servers[0].client(adaToken).initialized()
	ada.ok("init", `{"slug":"team","title":"Team"}`)
	ada.ok("node_create", `{"title":"Before"}`)
	author := lastAuthor(ada)
	contains(t, author, "ada (authenticated) via ")

	for _, server := range servers {
		server.client(boToken).isAdmitted(true)
	}
	u.ok("access", "revoke", "bo")
	for _, server := range servers {
		server.client(boToken).isAdmitted(false)
	}

	servers[0].terminate()
	servers[0].exits()
	servers[0] = u.serveHTTP()
	for _, server := range servers { // the session goes on, though neither process saw it begin
		ada.httpServer = server
		ada.ok("node_create", `{"book":"team","title":"After"}`)
		if got := lastAuthor(ada); got != author {
			t.Errorf("the author is %q, but was %q", got, author)
		}
		server.client(boToken).isAdmitted(false)
	}
}

func lastAuthor(c httpClient) string {
	c.t.Helper()
	_, rest, _ := strings.Cut(c.ok("book_history", `{"book":"team","limit":1}`), " by ")
	return strings.Join(strings.Fields(rest)[:4], " ")
}
