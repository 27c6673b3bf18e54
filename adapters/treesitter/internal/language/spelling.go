//go:build cgo

package language

import (
	"strconv"
	"strings"
)

func lowerCase(n node) string { return strings.ToLower(n.Text()) }

// decimal spells 1., 1.0 and 1.00 alike, and other numbers in lower case.
func decimal(n node) string {
	text := lowerCase(n)
	if value, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".e") {
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	return text
}

// plainEscapes undoes the escapes that depend on which quotes enclose a string, and
// writes \xFF in lower case.
func plainEscapes(text string) string {
	var out []byte
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] != '\\' || i+1 == len(text):
			out = append(out, text[i])
		case text[i+1] == '"' || text[i+1] == '\'':
		case text[i+1] == 'x' && i+3 < len(text):
			out = append(out, strings.ToLower(text[i:i+4])...)
			i += 3
		default:
			out = append(out, text[i:i+2]...)
			i++
		}
	}
	return string(out)
}

// dedented spells a literal whose lines lose their common indentation, which
// the first has none of.
func dedented(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	margin := len(text)
	for _, line := range lines[1:] {
		if rest := strings.TrimLeft(line, " \t"); rest != "" {
			margin = min(margin, len(line)-len(rest))
		}
	}
	for i, line := range lines[1:] {
		lines[1+i] = line[min(margin, len(line)):]
	}
	return strings.Join(lines, "\n")
}

func textBlock(n node) string { return dedented(n.Text()) }

// unquote removes one quote from each end of a string.
func unquote(text string) string {
	const quotes = "'\"`"
	if text != "" && strings.IndexByte(quotes, text[0]) >= 0 {
		text = text[1:]
	}
	if text != "" && strings.IndexByte(quotes, text[len(text)-1]) >= 0 {
		text = text[:len(text)-1]
	}
	return text
}
