package markdown_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// FuzzNoLineIsLost wants every line back in order: whole in a body, or as a
// heading's title. Of front matter it wants every word, in a property or the body.
func FuzzNoLineIsLost(f *testing.F) {
	for _, seed := range []string{
		abc, "intro\n\nA\n===\n\nB\nC\n---\n### D ###\n#\n", "```\n# no\n```\n> # q\n- # l\n", "[a]: b\nT\n=\n[[x|y]] ![a](b)",
		"---\nk: v\nl:\n  - a\n  - 'b'\n# c\nk: w\n---\nbody", "---\nx\n---\r\n#\tA\u2028B\r", "\t# code\n\n<div>\n# h\n</div>\n\n# #\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if book.CheckText("", text) != nil || strings.Contains(text, "outline") || strings.Contains(text, "::") || strings.Contains(text, "{") || strings.HasPrefix(text, "\ufeff") {
			t.Skip("refused, or meant to be treated apart")
		}
		source, err := markdown.Reader{}.ReadText("f.md", text)
		must(t, err)
		d := newDesk(t)
		d.twice(func() { must(t, d.merge(source, mdimport.Options{})) })

		lines := strings.Split(strings.TrimLeft(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n"), "\n")
		if file := d.titled("f"); len(file.Properties) > 0 {
			lines = checkFrontMatter(t, lines, file)
		}
		var stored strings.Builder
		for v := range d.All() {
			stored.WriteString("\x00" + v.Title + "\x00\n" + v.Body + "\n")
		}
		rest := stored.String()
		for _, line := range lines {
			words := strings.TrimFunc(line, func(r rune) bool { return r == '#' || unicode.IsSpace(r) })
			if strings.Trim(words, "=-") == "" {
				continue // blank, an empty heading, or an underline
			}
			at := strings.Index(rest, words)
			if at < 0 || !strings.Contains(stored.String(), "\n"+line+"\n") && !inTitle(d, words) {
				t.Fatalf("line %q is lost from %q", line, stored.String())
			}
			rest = rest[at+len(words):]
		}
	})
}

func inTitle(d *desk, words string) bool {
	for n := range d.Nodes() {
		if strings.Contains(n.Title, words) {
			return true
		}
	}
	return false
}

// checkFrontMatter returns the lines after it.
func checkFrontMatter(t *testing.T, lines []string, file *book.Node) []string {
	stored := file.Body
	for key, value := range file.Properties {
		stored += "\n" + key + "\n" + value
	}
	for i, line := range lines[1:] {
		if bare := strings.TrimRight(line, " \t"); bare == "---" || bare == "..." {
			return lines[i+2:]
		}
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if !strings.Contains(stored, word) && !strings.Contains(line, `\`) {
				t.Fatalf("%q of the front matter is lost from %q", word, stored)
			}
		}
	}
	t.Fatal("there are properties but no front matter")
	return nil
}
