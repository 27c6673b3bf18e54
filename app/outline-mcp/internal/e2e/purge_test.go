package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// leaked has characters that JSON, SQL and patterns treat specially. leakedWord is its searchable part.
const (
	leakedWord = "zq7swordfish4kx"
	leaked     = leakedWord + `"%_\'.*é`
)

func quoteJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// databaseURL names the user's store.
func (u *user) databaseURL() string {
	for _, variable := range u.env {
		if url, found := strings.CutPrefix(variable, "OUTLINE_MCP_DATABASE_URL="); found {
			return url
		}
	}
	return "sqlite:" + u.embeddedStore()
}

// inStore opens a store in the test's own process.
func inStore(t *testing.T, url string, use func(service.Store)) {
	t.Helper()
	location, err := stores.Parse(url)
	if err != nil {
		t.Fatal(err)
	}
	opened, err := location.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	use(opened.Store)
}

// leakyFiles returns the files under a folder that have the leaked word in their bytes or their name.
func leakyFiles(t *testing.T, folder string) (found []string) {
	t.Helper()
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if bytes.Contains(content, []byte(leakedWord)) || strings.Contains(path, leakedWord) {
			found = append(found, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func (u *user) purge(args ...string) string {
	u.t.Helper()
	o := u.run(leaked+"\n", append([]string{"purge"}, args...)...)
	if o.status != 0 {
		u.t.Fatalf("purge exited with %d:\n%s%s", o.status, o.stdout, o.stderr)
	}
	lacks(u.t, o.stdout+o.stderr, leakedWord)
	return o.stdout
}

// leak puts the text in three nodes, a revision, a removed node and a snapshot, in seven writes.
func leak(c *stdioClient) {
	text := quoteJSON("key " + leaked)
	c.ok("node_create", `{"title":"Log","body":`+quoteJSON(strings.Repeat("A line of the log.\n", 300))+`}`)
	c.ok("node_update", `{"node_id":"Log","append":`+text+`}`)
	c.ok("node_create", `{"title":`+text+`}`)
	c.ok("node_create", `{"title":"Gone","body":`+text+`}`)
	c.ok("node_create", `{"title":"Config","properties":{"key":`+text+`}}`)
	c.ok("snapshot_create", `{"label":"before"}`)
	c.ok("node_move", `{"node_id":"Gone","action":"remove"}`)
	c.ok("revision_propose", `{"node_id":"Config","body":`+text+`}`)
}

func servesNoLeak(t *testing.T, c *stdioClient) {
	t.Helper()
	for _, call := range [][2]string{
		{"toc", `{}`}, {"node_get", `{"node_id":"Log"}`}, {"node_get", `{"node_id":"Config"}`}, {"search", `{"query":"key"}`},
		{"search", `{"query":"zq7swordfish4k"}`}, {"book_history", `{}`}, {"node_history", `{"node_id":"Log"}`},
		{"revision_show", `{"node_id":"Config"}`}, {"snapshot_diff", `{"from_ts":"before"}`},
	} {
		lacks(t, c.ok(call[0], call[1]), leakedWord)
	}
}

func TestPurgeRemovesATextBesideALiveServer(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		u.ok("call", "init", `{"slug":"team","title":"Team"}`)
		u.ok("call", "init", `{"slug":"other","title":`+quoteJSON("Of "+leaked)+`}`)
		u = u.with("OUTLINE_MCP_BOOK=team")
		server := u.connect()
		leak(server)
		contains(t, server.ok("search", `{"query":"`+leakedWord+`"}`), "Log")
		stale, kept := meaning.Passage{Text: "key " + leaked}.Key(), meaning.Passage{Text: "Config"}.Key()
		inStore(t, u.databaseURL(), func(store service.Store) {
			if err := store.(service.Vectors).SaveVectors(t.Context(), "team", "small", map[meaning.Key]meaning.Vector{stale: {1}, kept: {2}}); err != nil {
				t.Fatal(err)
			}
		})

		const places = "3 nodes, 1 revision, 6 history entries and 1 snapshot."
		contains(t, u.purge("--dry-run"), "team: would purge "+places, "nothing changed")
		contains(t, server.ok("node_get", `{"node_id":"Log"}`), leakedWord, "version: 8")
		contains(t, u.purge(), "team: purged "+places, "backups, exports, git", "--all-books")
		servesNoLeak(t, server)
		contains(t, u.ok("shelf"), leakedWord)
		contains(t, u.purge("--all-books"), "other: purged 1 node, 0 revisions")
		contains(t, u.purge("--all-books"), "no place of 2 books")

		everything, _ := json.Marshal(contentsOf(t, u.databaseURL()))
		lacks(t, string(everything), leakedWord)
		if files := leakyFiles(t, u.home); files != nil {
			t.Errorf("the bytes are left in %v", files)
		}
		inStore(t, u.databaseURL(), func(store service.Store) {
			vectors, err := store.(service.Vectors).LoadVectors(t.Context(), "team", "small", nil)
			if err != nil || len(vectors) != 1 || vectors[kept] == nil {
				t.Errorf("the vectors are %v, %v", vectors, err)
			}
		})

		// The past still works, and brings nothing back.
		contains(t, server.refused("node_update", `{"node_id":"Log","body":"from an old read","if_version":8}`), "changed in version 9")
		contains(t, server.refused("undo", `{"version":9}`), "cannot be undone")
		contains(t, server.ok("book_history", `{}`), "(version 9, purge by kim)")
		u.ok("review", "approve", "Config")
		server.ok("undo", `{"version":7}`)
		contains(t, server.ok("node_get", `{"node_id":"Gone"}`), "key [purged]")
		server.ok("undo", `{"version":3}`)
		server.ok("snapshot_restore", `{"timestamp":"before"}`)
		contains(t, server.ok("node_get", `{"node_id":"Log"}`), "log.\nkey [purged]")
		u.ok("doctor")
	})
}

func TestPurgeLosesNoWriteOfAnotherProcess(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		l := newLedger(u, "ledger")
		server, purges := l.u.connect(), make(chan outcome, 1)
		server.ok("node_update", `{"node_id":"A","placeholder":`+quoteJSON(leaked)+`}`)
		go func() { purges <- l.u.run(leaked, "purge") }()
		for len(purges) == 0 {
			if err := l.write(server); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Millisecond) // keeps the book small
		}
		contains(t, (<-purges).stdout, "ledger: purged 1 node")
		marks := 0
		for _, n := range l.read().Nodes {
			marks += len(strings.Fields(n.Body))
		}
		if marks != 3*len(l.acknowledged) {
			t.Errorf("%d writes left %d marks", len(l.acknowledged), marks)
		}
		everything, _ := json.Marshal(contentsOf(t, u.databaseURL()))
		lacks(t, string(everything), leakedWord)
	})
}

func TestPurgeClearsWhatADeletedBookLeft(t *testing.T) {
	u := newUser(t)
	u.ok("call", "init", `{"slug":"team","title":"Team"}`)
	server := u.connect("--book", "team")
	leak(server)
	server.ok("book_delete", `{"slug":"team","force":true}`)
	if leakyFiles(t, u.home) == nil {
		t.Fatal("the delete left nothing to clear")
	}
	u.purge("--all-books")
	if files := leakyFiles(t, u.home); files != nil {
		t.Errorf("the bytes are left in %v", files)
	}
}

func TestPurgeRewritesAFoldersNotesAndMirror(t *testing.T) {
	u := newUser(t)
	u.writeFile(".outline-book", "team=./notes\n")
	server := u.connect()
	leak(server)
	for i := range 20 { // enough for their parses to be saved
		u.writeFile(fmt.Sprintf("notes/docs/page-%d.md", i), "# Page\n")
	}
	document := u.writeFile("notes/docs/setup.md", "# Setup\n\nUse "+leaked+".\n")
	u.ok("toc", "--book", "alias=./notes")
	contains(t, u.purge("--dry-run"), "notes/docs/setup.md:3", "alias (")

	refused := u.run(leaked, "purge")
	contains(t, refused.stdout, "team: NOT purged", "only in an editor", "notes/docs/setup.md:3")
	lacks(t, refused.stdout, leakedWord)
	if content, _ := os.ReadFile(document); refused.status != 1 || !strings.Contains(string(content), leaked) {
		t.Fatalf("status %d, and the document is %q", refused.status, content)
	}

	u.writeFile("notes/docs/setup.md", "# Setup\n\nUse the vault.\n")
	contains(t, u.purge(), "team: purged 3 nodes, 1 revision")
	servesNoLeak(t, server)
	if files := leakyFiles(t, u.home); files != nil {
		t.Errorf("the bytes are left in %v", files)
	}
	contains(t, server.ok("node_update", `{"node_id":"Log","append":" and on"}`), "Updated")
}

func TestPurgeRefusesWhatIsNoText(t *testing.T) {
	u := newUser(t).with("OUTLINE_MCP_BOOK=team")
	u.ok("call", "init", `{"slug":"team","title":"Team"}`)
	u.ok("call", "node_create", `{"title":"Key","body":"first line\nsecond line"}`)
	for stdin, cause := range map[string]string{"": "stdin is empty", "e\n": "at least 4", "caf\xe9 key": "not valid UTF-8", strings.Repeat("x", 3<<20): "2 MiB"} {
		contains(t, u.run(stdin, "purge").stderr, cause)
	}
	lacks(t, u.fails(1, "purge", leakedWord), leakedWord)
	contains(t, u.run(leaked, "purge", "--read-only").stderr, "read-only")
	contains(t, u.run(leaked, "purge", "--book", "absent").stderr, "not found")
	contains(t, u.connect().ok("toc", `{}`), "Key")
	contains(t, u.run("\ufefffirst line\r\nsecond line\r\n", "purge").stdout, "purged 1 node")
}

func TestASecretIsStoredWithAWarningThatDoesNotRepeatIt(t *testing.T) {
	token := "ghp_" + strings.Repeat("A7b3", 9)
	u := newUser(t).with("OUTLINE_MCP_BOOK=team")
	server := u.connect()
	for _, reply := range []string{
		server.ok("init", `{"slug":"team","title":"Of `+token+`"}`),
		server.ok("node_create", `{"title":"Use `+token+`","node_type":"content"}`),
		server.ok("node_batch_create", `{"nodes":[{"title":"Deploy","body":"`+token+`"}]}`),
		server.ok("node_update", `{"node_id":"Deploy","properties_patch":{"key":"`+token+`"},"status":"archived"}`),
		server.ok("import", `{"content":"# Setup\n`+token+`","format":"markdown","source":"setup"}`),
		u.ok("import", u.writeFile("more.md", "# With "+token+"\n")),
	} {
		contains(t, reply, "a GitHub token", "outline-mcp purge")
		lacks(t, reply, token)
	}
	labelled := server.ok("snapshot_create", `{"label":"before `+token+`"}`)
	contains(t, labelled, "looks like a secret", "outline-mcp purge")
	lacks(t, labelled, token)
	lacks(t, server.ok("node_update", `{"node_id":"Deploy","append":" and more"}`), "secret")
	contains(t, server.ok("node_get", `{"node_id":"Deploy"}`), token)
	for _, format := range []string{"text", "json"} {
		lint := server.ok("book_lint", `{"format":"`+format+`"}`)
		contains(t, lint, "a GitHub token in its title", "a GitHub token in its body, a GitHub token in its properties", "outline-mcp purge")
		lacks(t, lint, token)
	}
	u.run(token, "purge")
	contains(t, server.ok("book_lint", `{"checks":["secrets"]}`), "secrets: none")
}
