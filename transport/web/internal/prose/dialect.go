package prose

import (
	"bytes"
	"cmp"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/text"
)

// What note-taking programs add to Markdown: wikilinks, callouts and ==marks==.

const wikilinkPattern = `\[\[([^\[\]\n]+)\]\]`

var (
	leadingWikilink = regexp.MustCompile(`^!?` + wikilinkPattern)
	// A title with markup of its own is left to follow the label as text.
	calloutHead = regexp.MustCompile("^\\[!([a-zA-Z][\\w-]*)\\][+-]?(?:[ \t]+([^\\[*`<\r\n]+?)[ \t]*(\r?\n|$))?")

	kindWikilink = ast.NewNodeKind("Wikilink")
	kindCallout  = ast.NewNodeKind("Callout")
	kindMark     = ast.NewNodeKind("Mark")
)

// inline is a node of one of those kinds.
type inline struct {
	ast.BaseInline
	kind ast.NodeKind
	// target is what stands between a wikilink's brackets, or a callout's type.
	target, label string
}

func newInline(kind ast.NodeKind, target, label string) *inline {
	n := &inline{kind: kind, target: target, label: label}
	n.Init(n)
	return n
}

func (n *inline) Kind() ast.NodeKind { return n.kind }

func (n *inline) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

type bracketParser struct{}

func (bracketParser) Trigger() []byte { return []byte{'!', '['} }

func (bracketParser) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	if _, quoted := parent.Parent().(*ast.Blockquote); quoted && parent.PreviousSibling() == nil && parent.FirstChild() == nil {
		if head := calloutHead.FindSubmatch(line); head != nil {
			block.Advance(len(head[0]) - len(head[3]))
			kind := strings.ToLower(string(head[1]))
			return newInline(kindCallout, kind, cmp.Or(string(head[2]), capitalised(kind)))
		}
	}
	match := leadingWikilink.FindSubmatch(line)
	// [[1]](url) is a link whose text is in brackets.
	if match == nil || bytes.HasPrefix(line[len(match[0]):], []byte("(")) {
		return nil
	}
	block.Advance(len(match[0]))
	return newInline(kindWikilink, string(match[1]), wikiLabel(string(match[1])))
}

var imageSize = regexp.MustCompile(`^\d+(x\d+)?$`)

func wikiLabel(target string) string {
	name, label, _ := strings.Cut(target, "|")
	if strings.TrimSpace(label) != "" && (!imageSize.MatchString(label) || !strings.Contains(name, ".")) {
		return label
	}
	return strings.ReplaceAll(strings.Trim(name, `#\`), "#", " › ")
}

func renderCallout(w io.Writer, _ []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	callout := n.(*inline)
	return write(w, ast.WalkContinue, calloutLabel(callout.target, callout.label))
}

func calloutLabel(kind, label string) string {
	return `<strong class="callout" data-kind="` + escape(kind) + `">` + escape(label) + "</strong>"
}

func capitalised(kind string) string { return strings.ToUpper(kind[:1]) + kind[1:] }

type markParser struct{}

func (markParser) Trigger() []byte { return []byte{'='} }

func (p markParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	rest, found := bytes.CutPrefix(line, []byte("=="))
	before := block.PrecedingCharacter()
	after, _ := utf8.DecodeRune(rest)
	inCode := func(r rune) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	if !found || before == '=' || after == '=' || inCode(before) && inCode(after) { // a==b
		return nil
	}
	return parser.ParseDelimiter(block, 2, p, pc)
}

func (markParser) IsDelimiter(b byte) bool { return b == '=' }

func (markParser) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (markParser) OnMatch(int) ast.Node { return newInline(kindMark, "", "") }

func renderMark(w io.Writer, _ []byte, _ ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if entering {
		return write(w, ast.WalkContinue, "<mark>")
	}
	return write(w, ast.WalkContinue, "</mark>")
}
