//go:build cgo

package syntax

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/smacker/go-tree-sitter/typescript/tsx"
)

func TestAbridgingChangesNoTree(t *testing.T) {
	g := NewGrammar(tsx.GetLanguage(), []string{"arguments"})
	doc := "/**\n * 晴れ " + strings.Repeat("words ", 20) + "\n */"
	for _, source := range []string{
		"@\nclass A {\n  @\n  m() {}\n}\n@",
		"let a = 1\n@let b\n@\n(c)",
		"function f() { return\n@ 1 }",
		"f(\n@ a)",
		"const s = `\n@`",
		"const s = `\n" + strings.Replace(doc, "words", "`; let hidden = `", 1) + "`",
		"const v = <p>\n@</p>",
		"/* outer\n@ let a",
		"@\nlet = = 1\n@",
		"/**/ a\n/** unclosed",
	} {
		source = strings.ReplaceAll(source, "@", doc)
		for _, shallow := range []bool{false, true} {
			want, wantErr := g.Parse(t.Context(), source, shallow, time.Minute)
			got, err := g.ParseAbridged(t.Context(), source, shallow, time.Minute)
			if err != nil || wantErr != nil || describe(got) != describe(want) {
				t.Errorf("the trees differ (%v, %v) for:\n%s", err, wantErr, source)
			}
		}
	}
	if text, _ := abridge("a\n  " + doc + "\nb"); text != "a\n  /**\n*/\nb" {
		t.Errorf("abridged to %q", text)
	}
}

// describe writes out all that a tree holds, and closes it.
func describe(t *Tree) string {
	defer t.Close()
	text := fmt.Sprintln(t.Source, t.FirstError, t.DeeplyNested)
	for n := range t.Root().Subtree() {
		text += fmt.Sprintln(n.Role(), n.Type(), n.Start(), n.End(), n.Parent().index, n.Next().index)
	}
	return text
}
