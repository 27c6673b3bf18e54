package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"testing"
)

// withLayers gives a user the books app, team and mine, each with a rule and a note.
func withLayers(u *user) *user {
	u.t.Helper()
	for _, slug := range []string{"app", "team", "mine"} {
		u.ok("call", "init", fmt.Sprintf(`{"slug":%q,"title":"A book"}`, slug))
		u.ok("call", "node_batch_create", fmt.Sprintf(`{"book":%q,"nodes":[
			{"title":"Rule of %[1]s","body":"Obey %[1]s.","properties":{"inject":true}},
			{"title":"Refunds in %[1]s","body":"They go through the ledger."}]}`, slug))
	}
	return u.with("XDG_CONFIG_HOME=" + filepath.Join(u.dir, "config"))
}

func TestLayersAreReadTogetherAndTheFirstTakesTheWrites(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		u = withLayers(u)
		u.writeFile(".outline-book", "\ufeffapp # ours\r\ngone\r\n")
		u.writeFile("config/outline-mcp/books", "mine\napp")
		const missing = "Warning: book 'gone' was not found, so its rules and notes are missing.\n"
		const rules = "## Rule of app\nObey app.\n\n## Rule of team (book: team)\nObey team.\n\n## Rule of mine (book: mine)\nObey mine.\n"
		contains(t, u.ok("context", "--also", "team"), missing, rules)

		c := u.connect("--also", "team")
		contains(t, c.ok("select_book", `{}`), missing, rules)
		contains(t, c.ok("recall", `{"prompt":"refunds ledger"}`), missing, "Refunds in app", "Refunds in team", "(book: mine)")
		lacks(t, c.ok("recall", `{"prompt":"refunds ledger","book":"team"}`), "Refunds in app", "Warning")
		hits := c.ok("search", `{"query":"ledger"}`)
		contains(t, hits, missing, "3 matches in books app, team, mine")
		contains(t, c.ok("node_create", `{"title":"New"}`), "(book: app,")

		id := regexp.MustCompile(`3\. \[(\w+)\] Refunds in mine`).FindStringSubmatch(hits)
		if id == nil {
			t.Fatalf("the last layer's hit is not the last:\n%s", hits)
		}
		contains(t, c.ok("node_get", fmt.Sprintf(`{"node_id":%q}`, id[1])), "Refunds in mine", "(book: mine,")
		contains(t, u.ok("show", id[1]), "Refunds in mine")
		contains(t, c.ok("node_update", fmt.Sprintf(`{"node_id":%q,"append":"Always."}`, id[1])), `pass book: "mine"`, "(book: mine,")
		contains(t, c.ok("node_batch_update", fmt.Sprintf(`{"updates":[{"node_id":%q,"status":"draft"}]}`, id[1])), "(book: mine,")
		c.refused("node_get", `{"node_id":"Refunds in mine"}`)
	})
}

func TestPersonalBooksAreReadOutsideAProjectButTakeNoWrite(t *testing.T) {
	u := withLayers(newUser(t))
	u.writeFile("config/outline-mcp/books", "mine\n")
	contains(t, u.ok("context"), "Also read: mine", "Obey mine.")
	contains(t, u.ok("recall", "refunds", "ledger"), "(book: mine)")
	contains(t, u.connect().refused("node_create", `{"title":"New"}`), "No book selected")
}

func TestABrokenListOfPersonalBooksCostsOnlyThose(t *testing.T) {
	u := withLayers(newUser(t))
	u.writeFile(".outline-book", "app\nteam\n")
	list := u.writeFile("config/outline-mcp/books", "mine\nnot a slug\n")
	contains(t, u.ok("context"), "Obey app.", "Obey team.", "Warning: "+list+": line 2")
	contains(t, u.connect().ok("search", `{"query":"ledger"}`), "2 matches", list)
	contains(t, u.ok("context", "--also", "a b", "--also", "mine"), `Warning: --also: invalid slug "a b"`, "Obey mine.")
}

func TestHTTPCallersChooseLayersBySlugOnly(t *testing.T) {
	u := withLayers(newUser(t))
	u.writeFile("config/outline-mcp/books", "mine\n")
	u.writeFile("notes/secret.md", "# Refunds on disk\nThe ledger.\n")
	c := u.serveHTTP().client("")
	c.query = "?book=app&also=team,./notes"
	text := c.ok("recall", `{"prompt":"refunds ledger"}`)
	contains(t, text, "Refunds in app", "Refunds in team", "Warning:")
	lacks(t, text, "mine", "on disk")
}

func TestProjectStandsInForTheWorkingDirectory(t *testing.T) {
	u := withLayers(newUser(t))
	project := filepath.Dir(u.writeFile("elsewhere/.outline-book", "team\n"))
	u.ok("call", "node_create", `{"book":"team","title":"SQL","body":"Never edit one.","properties":{"applies_to":"db/*.sql"}}`)
	c := u.connect("--project", project)
	contains(t, c.ok("toc", `{}`), "Rule of team")
	for _, path := range []string{"db/1.sql", filepath.Join(project, "db", "1.sql")} {
		contains(t, c.ok("recall", fmt.Sprintf(`{"paths":%q}`, path)), "Never edit one.")
	}
	contains(t, c.ok("recall", fmt.Sprintf(`{"paths":%q}`, filepath.Join(u.dir, "db", "1.sql"))), "No note bears on this.")
	contains(t, u.fails(1, "context", "--project", "nowhere"), "is not a folder")
}

func TestWithoutSelectionNoCallRedirectsAnothersWrite(t *testing.T) {
	u := withLayers(newUser(t))
	u.writeFile(".outline-book", "app\n")
	c := u.connect("--no-selection")
	contains(t, c.ok("select_book", `{"book":"team"}`), "Obey team.", `pass book: "team"`)
	contains(t, c.ok("init", `{"slug":"scratch","title":"Scratch"}`), `pass book: "scratch"`)
	contains(t, c.ok("node_create", `{"title":"New"}`), "(book: app,")
	contains(t, c.ok("select_book", `{}`), "Obey app.", "It is the default book.")

	c = u.connect()
	c.ok("select_book", `{"book":"team"}`)
	contains(t, c.ok("node_create", `{"title":"New"}`), "(book: team,")
}

func TestEverySubcommandTakesLayersBetweenCommas(t *testing.T) {
	u := newUser(t)
	for _, slug := range []string{"one", "two"} {
		u.ok("call", "init", `{"slug":"`+slug+`","title":"Notes"}`)
		u.ok("call", "node_create", `{"book":"`+slug+`","title":"Go","body":"Obey `+slug+`.","properties":{"applies_to":"*.go"}}`)
	}
	contains(t, u.ok("recall", "--also", "one,two", "--for", "a,b.go"), "Obey one.", "Obey two.")
	contains(t, u.ok("search", "--also", "one,two", "obey"), "Obey one.", "Obey two.")
}
