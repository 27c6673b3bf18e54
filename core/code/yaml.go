package code

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func appendQuoted(out []byte, text string) []byte {
	const special, letters = "\"\\\b\f\n\r\t", `"\bfnrt`

	out = append(out, '"')
	for _, char := range text {
		if char != '"' && char != '\\' && !unprintable(char) {
			out = utf8.AppendRune(out, char)
		} else if i := strings.IndexRune(special, char); i >= 0 {
			out = append(out, '\\', letters[i])
		} else {
			out = fmt.Appendf(out, `\u%04x`, char)
		}
	}
	return append(out, '"')
}

// yamlWriter keeps to the original's layout, byte for byte, which no Go library writes.
type yamlWriter struct {
	out   []byte
	level int
	// newItem is set until the first key of a list's item is written.
	newItem bool
}

func printYAML(files []*listed, more rest) []byte {
	w := &yamlWriter{}
	for _, file := range dataOf(files, more) {
		w.item(func() {
			w.text("file", file.File)
			w.text("absolutePath", file.AbsolutePath)
			if file.Outline != nil {
				w.nested("outline", func() { w.entry(file.Outline) })
			}
			w.text("problem", file.Problem)
			if file.NextOffset != nil {
				w.number("matches", file.Matches)
				w.number("next_offset", *file.NextOffset)
			}
		})
	}
	return append(w.out, '\n')
}

func (w *yamlWriter) entry(e *dataEntry) {
	w.text("type", e.Type)
	w.position("start", e.Start)
	w.position("end", e.End)
	w.text("name", e.Name)
	if len(e.Children) > 0 {
		w.nested("children", func() {
			for _, child := range e.Children {
				w.item(func() { w.entry(child) })
			}
		})
	}
	w.text("file", e.File)
}

func (w *yamlWriter) position(key string, p dataPosition) {
	w.nested(key, func() {
		w.number("row", p.Row)
		w.number("column", p.Column)
	})
}

func (w *yamlWriter) begin(key string) {
	w.out = appendSpaces(w.out, 2*w.level)
	if w.newItem {
		w.out[len(w.out)-2], w.newItem = '-', false
	}
	w.out = append(append(w.out, key...), ':')
}

func (w *yamlWriter) item(fill func()) {
	w.newItem = true
	w.level++
	fill()
	w.level--
}

func (w *yamlWriter) nested(key string, fill func()) {
	w.begin(key)
	w.out = append(w.out, '\n')
	w.level++
	fill()
	w.level--
}

func (w *yamlWriter) number(key string, value int) {
	w.begin(key)
	w.out = append(appendInt(append(w.out, ' '), value), '\n')
}

// text leaves out an empty value.
func (w *yamlWriter) text(key, value string) {
	if value == "" {
		return
	}
	w.begin(key)
	w.out = append(w.out, ' ')
	printable := !strings.ContainsFunc(value, func(char rune) bool { return char != '\n' && unprintable(char) })
	switch {
	case !printable || value != strings.TrimSpace(value):
		w.out = appendQuoted(w.out, value)
	case strings.Contains(value, "\n"):
		w.out = append(w.out, "|-"...)
		for line := range strings.SplitSeq(value, "\n") {
			w.out = append(appendSpaces(append(w.out, '\n'), 2*w.level+2), line...)
		}
	case plainInYAML(value):
		w.out = append(w.out, value...)
	case strings.Contains(value, `"`) && !strings.Contains(value, "'"):
		w.out = append(append(append(w.out, '\''), value...), '\'')
	default:
		w.out = appendQuoted(w.out, value)
	}
	w.out = append(w.out, '\n')
}

func unprintable(char rune) bool {
	return unicode.IsControl(char) || char > unicode.MaxASCII && strings.ContainsRune("\u2028\u2029\ufeff\ufffd\ufffe\uffff", char)
}

// plainInYAML reports whether one line of text reads as itself without quotes.
func plainInYAML(text string) bool {
	switch strings.ToLower(text) {
	case "null", "~", "true", "false", ".inf", "+.inf", ".nan", "<<", "=":
		return false
	}
	if strings.IndexByte("-?:,[]{}#&*!|>'\"%@`", text[0]) >= 0 || strings.HasSuffix(text, ":") || strings.Contains(text, ": ") || strings.Contains(text, " #") {
		return false
	}
	if strings.IndexByte("+.0123456789", text[0]) < 0 {
		return true
	}
	// Numbers and dates start like this; "./a.js" and "2fa.ts" need no quotes.
	_, err := strconv.ParseFloat(text, 64)
	return err != nil && strings.Trim(text, "+-._:0123456789abcdefABCDEFoxTZ ") != ""
}
