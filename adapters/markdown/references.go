package markdown

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"golang.org/x/text/unicode/norm"

	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

const wikilinkPattern = `\[\[([^\[\]\n]+)\]\]`

var (
	anyWikilink     = regexp.MustCompile(wikilinkPattern)
	leadingWikilink = regexp.MustCompile(`^!?` + wikilinkPattern)
	codeSpan        = regexp.MustCompile("`[^`]*`")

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
	match := leadingWikilink.FindSubmatch(line)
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
		if ref, ok := mdimport.RelativeReference(destination.Value(source)); ok {
			refs = append(refs, ref)
		}
	}
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // this walker returns no error
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *wikilink:
			refs = append(refs, mdimport.WikiReference(n.target))
		case *ast.Paragraph:
			for _, line := range n.Source() {
				refs = append(refs, includesIn(source[line.Start:line.Stop])...)
			}
		case *ast.Link:
			relative(n.Destination)
		case *ast.Image:
			relative(n.Destination)
		}
		return ast.WalkContinue, nil
	})
	return refs
}

// includesIn returns the files that a line pulls in with @, as CLAUDE.md and Cursor's
// rules do. Amid other words only Markdown files count: the rest are mostly packages and people.
func includesIn(line []byte) (refs []mdimport.Reference) {
	if !bytes.ContainsRune(line, '@') {
		return nil
	}
	words := strings.Fields(codeSpan.ReplaceAllString(string(line), "code"))
	for _, word := range words {
		name, found := strings.CutPrefix(strings.TrimRight(word, ".,;:)"), "@")
		if found && (mdimport.IsMarkdown(name) || len(words) == 1 && path.Ext(name) != "") {
			refs = append(refs, mdimport.Reference{Path: norm.NFC.String(name), Include: true})
		}
	}
	return refs
}

// wikilinksIn returns the wikilinks in front matter.
func wikilinksIn(front string) (refs []mdimport.Reference) {
	for _, match := range anyWikilink.FindAllStringSubmatch(front, -1) {
		refs = append(refs, mdimport.WikiReference(match[1]))
	}
	return refs
}
