//go:build cgo

package language

import "strings"

func isWordByte(char byte) bool {
	return char == '_' || char >= 0x80 || '0' <= char && char <= '9' || 'a' <= char|' ' && char|' ' <= 'z'
}

// cTokens cuts source into words, literals and single signs, and passes over
// comments and directives. start and end are those of the last token.
type cTokens struct {
	source     string
	start, end int
}

func (t *cTokens) next() string {
	for t.end < len(t.source) {
		rest := t.source[t.end:]
		length, counts := cTokenLength(rest)
		t.start, t.end = t.end, t.end+length
		if counts {
			return rest[:length]
		}
	}
	t.start = t.end
	return ""
}

func cTokenLength(text string) (length int, counts bool) {
	switch first := text[0]; {
	case first <= ' ':
		return 1, false
	case strings.HasPrefix(text, "/*"):
		_, after, _ := strings.Cut(text[2:], "*/")
		return len(text) - len(after), false
	case first == '#' || strings.HasPrefix(text, "//"):
		return lengthUpTo(text, '\n'), false
	case first == '"' || first == '\'':
		return lengthUpTo(text, first), true
	}
	for length < len(text) && isWordByte(text[length]) {
		length++
	}
	return max(length, 1), true
}

// lengthUpTo includes the first closer or line end that no backslash escapes.
func lengthUpTo(text string, closer byte) int {
	for i := 1; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], "\\\r\n"):
			i += 2
		case text[i] == '\\':
			i++
		case text[i] == closer || text[i] == '\n':
			return i + 1
		}
	}
	return len(text)
}

// withArguments extends the last token over the parentheses that follow it, if any do.
func (t *cTokens) withArguments() stretch {
	const mostTokens = 500 // so that unclosed ones do not each cost the rest of the file
	word, ahead, depth := stretch{t.start, t.end}, *t, 0
	for range mostTokens {
		switch token := ahead.next(); {
		case token == "(":
			depth++
		case depth == 0 || token == ";" || token == "{" || token == "":
			return word
		case token == ")":
			if depth--; depth == 0 {
				*t = ahead
				return stretch{word.start, t.end}
			}
		}
	}
	return word
}
