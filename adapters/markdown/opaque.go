package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

var (
	tomlFrontMatter = regexp.MustCompile(`(?s)^\n*\+\+\+[ \t]*\n(.*?\n)??\+\+\+[ \t]*(\n|$)`)
	tableDelimiter  = regexp.MustCompile(`^\s*\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?)?\s*$`)
)

// opaque follows a file's top-level blocks, to tell which headings only CommonMark sees.
type opaque struct {
	text string
	// until is where the last formula, comment or the like ends.
	until int
	// unclosed has the closers that the rest of the text lacks.
	unclosed map[string]bool
}

func newOpaque(text string) *opaque {
	return &opaque{text: text, until: len(tomlFrontMatter.FindString(text)), unclosed: map[string]bool{}}
}

// heading returns the block if it is a true heading. It must be given every block, in order.
func (o *opaque) heading(block ast.Node) *ast.Heading {
	switch block := block.(type) {
	case *ast.Paragraph:
		o.scan(block.Source())
	case *ast.Heading:
		if block.HeadingKind == ast.HeadingKindSetext && o.scan(block.Source()) {
			return nil // the rule under a table
		}
		if block.Pos() >= o.until {
			return block
		}
	}
	return nil
}

// scan notes the enclosures that open in some lines, and reports whether they hold a table.
func (o *opaque) scan(lines []text.Segment) (table bool) {
	for _, segment := range lines {
		line := strings.TrimSpace(o.text[segment.Start:segment.Stop])
		table = table || tableDelimiter.MatchString(line)
		closer := mdimport.CloserOf(line)
		if closer == "" || segment.Start < o.until || o.unclosed[closer] {
			continue
		}
		end := strings.Index(o.text[segment.Stop:], closer)
		if end < 0 {
			o.unclosed[closer] = true
			continue
		}
		o.until = segment.Stop + end + len(closer)
	}
	return table
}
