//go:build cgo

package language

import (
	"slices"
	"strings"
	"unicode"

	grammar "github.com/smacker/go-tree-sitter/c"
)

var c = Language{Scheme: "c-2", Family: "c", extensions: []string{".c"}, describe: func() table {
	return table{grammar: grammar.GetLanguage(), rules: cRules(), style: cStyle(), hide: hideMacros, repair: repairC}
}}

func cRules() map[string]rule {
	return map[string]rule{
		"function_definition":   cDeclaration,
		"declaration":           cDeclaration,
		"field_declaration":     cDeclaration,
		"type_definition":       cDeclaration,
		"struct_specifier":      cType,
		"union_specifier":       cType,
		"enum_specifier":        cType,
		"enumerator":            enumerator,
		"preproc_def":           constant,
		"preproc_function_def":  constant,
		"preproc_if":            group,
		"preproc_ifdef":         group,
		"preproc_elif":          group,
		"preproc_elifdef":       group,
		"preproc_else":          group,
		"linkage_specification": group,
		"declaration_list":      group,
	}
}

func cStyle() style {
	return style{
		spell:  map[string]func(node) string{"preproc_arg": func(n node) string { return macroTokens(n.Text()) }},
		hidden: macroTokens,
	}
}

// cType passes over a mere mention such as "struct span;".
func cType(n node) shape {
	if !n.Field("body").Exists() {
		return shape{}
	}
	return shape{names: cNames(n.Field("name")), body: n.Field("body"), members: n.Field("body")}
}

func cDeclaration(n node) shape {
	declarators := fields(n, "declarator")
	s := shape{names: cNames(declarators...), body: n.Field("body"), value: either(n.Field("default_value"), n.Field("declarator").Field("value"))}
	if n.Is("function_definition") {
		// A constructor's initializers are part of its body.
		s.value = n.Child("field_initializer_list")
		return s
	}
	// "typedef struct tag {…} name" and the like declare a type on the way.
	if inner := cType(n.Field("type")); inner.body.Exists() {
		s.body, s.members = inner.body, inner.members
		if n.Is("type_definition") {
			s.names = slices.Concat(s.names, inner.names)
		} else {
			s.names = slices.Concat(inner.names, s.names)
		}
		s.names = slices.Compact(s.names)
	}
	return s
}

func cNames(declarators ...node) []string {
	var names []string
	for _, declarator := range declarators {
		if name := cName(declarator); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// cName finds the name inside pointers, parameters and template arguments.
func cName(n node) string {
	var parts []string
	for n.Exists() {
		switch {
		case n.Is("qualified_identifier"):
			scope := n.Field("scope")
			parts = append(parts, texts(either(scope.Field("name"), scope))...)
			n = n.Field("name")
		case n.Is("template_type", "template_function", "template_method"):
			n = n.Field("name")
		case strings.HasSuffix(n.Type(), "_declarator"):
			n = either(n.Field("declarator"), firstNamed(n))
		case n.Is("operator_cast"):
			return strings.Join(append(parts, "operator "+asName(n.Field("type").Text())), ".")
		default:
			return strings.Join(append(parts, texts(n)...), ".")
		}
	}
	return ""
}

// macroTokens drops the comments and spare white space of a macro's body, which
// the grammar leaves as one piece of text.
func macroTokens(text string) string {
	text = strings.NewReplacer("\\\r\n", "", "\\\n", "").Replace(text)
	var out []byte
	var quote byte
	spaced := false
	for i := 0; i < len(text); i++ {
		switch char := text[i]; {
		case quote != 0:
			if out = append(out, char); char == '\\' && i+1 < len(text) {
				i++
				out = append(out, text[i])
			} else if char == quote {
				quote = 0
			}
		case strings.HasPrefix(text[i:], "//"):
			return string(out)
		case char <= ' ':
			spaced = true
		default:
			if spaced && len(out) > 0 && wouldJoin(out[len(out)-1], char) {
				out = append(out, ' ')
			}
			if out, spaced = append(out, char), false; char == '"' || char == '\'' {
				quote = char
			}
		}
	}
	return string(out)
}

// wouldJoin reports whether two characters would read as one token without a space.
func wouldJoin(a, b byte) bool {
	word := func(char byte) bool {
		return char == '_' || unicode.IsLetter(rune(char)) || unicode.IsDigit(rune(char))
	}
	return word(a) && word(b) || a == b && strings.IndexByte("+-&|<>#", a) >= 0
}
