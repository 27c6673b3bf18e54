package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
)

// plainText returns the words of a node without their markup.
func plainText(root ast.Node, source []byte) string {
	var text strings.Builder
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the walker never fails
		if !entering {
			if _, block := n.(ast.BlockNode); block && n != root {
				text.WriteString(gapAfter(text.String()))
			}
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Text:
			text.WriteString(n.Value.Value(source))
			if n.SoftLineBreak() || n.HardLineBreak() {
				text.WriteByte(' ')
			}
		case *inline:
			text.WriteString(n.label)
			if n.kind == kindCallout {
				text.WriteString(gapAfter(n.label))
			}
		case *admonition:
			text.WriteString(n.label + gapAfter(n.label))
		case *ast.CodeSpan:
			text.WriteString(n.Value.Value(source))
		case *ast.AutoLink:
			text.WriteString(n.Label.Value(source))
		case *ast.RawHTML:
			tag := n.Value.Str(source)
			if isLineBreak(tag) {
				tag = " "
			}
			text.WriteString(tag)
		case *ast.HTMLBlock:
			text.WriteString(n.Value.Str(source))
		case *ast.CodeBlock:
			text.WriteString(n.Value.Str(source))
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSuffix(text.String(), blockGap)
}

const blockGap = " · "

// gapAfter keeps a heading, an item or a cell from running into the next.
func gapAfter(text string) string {
	last, _ := utf8.DecodeLastRuneInString(text)
	switch {
	case unicode.IsSpace(last):
		return ""
	case unicode.IsLetter(last) || unicode.IsDigit(last):
		return blockGap
	}
	return " "
}

// Plain returns the words of a short text, on one line.
func Plain(text string) string {
	if source := []byte(text); !tooCostly(text) {
		text = plainText(markdownParser().Parse(source), source)
	}
	return strings.Join(strings.Fields(text), " ")
}

// Excerpt returns the first words of body as plain text, at most width characters of them.
func Excerpt(body string, width int) string {
	const bytesPerChar = 8 // room for wide characters and markup
	text := strings.ToValidUTF8(body[:min(len(body), bytesPerChar*width)], "")
	whole := len(text) == len(body)
	chars := []rune(Plain(text))
	if len(chars) < width && whole {
		return string(chars)
	}
	text = string(chars[:min(len(chars), width-1)])
	if space := strings.LastIndexByte(text, ' '); space > len(text)*3/4 {
		text = text[:space]
	}
	return strings.TrimRight(text, ".,;:· ") + "…"
}
