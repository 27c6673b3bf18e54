// Package prose renders a node's Markdown body as HTML that can run nothing and
// load nothing: raw HTML stays text, images become links, and only harmless
// links survive.
package prose

import (
	"errors"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	footnotes "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

	"github.com/outlinemcp/outline-mcp/core/mdlimit"
)

const (
	maxSourceBytes = 1 << 20
	// Each line and each mark may cost the parser some hundred bytes.
	maxMarkup = 100_000
	// Bodies over this size are formatted one at a time.
	largeSourceBytes = 64 << 10
	// A link definition used many times multiplies the text, so the result has a bound too.
	maxHTMLBytes = 16 << 20
)

var errTooLarge = errors.New("the rendered body is too large")

var formattingLarge sync.Mutex

var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithExtensions(
			extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewLinkifyParser(),
			extension.NewTaskListItemParser(), extension.NewFootnoteParser(),
		),
		// Ahead of links, which have priority 200, and of every block.
		parser.WithInlineParsers(util.Prioritized[parser.InlineParser](bracketParser{}, 199), util.Prioritized[parser.InlineParser](markParser{}, 500)),
		parser.WithBlockParsers(util.Prioritized[parser.BlockParser](verbatimParser{}, 99), util.Prioritized[parser.BlockParser](admonitionParser{}, 99)),
	)
})

// Render returns body as HTML. It reports false for one that is too large to
// format, which the caller shows as plain text.
func Render(body string, links Links) (template.HTML, bool) {
	return format(body, links, func(document ast.Node) ast.Node { return document })
}

// format renders the part of a text that choose picks.
func format(body string, links Links, choose func(document ast.Node) ast.Node) (template.HTML, bool) {
	if tooCostly(body) {
		return "", false
	}
	if len(body) > largeSourceBytes {
		formattingLarge.Lock()
		defer formattingLarge.Unlock()
	}
	source := []byte(body)
	var out boundedWriter
	document := markdownParser().Parse(source)
	usedLabels := sync.OnceValue(func() map[string]bool {
		used, _ := labelsIn(body)
		return used
	})
	formatter := html.New(html.WithExtensions(
		extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer(),
		extension.NewTaskListItemHTMLRenderer(), extension.NewFootnoteHTMLRenderer(),
		inert{links, headingsOf(document, source), usedLabels},
	))
	if err := formatter.Render(&out, source, choose(document)); err != nil || out.full {
		return "", false
	}
	return template.HTML(out.text.String()), true // inert has escaped all that the author wrote
}

// tooCostly reports whether parsing a text would take too much time or memory.
func tooCostly(text string) bool {
	return len(text) > maxSourceBytes || markupIn(text) > maxMarkup || ragged(text) || mdlimit.TooDeep(text)
}

func markupIn(text string) (marks int) {
	for _, mark := range "\n*_[]<>`|~=" {
		marks += strings.Count(text, string(mark))
	}
	return marks
}

// ragged reports whether body may hold tables with far more cells than it has
// bytes. The parser pads every short row to the header's width, so 20 KB of such
// a table would take seconds and gigabytes.
func ragged(body string) bool {
	cells, columns := 0, 0
	for line := range strings.Lines(body) {
		switch {
		case strings.Trim(line, " \t\r\n") == "":
			columns = 0
		case strings.Trim(line, "|-:> \t\r\n") == "":
			columns = max(columns, strings.Count(line, "|"))
		}
		cells += columns
	}
	return cells > 2*len(body)
}

type boundedWriter struct {
	text strings.Builder
	full bool
}

func (w *boundedWriter) Write(p []byte) (int, error) {
	if w.full = w.full || w.text.Len()+len(p) > maxHTMLBytes; w.full {
		return 0, errTooLarge
	}
	return w.text.Write(p)
}

// inert replaces the renderers of the nodes that could reach beyond the page.
type inert struct {
	links      Links
	headings   headings
	usedLabels func() map[string]bool
}

func (r inert) RendererOptions(*html.Config) []html.Option {
	return []html.Option{html.WithNodeRenderers(map[ast.NodeKind]html.NodeRenderer{
		ast.KindHeading:                  html.NodeRendererFunc(r.renderHeading),
		ast.KindLink:                     html.NodeRendererFunc(r.renderLink),
		ast.KindAutoLink:                 html.NodeRendererFunc(renderAutoLink),
		ast.KindImage:                    html.NodeRendererFunc(r.renderImage),
		kindWikilink:                     html.NodeRendererFunc(r.renderWikilink),
		kindCallout:                      html.NodeRendererFunc(renderCallout),
		kindMark:                         html.NodeRendererFunc(renderMark),
		kindAdmonition:                   html.NodeRendererFunc(renderAdmonition),
		ast.KindLinkReferenceDefinition:  html.NodeRendererFunc(r.renderDefinition),
		footnotes.KindFootnoteDefinition: html.NodeRendererFunc(r.renderFootnote),
		ast.KindRawHTML:                  html.NodeRendererFunc(renderRawHTML),
		ast.KindHTMLBlock:                html.NodeRendererFunc(renderHTMLBlock),
	})}
}

// write writes markup. Its error ends the walk once the output is over its bound.
func write(w io.Writer, next ast.WalkStatus, parts ...string) (ast.WalkStatus, error) {
	for _, part := range parts {
		if _, err := io.WriteString(w, part); err != nil {
			return ast.WalkStop, err
		}
	}
	if buffered, ok := w.(util.ErrorBufWriter); ok && buffered.Error() != nil {
		return ast.WalkStop, buffered.Error()
	}
	return next, nil
}

func escape(text string) string { return template.HTMLEscapeString(text) }

func renderRawHTML(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	tag := n.(*ast.RawHTML).Value.Str(source)
	if isLineBreak(tag) {
		return write(w, ast.WalkSkipChildren, "<br>")
	}
	return write(w, ast.WalkSkipChildren, escape(tag))
}

// isLineBreak knows the one tag that is honoured, since a table's cell has no other way to break a line.
func isLineBreak(tag string) bool { return strings.EqualFold(strings.Trim(tag, "</ >"), "br") }

func renderHTMLBlock(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	text := strings.TrimRight(n.(*ast.HTMLBlock).Value.Str(source), "\r\n")
	return write(w, ast.WalkSkipChildren, `<p class="raw">`, escape(text), "</p>\n")
}
