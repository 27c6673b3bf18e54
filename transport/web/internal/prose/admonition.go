package prose

import (
	"bytes"
	"cmp"
	"io"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// The callouts of documentation sites: Docusaurus and VitePress put one between
// lines of colons, and MkDocs indents it under !!! or ???.

var (
	admonitionHead = regexp.MustCompile(`^ {0,3}(:{3,}|!!! |\?\?\?\+? ) *([a-zA-Z][\w-]*)(?:\[(.*)\]| +"(.*)"| +(.*?))?\s*$`)
	kindAdmonition = ast.NewNodeKind("Admonition")
)

type admonition struct {
	ast.BaseBlock
	// colons close it. Without them it lasts as long as its indentation.
	colons, kind, label string
}

func (*admonition) Kind() ast.NodeKind { return kindAdmonition }

func (n *admonition) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

type admonitionParser struct{}

func (admonitionParser) Trigger() []byte { return []byte(":!?") }

func (admonitionParser) Open(parent ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	head := admonitionHead.FindStringSubmatch(string(line))
	if head == nil || nestsTooDeep(parent) {
		return nil, parser.NoChildren
	}
	n := &admonition{kind: strings.ToLower(head[2])}
	n.Init(n)
	n.label = cmp.Or(head[3], head[4], head[5], capitalised(n.kind))
	if head[1][0] == ':' {
		n.colons = head[1]
	}
	reader.AdvanceToEOL()
	return n, parser.HasChildren
}

// nestsTooDeep bounds what the limits on a text cannot see, since colons nest without indentation.
func nestsTooDeep(parent ast.Node) bool {
	const deepest = 8
	for range deepest {
		if parent = parent.Parent(); parent == nil {
			return false
		}
	}
	return true
}

func (admonitionParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	switch colons := node.(*admonition).colons; {
	case colons != "" && string(bytes.TrimSpace(line)) == colons:
		reader.AdvanceToEOL()
		return parser.Close
	case colons == "" && !util.IsBlank(line):
		at, padding := util.IndentPosition(line, reader.LineOffset(), 4)
		if at < 0 {
			return parser.Close
		}
		reader.AdvanceAndSetPadding(at, padding)
	}
	return parser.Continue | parser.HasChildren
}

func (admonitionParser) Close(ast.Node, text.Reader, parser.Context) {}

func (admonitionParser) CanInterruptParagraph() bool { return true }

func (admonitionParser) CanAcceptIndentedLine() bool { return false }

func renderAdmonition(w io.Writer, _ []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return write(w, ast.WalkContinue, "</blockquote>\n")
	}
	box := n.(*admonition)
	return write(w, ast.WalkContinue, "<blockquote>", calloutLabel(box.kind, box.label), "\n")
}
