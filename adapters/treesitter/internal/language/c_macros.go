//go:build cgo

package language

import (
	"regexp"
	"slices"
	"strings"
)

// hideMacros blanks the macros that stand where the grammars allow no name, and
// that would cost a class its members or split a prototype in two:
//
//	class API Table { … };          before the name of a type
//	int get(int) NOTHROW WARN(1);   after a function's parameters
//	MY_API List<T> all();           before a function, where it becomes "const"
//	Q_OBJECT  __BEGIN_DECLS         markers
//
// They stay in signatures and fingerprints, as text between the nodes.
func hideMacros(source string) string {
	s := macroScanner{cTokens: cTokens{source: source}, types: map[string]bool{}}
	for previous, token := "", s.next(); token != ""; previous, token = token, s.next() {
		switch {
		case token == "class" || token == "struct" || token == "union":
			s.beforeTypeName(s.cTokens)
		case previous != "," && previous != "=" && isMacroName(token) && markerMacro.MatchString(token):
			s.marker(s.cTokens)
		case s.parentheses == 0 && isMacroName(token) && startsDeclaration(previous):
			s.beforeFunction(s.cTokens)
		case s.parentheses == 0 && isFunctionName(token):
			s.afterParameters(s.cTokens)
		case token == "(":
			s.parentheses++
		case token == ")" && s.parentheses > 0:
			s.parentheses--
		case token == "{" || token == "}":
			s.parentheses = 0 // the branches of an #if need not balance
		}
	}
	if s.hidden == nil {
		return source
	}
	return string(s.hidden)
}

var markerMacro = regexp.MustCompile(`^Q_(OBJECT|GADGET)$|(^|_)(BEGIN|END)_(C_)?(DECLS|NAMESPACE)(_|$)|_NAMESPACE_(BEGIN|END)$`)

// macroScanner looks ahead on copies of its own tokens.
type macroScanner struct {
	cTokens
	parentheses int
	hidden      []byte
	// types are the names of the classes so far, and so of their constructors.
	types map[string]bool
}

type stretch struct{ start, end int }

func (s *macroScanner) hide(macros ...stretch) {
	for _, macro := range macros {
		if s.hidden == nil {
			s.hidden = []byte(s.source)
		}
		for i := macro.start; i < macro.end; i++ {
			if s.hidden[i] != '\n' {
				s.hidden[i] = ' '
			}
		}
	}
}

// marker hides a name that ends its line, unless an expression or a list goes on.
func (s *macroScanner) marker(ahead cTokens) {
	macro := stretch{ahead.start, ahead.end}
	next := ahead.next()
	ends := next == "" || next == "}" || next == "~" || isWordByte(next[0])
	if ends && (next == "" || strings.Contains(s.source[macro.end:ahead.start], "\n")) {
		s.hide(macro)
	}
}

func (s *macroScanner) beforeTypeName(ahead cTokens) {
	var words []stretch
	token := ahead.next()
	for ; isMacroName(token) && !isAttribute(token); token = ahead.next() {
		words = append(words, ahead.withArguments())
	}
	if token != "" && token != "final" && isWordByte(token[0]) {
		s.types[token] = true
		token = ahead.next()
	} else if len(words) > 0 {
		words = words[:len(words)-1] // the last was the name
	}
	if token == "final" || token == "{" || token == ":" && ahead.next() != ":" {
		s.hide(words...)
	}
}

// beforeFunction disguises a macro that cannot be the return type, because one
// follows. As a keyword it stays part of the declaration.
func (s *macroScanner) beforeFunction(ahead cTokens) {
	const keyword, mostTokens = "const", 60
	macro, names, angles, last := stretch{ahead.start, ahead.end}, 0, 0, ""
	if macro.end-macro.start < len(keyword) || isAttribute(s.source[macro.start:macro.end]) {
		return
	}
	if peek := ahead; peek.next() == "(" && strings.HasPrefix(peek.next(), `"`) {
		macro = ahead.withArguments() // such as DEPRECATED("why"); other arguments may be types
	}
	for range mostTokens {
		token := ahead.next()
		switch {
		case token == "" || token == ";" || token == "{":
			return
		case token == "<":
			angles++
		case token == ">" && angles > 0:
			angles--
		case angles > 0 || token == "*" || token == "&" || token == ":" || token == "~" || isSpecifier(token):
		case token == "(" || token == "operator":
			if names > 1 || names == 1 && (token == "operator" || s.types[last]) {
				s.hide(macro)
				copy(s.hidden[macro.start:], keyword)
			}
			return
		case !isWordByte(token[0]):
			return
		case last != ":":
			names++
		}
		last = token
	}
}

func (s *macroScanner) afterParameters(ahead cTokens) {
	if name := ahead.end; ahead.withArguments().end == name {
		return
	}
	var macros []stretch
	token := ahead.next()
	for ; isMacroName(token) || token == "const" || token == "noexcept" || token == "override"; token = ahead.next() {
		if macro := ahead.withArguments(); isMacroName(token) && !isAttribute(token) {
			macros = append(macros, macro)
		}
	}
	if (token == ";" || token == "{") && macros != nil {
		s.hide(macros...)
	}
	if macros != nil {
		s.end = ahead.start // or each macro would be tried as a function
	}
}

// isMacroName goes by custom: capitals, or the two underscores of a system header.
func isMacroName(token string) bool {
	return len(token) > 1 && isWordByte(token[0]) && token[0] > '9' && (strings.HasPrefix(token, "__") || token == strings.ToUpper(token))
}

// isAttribute reports whether the grammars know the word themselves.
func isAttribute(token string) bool { return token == "__attribute__" || token == "__declspec" }

func isSpecifier(token string) bool {
	return slices.Contains([]string{"const", "volatile", "static", "extern", "inline", "virtual", "explicit", "constexpr", "friend"}, token)
}

func startsDeclaration(previous string) bool {
	return slices.Contains([]string{"", ";", "{", "}", ":", ">"}, previous) || isSpecifier(previous) || isMacroName(previous)
}

func isFunctionName(token string) bool {
	keywords := [...]string{"if", "else", "while", "do", "for", "switch", "return", "co_return", "throw", "sizeof", "decltype", "typeof"}
	return isWordByte(token[0]) && token != strings.ToUpper(token) && !isAttribute(token) && !slices.Contains(keywords[:], token)
}
