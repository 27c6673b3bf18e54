//go:build cgo

package language

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// cMacroLine is a macro on a line of its own, such as one that stands for fields.
	cMacroLine = regexp.MustCompile(`(?m)^[ \t]*([A-Z_][A-Z0-9_]{2,}(?:\([^()\n]*\))?)[ \t]*(?:/[/*].*)?\r?$`)
	// cCallingConvention is a macro between a function's type and its name.
	cCallingConvention = regexp.MustCompile(`(?m)^[ \t]*(?:\w+[ \t*]+)*(?:void|int|char|long|short|float|double|bool|\w+_t|BOOL|DWORD|LRESULT|HRESULT|INT_PTR|VOID)[ \t*]+([A-Z][A-Z0-9_]{2,}|__\w+)[ \t]+\w+[ \t]*\(`)
	cDirective         = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(if|el|endif)(?:.*\\\r?\n)*.*`)
)

func repairC(m mask) {
	maskBrokenConditionals(m)
	w := m.words()
	maskDirectivesInEnums(m, w)
	for _, macro := range m.groups(cMacroLine) {
		at, found := slices.BinarySearchFunc(w, macro.start, func(token word, start int) int { return token.start - start })
		after := at + 1
		if w.is(after, "(") && w[after].start < macro.end {
			after = w[after].closer + 1
		}
		// In a list or an expression it is a value, and before a brace a function.
		between := at == 0 || w.is(at-1, ";", "{", "}", ":") || m[w[at-1].start] == ' ' || w.is(at-1, ",") && after > at+1
		if found && between && !w.is(after, "{", ",", "=", "|") && !isReturnType(w, at, after) {
			m.blank(macro.start, macro.end)
		}
	}
	m.replace(cCallingConvention, "")
}

// isReturnType reports whether a word in capitals is all that stands before a function's name.
func isReturnType(w words, at, after int) bool {
	return after == at+1 && w.isName(after) && w.is(after+1, "(") && !isMacroName(w[after].text)
}

// maskBrokenConditionals keeps only the first branch of each #if that cuts through
// a declaration or a pair of brackets, since the grammar takes only whole ones.
func maskBrokenConditionals(m mask) {
	var open [][]stretch
	for _, match := range cDirective.FindAllSubmatchIndex(m, -1) {
		line, kind := stretch{match[0], match[1]}, string(m[match[2]:match[3]])
		if kind == "if" {
			open = append(open, nil)
		}
		last := len(open) - 1
		if last < 0 {
			continue
		}
		open[last] = append(open[last], line)
		if kind != "endif" {
			continue
		}
		lines := open[last]
		open = open[:last]
		if !branchesAreWhole(m, lines) {
			m.blank(lines[0].start, lines[0].end)
			m.blank(lines[1].start, line.end)
		}
	}
}

func branchesAreWhole(m mask, directives []stretch) bool {
	const longestCut = 4 << 10 // beyond it a branch is a guard, and not worth reading once for each level
	for i := range len(directives) - 1 {
		branch := m[directives[i].end:directives[i+1].start]
		if len(branch) > longestCut {
			continue
		}
		depth, last := 0, ";"
		for _, token := range branch.words() {
			depth += strings.Count("({", token.text) - strings.Count(")}", token.text)
			if depth < 0 {
				return false
			}
			last = token.text
		}
		if depth != 0 || last != ";" && last != "}" && !isMacroName(last) {
			return false
		}
	}
	return true
}

var cDefinition = regexp.MustCompile(`(?m)^([ \t]*#[ \t]*(?:define|undef)\b(?:.*\\\r?\n)*.*)`)

// maskDirectivesInEnums hides each #define and #undef among enumerators.
func maskDirectivesInEnums(m mask, w words) {
	for i := range w {
		if !w.is(i, "enum") {
			continue
		}
		body := w.next(i, "{", ";", ")")
		if w.is(body, "{") && w[body].closer > 0 {
			m[w[body].end:w[w[body].closer].start].replace(cDefinition, "")
		}
	}
}
