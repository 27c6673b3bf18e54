package prose

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// verbatimParser makes a code block of what is not Markdown: a formula, a
// comment, and the front matter that an import left at the top of a body.
type verbatimParser struct{}

var (
	closerKey, lastCloserKey = parser.NewContextKey(), parser.NewContextKey()
	// leftOver is front matter, unlike a text between two rules, if it has no blank line.
	leftOver = regexp.MustCompile(`^---\n(?:[^\n]+\n)+?---(?:\n|$)`)
)

func (verbatimParser) Trigger() []byte { return []byte(`$%+-\{`) }

func (verbatimParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	first, source := string(bytes.TrimSpace(line)), reader.Source()
	closer := mdimport.CloserOf(first)
	if segment.Start == 0 && (first == "+++" || first == "---" && leftOver.Match(source)) {
		closer = first
	}
	if closer == "" || !closes(source, segment.Stop, closer, pc) {
		return nil, parser.NoChildren
	}
	pc.Set(closerKey, closer)
	block := ast.NewCodeBlock(ast.CodeBlockKindFenced, text.Lines{})
	keepLine(block, reader, closer)
	return block, parser.NoChildren
}

// closes reports whether closer comes after an offset. It looks for each closer once.
func closes(source []byte, after int, closer string, pc parser.Context) bool {
	last, _ := pc.Get(lastCloserKey).(map[string]int)
	if last == nil {
		last = map[string]int{}
		pc.Set(lastCloserKey, last)
	}
	if _, known := last[closer]; !known {
		last[closer] = bytes.LastIndex(source, []byte(closer))
	}
	return last[closer] >= after
}

func (verbatimParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	closer := pc.Get(closerKey).(string)
	line := keepLine(node.(*ast.CodeBlock), reader, closer)
	frontMatter := closer == "+++" || closer == "---"
	if line == closer || !frontMatter && strings.Contains(line, closer) {
		return parser.Close
	}
	return parser.Continue | parser.NoChildren
}

// keepLine adds the next line to a block, unless it is a bare fence, and returns it trimmed.
func keepLine(block *ast.CodeBlock, reader text.Reader, closer string) string {
	line, segment := reader.PeekLine()
	bare := string(bytes.TrimSpace(line))
	if bare != closer && bare != `\[` && bare != "{/*" {
		segment.ForceNewline = true
		block.Value.AppendSegment(segment)
	}
	reader.AdvanceToEOL()
	return bare
}

func (verbatimParser) Close(ast.Node, text.Reader, parser.Context) {}

func (verbatimParser) CanInterruptParagraph() bool { return true }

func (verbatimParser) CanAcceptIndentedLine() bool { return false }
