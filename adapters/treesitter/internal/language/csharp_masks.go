//go:build cgo

package language

func repairCSharp(m mask) {
	w := m.words()
	for i := 0; i < len(w); i++ {
		switch {
		case isCollectionExpression(m, w, i):
			m.fill(w[i].start, w[w[i].closer].end, '_')
			i = w[i].closer
		case w.is(i, "class", "struct", "interface") && w.isName(i+1) && !w.is(i-1, "record", ":", ","):
			maskTypeWithoutBody(m, w, i)
		case w.is(i, "extension") && w.is(i+1, "(", "<") && w.is(i-1, "{", "}", ";"):
			// Its members become those of the class around it.
			if body := w.next(i, "{", ";"); w.is(body, "{") && w[body].closer > 0 {
				m.blank(w[i].start, w[body].end)
				m.blank(w[w[body].closer].start, w[w[body].closer].end)
			}
		}
	}
}

// isCollectionExpression tells [a, b] from an attribute, an index and an array type.
func isCollectionExpression(m mask, w words, i int) bool {
	if !w.is(i, "[") || w[i].closer == 0 || !w.is(w[i].closer+1, ";", ",", ")", "}", "]", ":") {
		return false
	}
	spaced := i > 0 && m[w[i].start-1] <= ' '
	return w.is(i-1, "=", "(", ",", ":", "return", "in") || w.is(i-1, "?", ">", ")") && spaced
}

// maskTypeWithoutBody reads "class Marker;" as a record, for which the grammar
// allows that, or else gives it braces.
func maskTypeWithoutBody(m mask, w words, keyword int) {
	end := w.next(keyword, "{", ";")
	switch {
	case !w.is(end, ";"):
	case w.is(keyword-1, "public", "internal", "private", "protected", "sealed", "abstract", "partial", "static", "readonly", "file"):
		m.put(w[keyword-1].start, w[keyword].end, "record")
	case w[end].end < len(m) && m[w[end].end] <= ' ':
		copy(m[w[end].start:], "{}")
	}
}
