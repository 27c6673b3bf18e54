package e2e

import (
	"encoding/xml"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheOriginalsCallsGetItsAnswers(t *testing.T) {
	u := newUser(t).with("OUTLINE_MCP_BOOK=b")
	u.ok("call", "init", `{"slug":"b","title":"B"}`)
	_, id, _ := strings.Cut(u.ok("call", "node_create", `{"title":"Style"}`), "(id: ")
	id = id[:36]
	u.ok("call", "node_create", `{"title":"Naming","parent":"Style"}`)

	contains(t, u.ok("call", "node_locate", `{"id":"`+id[:8]+`"}`),
		"Found 1 node(s) with id starting with '"+id[:8]+"':\n- b \"B\": 1. Style (id: "+id+", active)\n", "archived books were skipped")
	contains(t, u.ok("call", "node_locate", `{"id":"deadbeef"}`), "No node with id starting with 'deadbeef' in any book")
	contains(t, u.ok("call", "node_batch_move", `{"moves":[{"node_id":"`+id+`"}]}`), "- Moved → 1. Style with 1 descendant: Naming (id: ")
	contains(t, u.fails(1, "call", "node_create", `{"title":"t","content":"x"}`), `did you mean "body"?`)
	lacks(t, u.fails(1, "call", "node_create", `{"title":"t","colour":"x"}`), "did you mean")
}

func TestBatchesNullIDsAndListeningOnStdio(t *testing.T) {
	const modern = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	batch := "[" + strings.TrimSpace(requestLine(1, "tools/call", callParams("shelf", "{}"))) +
		`,{"jsonrpc":"2.0","method":"notifications/initialized"},` + strings.TrimSpace(requestLine(2, "tools/call", callParams("toc", "{}"))) + "]\n"
	o := newUser(t).run(batch + `{"jsonrpc":"2.0","id":null,"method":"ping"}` + "\n" + requestLine(3, "subscriptions/listen", `{`+modern+`,"notifications":{"toolsListChanged":true}}`))
	replies := strings.Split(strings.TrimSpace(o.stdout), "\n")
	if len(replies) != 4 {
		t.Fatalf("got:\n%s", o.stdout)
	}
	contains(t, replies[0], `[{"jsonrpc":"2.0","id":1,"result":{"isError":false,`, `"id":2,"result":{"content":`, `"isError":true}}]`)
	contains(t, replies[1], "-32600", "not null")
	contains(t, replies[2], "subscriptions/acknowledged")
	contains(t, replies[3], `"id":3,"result"`)
}

func TestAnEmptyShelfPointsAtTheOriginalsBooks(t *testing.T) {
	u := newUser(t)
	lacks(t, u.ok("shelf"), "import-shelf")
	u.writeFile("../.config/outline-mcp/books/team.json", "{}")
	contains(t, u.ok("shelf"), "import-shelf")
	contains(t, u.connect().refused("select_book", `{"book":"team"}`), "import-shelf")
	contains(t, u.fails(2, "migrate-snapshots"), "import-shelf --shelf DIR")
}

func TestShelvesThatTheOriginalWroteArriveWhole(t *testing.T) {
	for shelf, want := range map[string]string{"killed-wal": "tejun\tok\t4/4\tsame\t9/9\t1/1", "self-move": "cycle\tok\t3/3\tsame\t4/4\t0/0"} {
		u := newUser(t)
		copied := filepath.Join(u.dir, "shelf")
		if err := os.CopyFS(copied, os.DirFS("testdata/shelves/"+shelf)); err != nil {
			t.Fatal(err)
		}
		contains(t, u.ok("import-shelf", "--shelf", copied), want)
		u.ok("doctor")
	}
}

func TestTheLaunchdAgentEndsWithoutFailureOnABlankURL(t *testing.T) {
	text, err := os.ReadFile("../../contrib/launchd/outline-mcp.plist")
	var agent struct {
		Arguments []string `xml:"dict>array>string"`
	}
	if err := errors.Join(err, xml.Unmarshal(text, &agent)); err != nil {
		t.Fatal(err)
	}
	agent.Arguments[3] = binary
	for url, fails := range map[string]bool{"": false, "no-url": true} {
		run := exec.CommandContext(t.Context(), agent.Arguments[0], agent.Arguments[1:]...)
		run.Env = newUser(t).with("OUTLINE_MCP_DATABASE_URL=" + url).env
		if output, err := run.CombinedOutput(); (err != nil) != fails || !strings.Contains(string(output), "URL") {
			t.Errorf("with %q: %v, %s", url, err, output)
		}
	}
}
