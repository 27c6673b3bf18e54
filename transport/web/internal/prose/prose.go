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
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"
)

const (
	maxSourceBytes = 1 << 20
	// A link definition used many times multiplies the text, so the result has a bound too.
	maxHTMLBytes = 16 << 20
)

var errTooLarge = errors.New("the rendered body is too large")

var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithExtensions(
		extension.NewTableParser(), extension.NewStrikethroughParser(),
		extension.NewTaskListItemParser(), extension.NewFootnoteParser(),
	))
})

var htmlRenderer = sync.OnceValue(func() html.Renderer {
	return html.New(html.WithExtensions(
		extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer(),
		extension.NewTaskListItemHTMLRenderer(), extension.NewFootnoteHTMLRenderer(),
		inert{},
	))
})

// Render returns body as HTML. It reports false for one that is too large to
// format, which the caller shows as plain text.
func Render(body string) (template.HTML, bool) {
	if len(body) > maxSourceBytes || ragged(body) {
		return "", false
	}
	source := []byte(body)
	var out boundedWriter
	if err := htmlRenderer().Render(&out, source, markdownParser().Parse(source)); err != nil || out.full {
		return "", false
	}
	return template.HTML(out.text.String()), true // inert has escaped all that the author wrote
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
type inert struct{}

func (inert) RendererOptions(*html.Config) []html.Option {
	return []html.Option{html.WithNodeRenderers(map[ast.NodeKind]html.NodeRenderer{
		ast.KindHeading:   html.NodeRendererFunc(renderHeading),
		ast.KindLink:      html.NodeRendererFunc(renderLink),
		ast.KindAutoLink:  html.NodeRendererFunc(renderAutoLink),
		ast.KindImage:     html.NodeRendererFunc(renderImage),
		ast.KindRawHTML:   html.NodeRendererFunc(renderRawHTML),
		ast.KindHTMLBlock: html.NodeRendererFunc(renderHTMLBlock),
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
	return write(w, ast.WalkSkipChildren, escape(n.(*ast.RawHTML).Value.Str(source)))
}

func renderHTMLBlock(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	text := strings.TrimRight(n.(*ast.HTMLBlock).Value.Str(source), "\r\n")
	return write(w, ast.WalkSkipChildren, `<p class="raw">`, escape(text), "</p>\n")
}

// plainText returns the words of a node without their markup.
func plainText(root ast.Node, source []byte) string {
	var text strings.Builder
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the walker never fails
		if !entering {
			if _, block := n.(ast.BlockNode); block && n != root {
				text.WriteByte(' ')
			}
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Text:
			text.WriteString(n.Value.Value(source))
			if n.SoftLineBreak() || n.HardLineBreak() {
				text.WriteByte(' ')
			}
		case *ast.CodeSpan:
			text.WriteString(n.Value.Value(source))
		case *ast.AutoLink:
			text.WriteString(n.Label.Value(source))
		case *ast.RawHTML:
			text.WriteString(n.Value.Str(source))
		case *ast.HTMLBlock:
			text.WriteString(n.Value.Str(source))
		case *ast.CodeBlock:
			text.WriteString(n.Value.Str(source))
		}
		return ast.WalkContinue, nil
	})
	return text.String()
}

// Excerpt returns the first words of body as plain text, at most width characters of them.
func Excerpt(body string, width int) string {
	const bytesPerChar = 8 // room for wide characters and markup
	text := strings.ToValidUTF8(body[:min(len(body), bytesPerChar*width)], "")
	whole := len(text) == len(body)
	if source := []byte(text); !ragged(text) {
		text = plainText(markdownParser().Parse(source), source)
	}
	chars := []rune(strings.Join(strings.Fields(text), " "))
	if len(chars) < width && whole {
		return string(chars)
	}
	text = string(chars[:min(len(chars), width-1)])
	if space := strings.LastIndexByte(text, ' '); space > len(text)*3/4 {
		text = text[:space]
	}
	return strings.TrimRight(text, ".,;: ") + "…"
}
