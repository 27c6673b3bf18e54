package e2e

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// pageText returns the words of a page of the view.
func (c httpClient) pageText(path string) string {
	c.t.Helper()
	_, body, _ := strings.Cut(c.get(path, http.StatusOK), "<body>")
	return html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(body, ""))
}

func TestPagesShowAFolderAndItsBrokenFiles(t *testing.T) {
	u := newUser(t)
	u.writeFile("notes/guide.md", "Text.\n")
	u.writeFile("notes/clash.md", "---\noutline: x\n---\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n")
	c := u.serveHTTP("--book", "./notes").client("")
	contains(t, c.pageText("/ui/"), "kept in ./notes", "1 broken file")
	contains(t, c.pageText("/ui/book/notes"), "kept in ./notes", "notes/clash.md", "conflict")
	contains(t, c.pageText("/ui/book/notes/health"), "broken_files", "notes/clash.md")
	contains(t, c.pageText("/ui/book/notes/search?q=%231"), "notes/guide.md")
}
