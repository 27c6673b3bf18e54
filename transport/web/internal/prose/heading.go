package prose

import (
	"cmp"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/renderer"
)

var headingIDsKey = renderer.NewContextKey()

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
func renderHeading(w io.Writer, source []byte, n ast.Node, entering bool, rc renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	used := rc.ComputeIfAbsent(headingIDsKey, func() any { return headingIDs{} }).(headingIDs)
	id, level := escape(used.claim(plainText(n, source))), strconv.Itoa(n.(*ast.Heading).Level)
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
