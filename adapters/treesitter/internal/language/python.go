//go:build cgo

package language

import (
	"strings"

	grammar "github.com/smacker/go-tree-sitter/python"
)

var python = Language{Scheme: "python-1", extensions: []string{".py", ".pyi"}, describe: func() table {
	return table{
		grammar: grammar.GetLanguage(),
		rules: map[string]rule{
			"function_definition":  function,
			"class_definition":     container,
			"decorated_definition": wrapper,
			"assignment":           pythonAssignment,
			"type_alias_statement": func(n node) shape { return shape{names: texts(descendant(n, "identifier")), value: after(n, "=")} },
			"expression_statement": group,
			"block":                group,
			"if_statement":         group,
			"elif_clause":          group,
			"else_clause":          group,
			"try_statement":        group,
			"except_clause":        group,
			"finally_clause":       group,
			"with_statement":       group,
		},
		annotations: []string{"decorator"},
		style: style{
			ignored: pythonIgnored,
			bare: map[string]string{
				"tuple": "tuple", "expression_list": "tuple", "tuple_pattern": "pattern", "pattern_list": "pattern",
				"import_from_statement": "import", "with_clause": "with",
			},
			singleton: func(list node) bool { return list.Is("subscript", "tuple_pattern", "pattern_list") },
			spell: map[string]func(node) string{
				"integer":      lowerCase,
				"float":        decimal,
				"string_start": func(n node) string { return `"` + strings.Trim(lowerCase(n), `u'"`) },
				"string_end":   func(node) string { return `"` },
				"string_content": func(n node) string {
					if strings.Contains(lowerCase(n.Parent().First()), "r") {
						return n.Text()
					}
					return unescapeQuotes(n.Text())
				},
			},
		},
	}
}}

func pythonAssignment(n node) shape {
	s := shape{value: n.Field("right")}
	left := n.Field("left")
	if left.Is("identifier") {
		s.names = texts(left)
	}
	for child := range left.Children() {
		if child.Is("identifier") && left.Is("pattern_list", "tuple_pattern") {
			s.names = append(s.names, child.Text())
		}
	}
	return s
}

// pythonIgnored includes docstrings, which are Python's documentation comments.
func pythonIgnored(n node) bool {
	switch n.Type() {
	case ";", "line_continuation":
		return true
	case "argument_list":
		return n.Role() == "superclasses" && !firstNamed(n).Exists()
	case "expression_statement":
		only := onlyNamed(n)
		return only.Is("string") && !only.Child("interpolation").Exists() && firstNamed(n.Parent()) == n
	}
	return false
}
