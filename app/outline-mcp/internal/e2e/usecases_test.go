package e2e

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
)

func TestTheCommandLineAgreesWithTheTools(t *testing.T) {
	u := newUser(t)
	u.ok("call", "init", `{"slug":"t","title":"T"}`)
	u.ok("call", "node_batch_create", `{"book":"t","nodes":[{"title":"Later","properties":{"inject":"true"}},
		{"title":"First","properties":{"inject":"true","priority":"9"}}]}`)
	u.ok("call", "link_add", `{"book":"t","from":"1","to":"2","rel":"see_also"}`)

	agents := u.ok("export", "--book", "t", "--format", "agents", "--out", "-")
	if strings.Index(agents, "First") > strings.Index(agents, "Later") {
		t.Errorf("priority is ignored:\n%s", agents)
	}
	for _, out := range []string{"t.bak", "t.bak", "v1..2.json"} {
		u.ok("export", "--book", "t", "--format", "json", "--out", out)
		text, _ := os.ReadFile(filepath.Join(u.dir, out))
		contains(t, string(text), `"title": "First"`)
	}
	_, id, _ := strings.Cut(u.ok("show", "2", "--book", "t"), "(id: ")
	contains(t, u.ok("toc", "outline:t/"+id[:36]), "First")

	linked := u.ok("call", "node_query", `{"book":"t","link_rel":"see_also"}`)
	contains(t, linked, "(1 matches)", "] Later")
	contains(t, u.fails(1, "call", "node_move", `{"book":"t","action":"remove","node_id":"1","new_parent":"2"}`), "nothing was removed")
	for _, args := range [][]string{{"toc"}, {"show", "1"}, {"call", "toc"}, {"call", "init", `{"slug":"t","title":"T"}`}} {
		refusal := u.fails(1, args...)
		contains(t, refusal, "--book")
		lacks(t, refusal, "select_book")
	}

	u.ok("call", "book_update", `{"slug":"t","archived":true}`)
	lacks(t, u.ok("export", "--book", "t", "--format", "agents", "--out", "-"), "First")
}

// The memory store in testdata is that of the release, byte for byte.
func TestAStoreWrittenAgainstTheReleaseStillConforms(t *testing.T) {
	test := exec.CommandContext(t.Context(), "go", "test", "-run", "Conformance", "-v", "./testdata/released-store")
	output, err := test.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	contains(t, string(output), "--- PASS: TestConformance/ServicesLoseNoUpdate")
}

func TestProcessesWriteAtOnceThroughAPooler(t *testing.T) {
	address, err := url.Parse(postgrestest.URL(t))
	port := os.Getenv("OUTLINE_MCP_TEST_POOLER_PORT")
	if port == "" && os.Getenv("CI") == "" {
		t.Skip("SKIPPED: this test needs PgBouncer; run it through scripts/test")
	}
	if err != nil || port == "" {
		t.Fatalf("there is no pooler to test with: %v", err)
	}
	address.Host = "127.0.0.1:" + port
	u := newUser(t).with("OUTLINE_MCP_DATABASE_URL=" + address.String())
	u.ok("migrate")
	u.ok("call", "init", `{"slug":"t","title":"T"}`)
	var writers sync.WaitGroup
	for range 4 {
		server := u.connect("--book", "t")
		writers.Go(func() {
			for range 50 {
				if _, err := server.call("node_create", `{"title":"Note"}`); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	contains(t, u.ok("doctor"), "sound (version 201, 200 nodes, 200 history entries")
}
