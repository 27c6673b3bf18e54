package prose

import (
	"io"
	"iter"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	footnotes "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/renderer"
)

// A file defines its [labels] and [^footnotes] once, mostly at its end. Split at
// its headings, it has them in one node and uses them in the others.

// maxBorrowedBytes bounds the definitions that one text takes from others.
const maxBorrowedBytes = 64 << 10

var (
	label      = regexp.MustCompile(`(?m)(^ {0,3})?\[([^\[\]\n]+)\](:)?`)
	definition = regexp.MustCompile(`(?m)^ {0,3}\[([^\[\]\n]+)\]:.*(?:\n\s*?^(?:\t| {4}).*|\n +\S.*)*`)
)

func labelKey(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

// undefinedLabels returns those that a text uses and does not define.
func undefinedLabels(text string) map[string]bool {
	used, defined := labelsIn(text)
	for key := range defined {
		delete(used, key)
	}
	return used
}

func labelsIn(text string) (used, defined map[string]bool) {
	used, defined = map[string]bool{}, map[string]bool{}
	for _, m := range label.FindAllStringSubmatchIndex(text, -1) {
		key, startsLine, hasColon := labelKey(text[m[4]:m[5]]), m[2] >= 0, m[6] >= 0
		if startsLine && hasColon {
			defined[key] = true
		} else {
			used[key] = true
		}
	}
	return used, defined
}

// WithDefinitions returns a text followed by the definitions that it uses from the other parts of its file.
func WithDefinitions(text string, parts iter.Seq[string]) string {
	if tooCostly(text) {
		return text
	}
	wanted := undefinedLabels(text)
	var borrowed strings.Builder
	for part := range parts {
		if len(wanted) == 0 {
			break
		}
		if !strings.Contains(part, "]:") || tooCostly(part) {
			continue
		}
		for _, m := range definition.FindAllStringSubmatch(part, -1) {
			if key := labelKey(m[1]); wanted[key] && borrowed.Len()+len(m[0]) <= maxBorrowedBytes {
				delete(wanted, key)
				borrowed.WriteString("\n\n" + strings.TrimLeft(m[0], " "))
			}
		}
	}
	return text + borrowed.String()
}

// renderDefinition shows a definition that its own text does not use, which Markdown would hide.
func (r inert) renderDefinition(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	link := n.(*ast.LinkReferenceDefinition)
	name, destination := link.Label.Str(source), link.Destination.Value(source)
	if !entering || r.usedLabels()[labelKey(name)] {
		return ast.WalkContinue, nil
	}
	open, closing := r.tags("", destination, "")
	return write(w, ast.WalkContinue, `<div class="definition">[`, escape(name), "]: ", open, escape(destination), closing, " ", escape(link.Title.Value(source)), "</div>\n")
}

// renderFootnote does the same for a footnote. Those in use follow the text.
func (r inert) renderFootnote(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	name := "^" + n.(*footnotes.FootnoteDefinition).Label.Str(source)
	switch {
	case r.usedLabels()[labelKey(name)]:
		return ast.WalkSkipChildren, nil
	case entering:
		return write(w, ast.WalkContinue, `<div class="definition">[`, escape(name), "]: ")
	}
	return write(w, ast.WalkContinue, "</div>\n")
}
