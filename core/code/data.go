package code

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// dataWriter writes nested data in one notation. The key of a list's item is "".
// Both notations are written by hand because their layout is fixed to the byte,
// down to which characters are escaped.
type dataWriter interface {
	open(key string, list bool)
	close(list bool)
	text(key, value string)
	number(key string, value int)
}

func writeFiles(w dataWriter, files []*listed, more rest) {
	for _, file := range files {
		w.open("", false)
		w.text("file", file.Path)
		w.text("absolutePath", file.AbsolutePath)
		if file.Parsed != nil {
			writeEntry(w, "outline", entry{&file.Parsed.Syntax, file.entries}, file.Path)
		}
		if file.Problem != "" {
			w.text("problem", file.Problem)
		}
		w.close(false)
	}
	if more.total > 0 {
		w.open("", false)
		w.text("problem", more.String())
		w.number("matches", more.total)
		w.number("next_offset", more.next)
		w.close(false)
	}
}

func writeEntry(w dataWriter, key string, e entry, path string) {
	w.open(key, false)
	w.text("type", e.Type)
	writePosition(w, "start", e.Start)
	writePosition(w, "end", e.End)
	if e.Name != "" {
		w.text("name", e.Name)
	}
	if len(e.children) > 0 {
		w.open("children", true)
		for _, child := range e.children {
			writeEntry(w, "", child, path)
		}
		w.close(true)
	}
	if e.Name != "" {
		w.text("file", path)
	}
	w.close(false)
}

func writePosition(w dataWriter, key string, p Position) {
	w.open(key, false)
	w.number("row", p.Row)
	w.number("column", p.Column)
	w.close(false)
}

type jsonWriter struct {
	out   []byte
	level int
}

func printJSON(files []*listed, more rest) []byte {
	w := &jsonWriter{out: []byte("["), level: 1}
	writeFiles(w, files, more)
	w.close(true)
	return append(w.out, '\n')
}

func (w *jsonWriter) begin(key string) {
	if last := w.out[len(w.out)-1]; last != '[' && last != '{' {
		w.out = append(w.out, ',')
	}
	w.out = appendSpaces(append(w.out, '\n'), 2*w.level)
	if key != "" {
		w.out = append(append(append(w.out, '"'), key...), `": `...)
	}
}

func (w *jsonWriter) open(key string, list bool) {
	w.begin(key)
	w.out = append(w.out, brackets(list)[0])
	w.level++
}

func (w *jsonWriter) close(list bool) {
	w.level--
	w.out = append(appendSpaces(append(w.out, '\n'), 2*w.level), brackets(list)[1])
}

func brackets(list bool) string {
	if list {
		return "[]"
	}
	return "{}"
}

func (w *jsonWriter) text(key, value string) {
	w.begin(key)
	w.out = appendQuoted(w.out, value, func(char rune) bool { return char < ' ' })
}

func (w *jsonWriter) number(key string, value int) {
	w.begin(key)
	w.out = appendInt(w.out, value)
}

// appendQuoted writes a string as both JSON and YAML read it.
func appendQuoted(out []byte, text string, escape func(rune) bool) []byte {
	const special, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	out = append(out, '"')
	for _, char := range text {
		if char != '"' && char != '\\' && !escape(char) {
			out = utf8.AppendRune(out, char)
		} else if i := strings.IndexRune(special, char); i >= 0 {
			out = append(out, '\\', letters[i])
		} else {
			out = fmt.Appendf(out, `\u%04x`, char)
		}
	}
	return append(out, '"')
}

type yamlWriter struct {
	out   []byte
	level int
	// newItem is set until the first key of a list's item is written.
	newItem bool
}

func printYAML(files []*listed, more rest) []byte {
	w := &yamlWriter{}
	writeFiles(w, files, more)
	return append(w.out, '\n')
}

func (w *yamlWriter) begin(key string) {
	w.out = appendSpaces(w.out, 2*w.level)
	if w.newItem {
		w.out[len(w.out)-2], w.newItem = '-', false
	}
	w.out = append(append(w.out, key...), ':')
}

func (w *yamlWriter) open(key string, _ bool) {
	if key == "" {
		w.newItem = true
	} else {
		w.begin(key)
		w.out = append(w.out, '\n')
	}
	w.level++
}

func (w *yamlWriter) close(bool) { w.level-- }

func (w *yamlWriter) number(key string, value int) {
	w.begin(key)
	w.out = append(appendInt(append(w.out, ' '), value), '\n')
}

func (w *yamlWriter) text(key, value string) {
	w.begin(key)
	w.out = append(w.out, ' ')
	printable := !strings.ContainsFunc(value, func(char rune) bool { return char != '\n' && unprintable(char) })
	switch {
	case !printable || value == "" || value != strings.TrimSpace(value):
		w.out = appendQuoted(w.out, value, unprintable)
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
		w.out = appendQuoted(w.out, value, unprintable)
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
