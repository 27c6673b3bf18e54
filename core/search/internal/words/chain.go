package words

import "strings"

// chain is where the last run lay, and where the version that it is part of began.
type chain struct{ version, start, end int }

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// startsVersion reports whether a run is the v3 of v3.12.
func startsVersion(text string, start, end int) bool {
	return text[start]|' ' == 'v' && isNumber(text[start+1:end]) &&
		end+1 < len(text) && text[end] == '.' && isNumber(text[end+1:end+2])
}

// link emits a Chain if a run goes on with a version or a path. Their order is
// what tells 2.1.4 from 1.4.2.
func (s *Scanner) link(last *chain, text string, start, end int) {
	previous := *last
	*last = chain{start, start, end}
	if previous.end == 0 || previous.end+1 != start {
		return
	}
	switch sign := text[previous.end]; {
	case sign == '.' && isNumber(text[start:end]) && isNumber(text[previous.start:previous.end]):
		last.version = previous.version
		s.fold(text[last.version:end])
		s.emit(Token{s.text, last.version, end, Chain})
	case sign == '/':
		s.fold(text[previous.start:end])
		s.emit(Token{s.text, previous.start, end, Chain})
	}
}
