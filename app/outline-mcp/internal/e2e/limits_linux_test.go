package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// underMemoryCap returns the same user, whose processes die if they take more than 768 MiB.
func (u *user) underMemoryCap() *user {
	capped := *u
	capped.launcher = []string{"sh", "-c", `ulimit -d 786432 && exec "$@"`, "sh"}
	return &capped
}

func repeated(count int, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

// padded returns a JSON export of exactly size bytes.
func padded(size int) string {
	const opening, closing = `{"title":"T","nodes":[{"title":"N","node_type":"content"}`, `]}`
	return opening + strings.Repeat(" ", size-len(opening)-len(closing)) + closing
}

func TestEachLimitHoldsExactlyUnderAMemoryCap(t *testing.T) {
	u := newUser(t).underMemoryCap()
	file := func(content string) string { return fmt.Sprintf(`{"file_path":%q}`, u.writeFile("book.json", content)) }
	for _, c := range []struct {
		name, tool string
		limit      int
		arguments  func(n int) string
		refusal    string
	}{
		{"title", "node_create", 1000, func(n int) string { return `{"title":"` + strings.Repeat("設", n) + `"}` }, "limit of 1000"},
		{"body", "node_create", 1 << 20, func(n int) string { return `{"title":"t","body":"` + strings.Repeat("x", n) + `"}` }, "1 MiB"},
		{"property", "node_create", 10_000, func(n int) string { return `{"title":"t","properties":{"k":"` + strings.Repeat("é", n) + `"}}` }, "limit of 10000"},
		{"properties", "node_create", 200, func(n int) string {
			return `{"title":"t","properties":{` + repeated(n, func(i int) string { return fmt.Sprintf(`"k%d":"%s"`, i, strings.Repeat("v", 10_000)) }) + `}}`
		}, "limit of 200"},
		{"batch", "node_batch_create", 5000, func(n int) string {
			return `{"nodes":[` + repeated(n, func(int) string { return `{"title":"t"}` }) + `]}`
		}, "limit of 5000"},
		{"depth", "import", 64, func(n int) string {
			return file(`{"title":"T","nodes":[` + strings.Repeat(`{"title":"t","node_type":"section","children":[`, n) + strings.Repeat(`]}`, n) + `]}`)
		}, "64"},
		{"nodes", "import", 200_000, func(n int) string {
			return file(`{"title":"T","nodes":[` + repeated(n, func(int) string { return `{"title":"t","node_type":"content"}` }) + `]}`)
		}, "200000"},
		{"file", "import", 256 << 20, func(n int) string { return file(padded(n)) }, "256 MiB"},
	} {
		server := u.connect()
		server.ok("init", `{"slug":"`+c.name+`","title":"T"}`)
		contains(t, server.refused(c.tool, c.arguments(c.limit+1)), c.refusal)
		contains(t, server.ok(c.tool, c.arguments(c.limit)), "(book: "+c.name+", version: 2)")
		if err := server.close(); err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
	}
	contains(t, u.fails(1, "call", "node_create", `{"book":"nodes","title":"one more"}`), "limit of 200000")
}

// importLine returns a request of exactly size bytes, and a line end.
func importLine(size int) string {
	request := func(content string) string {
		return requestLine(2, "tools/call", callParams("import", `{"content":`+content+`}`))
	}
	return request(padded(100 + size - len(request(padded(100))) + len("\n")))
}

func TestTheLineLimitHoldsExactlyUnderAMemoryCap(t *testing.T) {
	input := requestLine(1, "tools/call", callParams("init", `{"slug":"b","title":"B"}`)) + importLine(16<<20+1) + importLine(16<<20)
	o := newUser(t).underMemoryCap().run(input)
	replies := strings.Split(strings.TrimSpace(o.stdout), "\n")
	if o.status != 0 || len(replies) != 3 {
		t.Fatalf("status %d:\n%.1000s\n%.1000s", o.status, o.stdout, o.stderr)
	}
	contains(t, replies[1], "16 MiB")
	contains(t, replies[2], "1 created", "version: 2")
}

func TestTheRequestLimitHoldsExactlyUnderAMemoryCap(t *testing.T) {
	c := newUser(t).underMemoryCap().serveHTTP().client("").initialized()
	c.ok("init", `{"slug":"b","title":"B"}`)
	post := func(size int) string {
		status, _, body := c.do(c.newRequest(http.MethodPost, "/mcp", strings.NewReader(strings.TrimSuffix(importLine(size), "\n"))))
		return fmt.Sprint("status ", status, ": ", body)
	}
	contains(t, post(16<<20+1), "status 413", "16 MiB")
	contains(t, post(16<<20), "status 200", "1 created", "version: 2")
}
