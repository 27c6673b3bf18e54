//go:build cgo

package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"
)

func TestHTTPCallersReadCodeOnlyInsideCodeRoot(t *testing.T) {
	u := newUser(t)
	private := u.writeFile("private.go", "package p\n\nfunc Hidden() {}\n")
	root := filepath.Dir(u.writeFile("src/open.go", "package p\n\nfunc Open() {}\n"))
	u.ok("call", "init", `{"slug":"team","title":"Team"}`)

	closed, confined := u.serveHTTP().client(""), u.serveHTTP("--code-root", root).client("")
	for _, c := range []httpClient{closed, confined} {
		for _, path := range []string{private, "private.go", "../private.go", "../*.go"} {
			text, err := c.call("outline", fmt.Sprintf(`{"patterns":%q}`, path))
			lacks(t, fmt.Sprint(text, err), "Hidden")
			lacks(t, c.refused("node_create", fmt.Sprintf(`{"book":"team","title":"A","anchors":[%q]}`, path+"#Hiden")), "Hidden")
		}
	}
	contains(t, closed.refused("outline", `{"patterns":"src/open.go"}`), "--code-root")
	contains(t, confined.ok("outline", `{"patterns":"open.go"}`), "Open")

	confined.ok("node_create", `{"book":"team","title":"Opening","anchors":["open.go#Open"]}`)
	u.writeFile("src/open.go", "package p\n\nfunc Open(name string) {}\n")
	const page = "/ui/book/team/search?q=%231"
	contains(t, confined.get(page, http.StatusOK), ">changed<")
	contains(t, closed.get(page, http.StatusOK), ">unknown<")
}

func TestHTTPCodeProfileNeedsNoStore(t *testing.T) {
	u := newUser(t)
	u.writeFile("open.go", "package p\n\nfunc Open() {}\n")
	c := u.serveHTTP("--tools", "code", "--code-root", u.dir).client("")
	contains(t, c.ok("outline", `{"patterns":"open.go"}`), "Open")
	c.get("/healthz", http.StatusOK)
	c.get("/ui/", http.StatusNotFound)
}
