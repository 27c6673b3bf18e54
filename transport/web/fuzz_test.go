package web_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// Whatever a note holds, its pages are made, hold only our own markup, and show a reviewer every line.
func FuzzPages(f *testing.F) {
	f.Add("> [!tip]- ==a== [[b#c|<d>]]\n\n$$\nx\n$$\n\n# E {#e}\n[f](#e) ![[g.png|9]]", "one [two](three.md) four", "two")
	f.Add("+++\na\n+++\n|a|\n|-|\n|[[b\\|c]]|", "İ 配列 www.a.example", "配列")
	f.Add("::::tip[a]\n!!! note \"b\"\n    \\[\n    c\n    \\]\n::::\n[d]: <e> 'f'\n[^g]: h<br>", "i", "h")
	ours := strings.Fields("article p a span em strong del mark code pre blockquote ul ol li input br hr sup div table thead tbody tr th td h1 h2 h3 h4 h5 h6")
	f.Fuzz(func(t *testing.T, body, revised, query string) {
		if book.CheckText("text", body+" "+revised+" "+query) != nil || body == revised || len(body) > 10_000 || len(query) > 1000 {
			t.Skip()
		}
		s := newSite(t)
		var n *book.Node
		s.shelve("a", "A", func(e *book.Editor) {
			id := add(e, book.Root, book.NewNode{Title: "Note", Body: body, Properties: map[string]string{"key": query}})
			n, _ = e.Propose(id, book.Proposal{Body: &revised}, false)
		})
		if n == nil {
			t.Skip()
		}
		s.get("/ui/search?q=" + url.QueryEscape(query))
		node := s.get(nodePath("a", n.ID))
		for _, article := range node.all("article") {
			for child := range article.Descendants() {
				if child.Type == html.ElementNode && !slices.Contains(ours, child.Data) {
					t.Errorf("the body gave a <%s>", child.Data)
				}
			}
		}
		for _, line := range report.RevisionLines(n) {
			if line.Kind == "added" {
				node.in(".diff").shows(strings.Join(strings.Fields(report.Visible(strings.TrimSuffix(line.Text, "\r"))), " "))
			}
		}
	})
}
