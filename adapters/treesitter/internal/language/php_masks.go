//go:build cgo

package language

import "regexp"

var (
	phpSetVisibility = regexp.MustCompile(`(?i)\b((?:public|protected|private)\(set\))`)
	phpChainedNew    = regexp.MustCompile(`\b(new)\s+[\w\\]+\([^()]*\)\s*->`)
)

func repairPHP(m mask) {
	m.replace(phpSetVisibility, "public")
	m.replace(phpChainedNew, "")
	w := m.words()
	for i := range w {
		switch {
		case w.is(i, "enum") && w.isName(i+1) && !w.is(i-1, "$", ">", ":"):
			maskEnumConstants(m, w, w.next(i, "{", ";"))
		case w.is(i, "$") && w.isName(i+1) && w.is(i+2, "{", "="):
			maskPropertyHooks(m, w, i+2)
		}
	}
}

// maskEnumConstants reads each constant of an enum as a case with a number.
func maskEnumConstants(m mask, w words, body int) {
	start := body + 1
	for i := start; w.is(body, "{") && i < w[body].closer; i = max(i, w[i].closer) + 1 {
		if w.is(i-1, ";", "}") {
			start = i
		}
		if !w.is(i, "const") {
			continue
		}
		equals, end := w.next(i, "="), w.next(i, ";")
		if i+1 < equals && equals+1 < end {
			m.put(w[start].start, w[equals-1].start, "case")
			m.fill(w[equals+1].start, w[end-1].end, '1')
		}
	}
}

// maskPropertyHooks reads what follows a property's name, up to the end of its
// { get … set … }, as its value. A change of a hook is then one of the property.
func maskPropertyHooks(m mask, w words, afterName int) {
	hooks := w.next(afterName, "{", ";", ",", ")")
	if !w.is(hooks, "{") || w[hooks].closer == 0 || !w.is(hooks+1, "get", "set", "final", "&") {
		return
	}
	start, last := w[afterName].start, w[hooks].closer
	m.fill(start, w[last].end, '_')
	m[start] = '='
	if !w.is(last+1, ",", ")") { // as it is in a constructor's parameters
		m[w[last].start] = ';'
	}
}
