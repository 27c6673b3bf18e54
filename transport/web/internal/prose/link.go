package prose

import (
	"cmp"
	"io"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/util"

	"github.com/outlinemcp/outline-mcp/core/mdimport"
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

// Links gives the address of the page that a reference in a text means, or "" if there is none.
type Links func(mdimport.Reference) string

// tags returns what goes around the text of a link to a destination.
func (r inert) tags(class, destination, title string) (open, closing string) {
	ref, relative := mdimport.RelativeReference(destination)
	switch {
	case strings.HasPrefix(destination, "outline:"):
		return r.referenceTags(mdimport.Reference{Path: destination, Wiki: true})
	case !harmless(destination) || strings.Trim(destination, "#") == "":
		return "", ""
	case relative && !strings.HasPrefix(destination, "/ui/"):
		return r.referenceTags(ref)
	}
	return openLink(class, destination, title), "</a>"
}

func (r inert) referenceTags(ref mdimport.Reference) (open, closing string) {
	if id := r.headings.byKey[mdimport.AnchorKey(ref.Heading)]; id != "" && ref.Path == "" {
		return `<a href="#` + escape(id) + `">`, "</a>"
	}
	if address := r.links(ref); address != "" {
		return `<a href="` + escape(address) + `">`, "</a>"
	}
	return `<span class="unresolved" title="Not in this book: ` + escape(cmp.Or(ref.Path, "#"+ref.Heading)) + `">`, "</span>"
}

func (r inert) renderLink(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	link := n.(*ast.Link)
	open, closing := r.tags("", link.Destination.Value(source), link.Title.Value(source))
	if entering {
		return write(w, ast.WalkContinue, open)
	}
	return write(w, ast.WalkContinue, closing)
}

func (r inert) renderWikilink(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	link := n.(*inline)
	if insideLink(n, source) {
		return write(w, ast.WalkContinue, escape(link.label))
	}
	open, closing := r.referenceTags(mdimport.WikiReference(link.target))
	return write(w, ast.WalkContinue, open, escape(link.label), closing)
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

func (r inert) renderImage(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	image := n.(*ast.Image)
	destination, label := image.Destination.Value(source), escape(cmp.Or(strings.TrimSpace(plainText(n, source)), "image"))
	if !harmless(destination) || insideLink(n, source) {
		return write(w, ast.WalkSkipChildren, label)
	}
	open, closing := r.tags("image", destination, image.Title.Value(source))
	return write(w, ast.WalkSkipChildren, open, label, closing)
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
