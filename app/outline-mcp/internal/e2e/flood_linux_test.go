package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// underSmallMemoryCap returns the same user, whose processes die if they take more than 512 MiB.
func (u *user) underSmallMemoryCap() *user {
	capped := *u
	capped.launcher = []string{"sh", "-c", `ulimit -d 524288 && exec "$@"`, "sh"}
	return &capped
}

// millionsOfOnes is a JSON list of 14 MiB.
func millionsOfOnes() string { return "[" + strings.Repeat("1,", 7<<20) + "1]" }

func TestAFloodOfValuesIsRefusedUnderAMemoryCap(t *testing.T) {
	ones := millionsOfOnes()
	keys := "{" + repeated(1_000_000, func(i int) string { return fmt.Sprintf(`"k%d":1`, i) }) + "}"
	toolCall := func(tool, arguments string) string { return requestLine(2, "tools/call", callParams(tool, arguments)) }
	floods := []struct{ line, refusal string }{
		{toolCall("node_get", `{"node_ids":`+ones+`}`), "node_ids has more items than the limit of 5000"},
		{toolCall("node_get", `{"node_ids":"`+ones+`"}`), "node_ids has more items than the limit of 5000"},
		{toolCall("node_create", `{"title":"t","properties":`+keys+`}`), "properties has more items than the limit of 5000"},
		{toolCall("node_create", `{"title":"t","properties":{"tags":`+ones+`}}`), "limit of 5000"},
		{requestLine(2, "tools/list", `{"_meta":{"ones":`+ones+`}}`), "at most 50,000 values"},
		{ones + "\n", "a batch holds 1 to 100 messages"},
	}
	input := requestLine(1, "tools/call", callParams("init", `{"slug":"b","title":"B"}`))
	for _, flood := range floods {
		input += flood.line
	}
	o := newUser(t).underSmallMemoryCap().run(input + toolCall("node_create", `{"title":"Still here"}`))
	replies := strings.Split(strings.TrimSpace(o.stdout), "\n")
	if o.status != 0 || len(replies) != len(floods)+2 {
		t.Fatalf("status %d:\n%.1000s\n%.1000s", o.status, o.stdout, o.stderr)
	}
	for i, flood := range floods {
		contains(t, replies[i+1], flood.refusal)
	}
	contains(t, replies[len(floods)+1], "version: 2")
}

func TestManyLargeRequestsAtOnceFitUnderAMemoryCap(t *testing.T) {
	c := newUser(t).underSmallMemoryCap().serveHTTP().client("").initialized()
	c.ok("init", `{"slug":"b","title":"B"}`)
	arguments := `{"node_ids":` + millionsOfOnes() + `}`
	var callers sync.WaitGroup
	for i := range 12 {
		callers.Go(func() {
			line := requestLine(100+i, "tools/call", callParams("node_get", arguments))
			_, _, body := c.do(c.newRequest(http.MethodPost, "/mcp", strings.NewReader(line)))
			contains(t, body, "limit of 5000")
		})
	}
	callers.Wait()
	contains(t, c.ok("node_create", `{"title":"Still here"}`), "version: 2")
}

func TestDeeplyNestedMarkdownImportsAsTextUnderAMemoryCap(t *testing.T) {
	u := newUser(t).underSmallMemoryCap()
	bodies := map[string]string{
		"quotes": strings.Repeat(">", 1_000_000),
		"items":  strings.Repeat("- ", 499_000) + "end",
		"lines":  strings.Repeat(strings.Repeat(">", 99)+"\n\n", 9000) + "end",
		"mixed":  strings.Repeat("> 1. ", 199_000) + "end",
	}
	var folder string
	for name, body := range bodies {
		folder = filepath.Dir(u.writeFile("deep/"+name+".md", "## Before\n\n"+body+"\n\n## After "+name+"\n\nPlain.\n"))
	}
	u.ok("import", folder, "--book", "deep")
	exported := u.ok("export", "--book", "deep", "--format", "json")
	for name, body := range bodies {
		contains(t, u.ok("call", "node_get", `{"book":"deep","node_id":"After `+name+`"}`), "Plain.")
		if last := body[strings.LastIndex(body, "\n")+1:]; !strings.Contains(exported, last) {
			t.Errorf("the text of %s is not whole", name)
		}
	}
}

func TestDenseMarkdownImportsOrIsRefusedUnderAMemoryCap(t *testing.T) {
	u := newUser(t).underSmallMemoryCap()
	for piece, markup := range map[string]int{"*a": 1, "a\n\n": 2, "[a](b)": 3, "- - - - a\n": 9} {
		const sections = 100
		section := "## Part\n\n" + strings.Repeat(piece, 1_190_000/markup/sections) + "\n\n"
		u.ok("import", u.writeFile("dense.md", strings.Repeat(section, sections)), "--book", "dense", "--dry-run")
		refusal := u.fails(1, "import", u.writeFile("dense.md", strings.Repeat(section, sections+2)), "--book", "dense")
		contains(t, refusal, "dense.md", "limit of 1,200,000")
	}
}
