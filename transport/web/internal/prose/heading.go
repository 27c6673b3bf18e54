package prose

import (
	"cmp"
	"html/template"
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/renderer"

	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// Heading returns the words of a heading as HTML. It may use definitions from the parts of its file.
func Heading(words string, parts iter.Seq[string], links Links) template.HTML {
	html, formatted := format(WithDefinitions("# "+words, parts), links, func(document ast.Node) ast.Node {
		line := ast.NewDocument()
		for heading := document.FirstChild(); heading.FirstChild() != nil; {
			line.AppendChild(heading.FirstChild())
		}
		return line
	})
	if !formatted || html == "" {
		return template.HTML(escape(words))
	}
	return html
}

// PlainHeading returns the words of a heading without their markup.
func PlainHeading(words string) string {
	if !strings.ContainsAny(words, "*_`[~=&\\") {
		return words
	}
	return cmp.Or(Plain("# "+words), words)
}

// headings has the id of each heading of a body, also under the key of each of its names.
type headings struct {
	ids   map[ast.Node]string
	byKey map[string]string
}

func headingsOf(document ast.Node, source []byte) headings {
	all, used := headings{map[ast.Node]string{}, map[string]string{}}, headingIDs{}
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the walker never fails
		if _, isHeading := n.(*ast.Heading); !isHeading || !entering {
			return ast.WalkContinue, nil
		}
		heading := plainText(n, source)
		words, _ := mdimport.CutHeadingID(heading)
		id := used.claim(words)
		all.ids[n] = id
		for _, name := range append(mdimport.AnchorsOf("", heading), id) {
			key := mdimport.AnchorKey(name)
			all.byKey[key] = cmp.Or(all.byKey[key], id)
		}
		return ast.WalkSkipChildren, nil
	})
	return all
}

// HeadingID returns the id that the first heading with these words has in its body.
func HeadingID(heading string) string { return headingIDs{}.claim(heading) }

// headingIDs holds the ids in use, each with the last suffix tried on it.
type headingIDs map[string]int

func (used headingIDs) claim(heading string) string {
	base := cmp.Or(strings.Map(idRune, strings.TrimSpace(heading)), "section")
	id := base
	for _, taken := used[id]; taken; _, taken = used[id] {
		used[base]++
		id = base + "-" + strconv.Itoa(used[base])
	}
	used[id] = 0
	return id
}

func idRune(r rune) rune {
	switch {
	case unicode.IsLetter(r), unicode.IsNumber(r), unicode.IsMark(r), r == '-', r == '_':
		return unicode.ToLower(r)
	case unicode.IsSpace(r):
		return '-'
	}
	return -1
}

// renderHeading writes the whole heading on entering, since both ends need its id.
func (r inert) renderHeading(w io.Writer, source []byte, n ast.Node, entering bool, rc renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	id, level := escape(r.headings.ids[n]), strconv.Itoa(n.(*ast.Heading).Level)
	if _, err := write(w, ast.WalkContinue, "<h", level, ` id="`, id, `">`); err != nil {
		return ast.WalkStop, err
	}
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		if err := rc.Render(w, source, child); err != nil {
			return ast.WalkStop, err
		}
	}
	return write(w, ast.WalkSkipChildren, ` <a class="self" href="#`, id, `" aria-label="Link to this heading">¶</a></h`, level, ">\n")
}
