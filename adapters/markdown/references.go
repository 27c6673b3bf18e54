package markdown

import (
	"net/url"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"golang.org/x/text/unicode/norm"

	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

const wikilinkPattern = `\[\[([^\[\]\n]+)\]\]`

var (
	anyWikilink     = lazyPattern(wikilinkPattern)
	leadingWikilink = lazyPattern(`^!?` + wikilinkPattern)
	external        = lazyPattern(`^([a-zA-Z][a-zA-Z0-9+.-]*:|//)`)
	htmlAnchor      = lazyPattern(`<a (?:name|id)=["']([^"']+)["']`)

	kindWikilink = ast.NewNodeKind("Wikilink")
)

// wikilink is [[target]] or ![[target]]. Parsing it with the rest keeps those in code out.
type wikilink struct {
	ast.BaseInline
	target string
}

func (*wikilink) Kind() ast.NodeKind { return kindWikilink }

func (w *wikilink) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(w, nil) }

type wikilinkParser struct{}

func (wikilinkParser) Trigger() []byte { return []byte{'!', '['} }

func (wikilinkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	match := leadingWikilink().FindSubmatch(line)
	// [[1]](url) is a link whose text is in brackets.
	if match == nil || len(line) > len(match[0]) && line[len(match[0])] == '(' {
		return nil
	}
	block.Advance(len(match[0]))
	link := &wikilink{target: string(match[1])}
	link.Init(link)
	return link
}

// referencesIn returns the wikilinks and relative links under a node.
func referencesIn(root ast.Node, source []byte) (refs []mdimport.Reference) {
	relative := func(destination text.SingleLineValue) {
		if ref, ok := relativeReference(destination.Value(source)); ok {
			refs = append(refs, ref)
		}
	}
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // this walker returns no error
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *wikilink:
			refs = append(refs, wikiReference(n.target))
		case *ast.Link:
			relative(n.Destination)
		case *ast.Image:
			relative(n.Destination)
		}
		return ast.WalkContinue, nil
	})
	return refs
}

// anchorsOf returns the names that HTML anchors give a heading, from within its
// words or from the last line above it.
func anchorsOf(above, words string) (names []string) {
	if last := above[strings.LastIndexByte(above, '\n')+1:]; strings.HasPrefix(last, "<a ") {
		words += last
	}
	for _, match := range htmlAnchor().FindAllStringSubmatch(words, -1) {
		names = append(names, match[1])
	}
	return names
}

// wikilinksIn returns the wikilinks in front matter.
func wikilinksIn(front string) (refs []mdimport.Reference) {
	for _, match := range anyWikilink().FindAllStringSubmatch(front, -1) {
		refs = append(refs, wikiReference(match[1]))
	}
	return refs
}

func wikiReference(target string) mdimport.Reference {
	target, _, _ = strings.Cut(norm.NFC.String(target), "|")
	name, heading, _ := strings.Cut(strings.TrimSuffix(target, `\`), "#") // a table escapes the bar
	if strings.HasPrefix(heading, "^") {
		heading = "" // a block, which has no node of its own
	}
	return mdimport.Reference{Path: strings.TrimSpace(name), Heading: heading, Wiki: true}
}

func relativeReference(destination string) (ref mdimport.Reference, ok bool) {
	if strings.Trim(destination, "#") == "" || external().MatchString(destination) {
		return ref, false
	}
	unescape := func(part string) string {
		if plain, err := url.PathUnescape(part); err == nil {
			part = plain
		}
		return norm.NFC.String(part)
	}
	name, heading, _ := strings.Cut(destination, "#")
	name, _, _ = strings.Cut(name, "?")
	return mdimport.Reference{Path: unescape(name), Heading: unescape(heading)}, true
}
