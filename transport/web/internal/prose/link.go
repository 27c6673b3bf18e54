package prose

import (
	"cmp"
	"io"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/util"
)

// harmless reports whether a destination is relative, or http, https or mailto.
// Browsers skip some blanks and control characters in a scheme, so this skips all.
func harmless(destination string) bool {
	end := strings.IndexAny(destination, ":/?#")
	if end < 0 || destination[end] != ':' {
		return true
	}
	scheme := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, destination[:end])
	return scheme == "http" || scheme == "https" || scheme == "mailto"
}

func openLink(class, destination, title string) string {
	tag := `<a href="` + string(util.URLEscape([]byte(destination))) + `"` // URLEscape escapes for HTML too
	if class != "" {
		tag += ` class="` + class + `"`
	}
	if title != "" {
		tag += ` title="` + escape(title) + `"`
	}
	return tag + ` rel="nofollow noreferrer">`
}

func renderLink(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	link := n.(*ast.Link)
	destination := link.Destination.Value(source)
	switch {
	case !harmless(destination):
		return ast.WalkContinue, nil
	case entering:
		return write(w, ast.WalkContinue, openLink("", destination, link.Title.Value(source)))
	}
	return write(w, ast.WalkContinue, "</a>")
}

func renderAutoLink(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	link := n.(*ast.AutoLink)
	destination, label := link.Destination.Value(source), escape(link.Label.Value(source))
	if !harmless(destination) || insideLink(n, source) {
		return write(w, ast.WalkSkipChildren, label)
	}
	return write(w, ast.WalkSkipChildren, openLink("", destination, ""), label, "</a>")
}

func renderImage(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	image := n.(*ast.Image)
	destination, label := image.Destination.Value(source), escape(cmp.Or(strings.TrimSpace(plainText(n, source)), "image"))
	if !harmless(destination) || insideLink(n, source) {
		return write(w, ast.WalkSkipChildren, label)
	}
	return write(w, ast.WalkSkipChildren, openLink("image", destination, image.Title.Value(source)), label, "</a>")
}

// insideLink finds the badge pattern, [![alt](image)](page): HTML cannot nest links.
func insideLink(n ast.Node, source []byte) bool {
	for parent, inline := n.Parent().(ast.InlineNode); inline; parent, inline = parent.Parent().(ast.InlineNode) {
		if link, ok := parent.(*ast.Link); ok {
			return harmless(link.Destination.Value(source))
		}
	}
	return false
}
