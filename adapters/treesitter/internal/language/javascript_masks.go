//go:build cgo

package language

import "regexp"

// withMadeObject gives a declaration the functions of the object that a call is
// handed, as in create((set) => ({…})) and defineStore("cart", {…}).
func withMadeObject(s shape, value node) shape {
	if s.members.Exists() || !value.Is("call_expression") {
		return s
	}
	for value.Exists() && !value.Is("object") {
		switch value.Type() {
		case "call_expression":
			value = value.Field("arguments").Child("arrow_function", "object", "call_expression")
		case "arrow_function":
			value = value.Field("body")
		case "parenthesized_expression", "as_expression", "satisfies_expression":
			value = firstNamed(value)
		default:
			return s
		}
	}
	s.members = value
	return s
}

var (
	scriptTypeExport = regexp.MustCompile(`\bexport\s+(type)\s*\*`)
	scriptVariance   = regexp.MustCompile(`[<,]\s*(in\s+out|in|out)\s+[A-Z]`)
	scriptUsing      = regexp.MustCompile(`\b((?:await\s+)?using)\s+[A-Za-z_$][\w$]*\s*(?:[=:]|of\b)`)
	scriptImportType = regexp.MustCompile(`\b(import\(\s*['"][^'"\n]*['"]\s*\))\s*\.`)
)

func repairScript(m mask) {
	m.replace(scriptTypeExport, "")
	m.replace(scriptVariance, "")
	m.replace(scriptUsing, "const")
	for _, imported := range m.groups(scriptImportType) {
		m.fill(imported.start, imported.end, '_')
	}
}
