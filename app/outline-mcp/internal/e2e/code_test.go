//go:build cgo

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const payments = `package pay

// Charge takes the money.
func (g *Gateway) Charge(cents int) error {
	return g.send("charge", cents)
}

func Refund() {}
`

// commitAll commits the working directory, which it first makes a git repository.
func (u *user) commitAll(message string) {
	u.t.Helper()
	u.gitDoes("init")
	u.commitWork(message)
}

// newAnchoredBook makes a repository, and a book whose note 1 is anchored to Gateway.Charge.
func newAnchoredBook(u *user) *stdioClient {
	u.t.Helper()
	u.writeFile("pay/pay.go", payments)
	u.writeFile(".outline-book", "team\n")
	u.commitAll("Start")
	below := *u
	below.dir = filepath.Join(u.dir, "pay")
	c := below.connect()
	c.ok("init", `{"slug":"team","title":"Team"}`)
	c.ok("node_create", `{"title":"Charge once","body":"Never retry.","properties":{"inject":"true"},"anchors":["pay/pay.go#Gateway.Charge"]}`)
	return c
}

func (c *stdioClient) anchorIs(state string) {
	c.t.Helper()
	contains(c.t, c.ok("node_get", `{"node_id":"1","format":"json"}`), `"anchors":[{"target":"pay/pay.go#Gateway.Charge","state":"`+state+`"`)
}

func TestAnAnchorFollowsItsFunction(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		c := newAnchoredBook(u)
		for _, harmless := range []string{
			strings.Replace(payments, `("charge", cents)`, "(\n\t\t\"charge\",\n\t\tcents,\n\t)", 1),
			strings.NewReplacer("takes the money", "bills", "\treturn", "\t// Once only.\n\treturn").Replace(payments),
			strings.Replace(strings.Replace(payments, "func Refund() {}\n", "", 1), "\n\n", "\n\nfunc Refund() {}\n\n", 1),
		} {
			u.writeFile("pay/pay.go", harmless)
			c.anchorIs("fresh")
		}
		contains(t, u.ok("drift"), "0 drifted, 1 fresh.")

		edited := strings.Replace(payments, `"charge"`, `"change"`, 1)
		u.writeFile("pay/pay.go", edited)
		c.anchorIs("changed")
		if o := u.run("", "drift"); o.status != 1 || !strings.HasPrefix(o.stdout, "changed  pay/pay.go#Gateway.Charge  1. Charge once") {
			t.Errorf("drift: %+v", o)
		}
		c.ok("node_verify", `{"node_ids":["1"]}`)
		c.anchorIs("fresh")
		u.ok("drift")

		u.writeFile("pay/pay.go", "package pay\n")
		c.anchorIs("missing")
		c.ok("node_verify", `{"node_ids":["1"]}`)
		c.anchorIs("missing")
		if o := u.run("", "drift"); o.status != 1 || !strings.HasPrefix(o.stdout, "missing  ") {
			t.Errorf("drift: %+v", o)
		}
	})
}

func TestDriftShowsWhereverANoteIsRead(t *testing.T) {
	u := newUser(t)
	c := newAnchoredBook(u)
	view := u.serveHTTP("--code-root", u.dir).client("")
	var created struct{ Nodes []struct{ ID string } }
	if err := json.Unmarshal([]byte(c.ok("node_get", `{"node_id":"1","format":"json"}`)), &created); err != nil {
		t.Fatal(err)
	}
	places := func() map[string]string {
		return map[string]string{
			"search":      c.ok("search", `{"query":"retry"}`),
			"select_book": c.ok("select_book", `{"book":"team"}`),
			"context":     u.ok("context"),
			"signatures":  c.ok("outline", `{"patterns":["pay.go"],"format":"signatures"}`),
			"browser":     view.get("/ui/book/team/node/"+created.Nodes[0].ID, 200),
		}
	}
	before := places()
	contains(t, before["signatures"], "4-6 func (g *Gateway) Charge(cents int) error  [notes: 1. Charge once]\n  8 func Refund()\n")
	u.writeFile("pay/pay.go", strings.Replace(payments, "cents)", "2*cents)", 1))
	for place, after := range places() {
		marks := func(text string) int { return strings.Count(strings.ToLower(text), "drifted") }
		if marks(after) <= marks(before[place]) {
			t.Errorf("%s does not show the drift:\n%s", place, after)
		}
	}
	contains(t, c.ok("book_lint", `{"checks":["drifted_anchors"]}`), "pay/pay.go#Gateway.Charge, which is changed")
	contains(t, c.ok("node_query", `{"anchored_to":"pay"}`), "Charge once")
	lacks(t, c.ok("node_query", `{"anchored_to":"pay/pay.go#Refund"}`), "Charge once")
}

func TestAnAnchorThatNamesNothingIsRefusedWithNearNames(t *testing.T) {
	c := newAnchoredBook(newUser(t))
	contains(t, c.refused("node_update", `{"node_id":"1","anchors":["pay/pay.go#Gateway.Chrage"]}`), "nearest: Gateway.Charge")
	contains(t, c.refused("node_create", `{"title":"Other","anchors":["pay.go#Refund"]}`), "nearest: pay/pay.go")
	c.anchorIs("fresh")
}

func TestAnchorsTravelAndAreUnknownInAnotherRepository(t *testing.T) {
	u := newUser(t)
	newAnchoredBook(u)
	exported := filepath.Join(u.home, "team.json")
	u.ok("export", "--format", "json", "--out", exported)

	other := newUser(t).with("OUTLINE_MCP_BOOK=team")
	other.writeFile("pay/pay.go", strings.Replace(payments, "cents)", "0)", 1))
	other.commitAll("Another start")
	other.ok("import", exported)
	c := other.connect()
	c.ok("node_verify", `{"node_ids":["1"]}`)
	c.anchorIs("unknown")
	contains(t, other.ok("drift"), "0 drifted, 0 fresh, 1 unknown")
	if o := other.run("", "drift", "--strict"); o.status != 1 {
		t.Errorf("drift --strict: %+v", o)
	}
	contains(t, other.ok("drift", "--strict", "--code-root", u.dir), "1 fresh")
}

func TestTheCodeToolsNeedNoStore(t *testing.T) {
	u := newUser(t).with("OUTLINE_MCP_REQUIRE_DATABASE=1")
	u.writeFile("pay/pay.go", payments)
	c := u.connect("--tools", "code")
	listed, err := c.request("tools/list", `{}`)
	if err != nil || strings.Count(string(listed), `"inputSchema"`) != 2 {
		t.Errorf("tools/list: %s, %v", listed, err)
	}
	contains(t, u.ok("--version"), strings.TrimSpace(c.ok("code_outline_version", `{}`)))
	contains(t, c.ok("outline", `{"patterns":"*.go","cwd":"pay"}`), "pay.go (9L)\nmethod_declaration_Gateway.Charge 4\n")
	contains(t, c.ok("outline", `{"patterns":["."],"symbol":"Charge"}`), "pay/pay.go:4-6 Gateway.Charge\nfunc (g *Gateway) Charge(cents int) error {\n\treturn")
	contains(t, c.refused("outline", `{"patterns":["*.zig","pay"],"format":"signatures"}`), "func Refund()", "--- stderr for *.zig ---\nNo files found matching pattern: *.zig")

	contains(t, u.ok("code", "pay", "--format", "signatures", "--depth", "1"), "8 func Refund()")
	if o := u.run("", "code", "pay", "*.zig", "--format=json"); o.status != 1 || !json.Valid([]byte(o.stdout)) || !strings.Contains(o.stderr, "*.zig") {
		t.Errorf("code: %+v", o)
	}
	if _, err := os.Stat(u.embeddedStore()); err == nil {
		t.Error("a store was made")
	}
}

func TestOnlyTheToolIsBounded(t *testing.T) {
	u := newUser(t)
	for i := range 60 {
		u.writeFile(fmt.Sprintf("f%02d.go", i), payments)
	}
	contains(t, u.ok("code", ".", "--max-reply", "1000"), "f59.go")
	text := u.connect("--tools", "code", "--max-reply", "1000").ok("outline", `{"patterns":["."]}`)
	contains(t, text, "</Outline>", "of 60 files. For the rest pass offset:")
	lacks(t, text, "f59.go")
}

func TestHTTPCallersReadCodeOnlyUnderACodeRoot(t *testing.T) {
	u := newUser(t)
	newAnchoredBook(u)
	closed := u.serveHTTP("--book", "team").client("").initialized()
	contains(t, closed.refused("outline", `{"patterns":["pay/pay.go"]}`), "--code-root")
	contains(t, closed.refused("node_create", `{"title":"Other","anchors":["pay/pay.go"]}`), "--code-root")
	contains(t, closed.ok("node_get", `{"node_id":"1"}`), "[unknown]")

	u.writeFile("public/a.go", "package a\nfunc Public() {}")
	open := u.serveHTTP("--tools", "code", "--code-root", "public").client("").initialized()
	contains(t, open.ok("outline", `{"patterns":["."]}`), "Public")
	contains(t, open.refused("outline", `{"patterns":["../pay/pay.go"]}`), "outside the code root")
	contains(t, u.fails(1, "--code-root", "absent"), "cannot open the code root")
	contains(t, u.with("OUTLINE_MCP_CODE_ROOT=").fails(1, "code", "."), "blank")
}
