package web

import (
	"cmp"
	"html/template"
	"iter"
	"regexp"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/transport/web/internal/prose"
)

// A Markdown file that is split at its headings becomes several nodes.

func isHeading(n *book.Node) bool { return n.Origin != nil && len(n.Origin.Headings) > 0 }

var emptyAnchor = regexp.MustCompile(`<a (?:name|id)=[^<>]*></a>`)

// wordsOf returns a heading without the HTML that only names it for links.
func wordsOf(n *book.Node) string {
	words := strings.TrimSpace(emptyAnchor.ReplaceAllString(n.Title, ""))
	return book.OneLine(cmp.Or(words, n.Title))
}

// titleOf returns a node's title for a list. Only that of a heading is Markdown.
func titleOf(n *book.Node) string {
	if isHeading(n) {
		return prose.PlainHeading(wordsOf(n))
	}
	return book.OneLine(n.Title)
}

// headingOf returns a node's title for the top of its page.
func headingOf(b *book.Book, n *book.Node, links prose.Links) template.HTML {
	if isHeading(n) {
		return prose.Heading(wordsOf(n), textsOfFile(b, n), links)
	}
	return template.HTML(template.HTMLEscapeString(book.OneLine(n.Title)))
}

// textsOfFile yields the bodies of all the nodes that were made from the same file as n.
func textsOfFile(b *book.Book, n *book.Node) iter.Seq[string] {
	sameFile := func(other *book.Node) bool {
		return other != nil && other.Origin != nil && other.Origin.Source == n.Origin.Source && other.Origin.Path == n.Origin.Path
	}
	return func(yield func(string) bool) {
		if n.Origin == nil {
			return
		}
		top := n
		for sameFile(b.Node(top.Parent)) {
			top = b.Node(top.Parent)
		}
		for part := range b.Walk(book.Scope{Root: top.ID}) {
			if sameFile(part.Node) && !yield(part.Body) {
				return
			}
		}
	}
}
