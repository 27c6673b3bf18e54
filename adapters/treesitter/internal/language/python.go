//go:build cgo

package language

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	grammar "github.com/smacker/go-tree-sitter/python"
)

var python = Language{Scheme: "python-2", extensions: []string{".py", ".pyi"}, describe: func() table {
	return table{
		grammar: grammar.GetLanguage(),
		rules: map[string]rule{
			"function_definition":  function,
			"class_definition":     container,
			"decorated_definition": wrapper,
			"assignment":           pythonAssignment,
			"type_alias_statement": func(n node) shape { return shape{names: texts(descendant(n, "identifier")), value: assigned(n)} },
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
		repair:      repairPython,
		style: style{
			ignored: pythonIgnored,
			bare: map[string]string{
				"tuple": "tuple", "expression_list": "tuple", "tuple_pattern": "pattern", "pattern_list": "pattern",
				"import_from_statement": "import", "with_clause": "with",
			},
			singleton: func(list node) bool { return list.Is("subscript", "tuple_pattern", "pattern_list") },
			composite: pythonComposite,
			spell: map[string]func(node) string{
				"interpolation": node.Text,
				"integer":       lowerCase,
				"float":         decimal,
				"string":        pythonString,
				"string_start":  pythonPrefix,
				// The scanner leaves the last escapes of a raw string in its end.
				"string_end":     func(n node) string { return n.Text()[:max(0, len(n.Text())-pythonQuotes(n.Parent()))] + `"` },
				"string_content": func(n node) string { return pythonContent(n.Parent(), n.Text()) },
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

// pythonComposite leaves f"{a = }" as it is typed, since that is what it prints.
func pythonComposite(n node) bool {
	if n.Is("interpolation") {
		return !n.Child("=").Exists()
	}
	return n.Child("interpolation", "ERROR").Exists()
}

// pythonPrefix spells the start of a string, such as Rb', one way.
func pythonPrefix(start node) string {
	letters := []byte(strings.Trim(lowerCase(start), `u'"`))
	slices.Sort(letters)
	return string(letters) + `"`
}

func pythonQuotes(literal node) int {
	return len(strings.TrimLeftFunc(literal.First().Text(), unicode.IsLetter))
}

func pythonString(n node) string {
	content := n.Text()[len(n.First().Text()):]
	return pythonPrefix(n.First()) + pythonContent(n, content[:max(0, len(content)-pythonQuotes(n))])
}

func pythonContent(literal node, text string) string {
	if strings.Contains(pythonPrefix(literal.First()), "r") {
		return text
	}
	return plainEscapes(text)
}

var (
	pythonTemplate       = regexp.MustCompile(`(?:^|[^\w'"\\])[rR]?([tT])[rR]?['"]`)
	pythonTypeParameters = regexp.MustCompile(`(?m)^[ \t]*(?:async +def|def|class|type) +\w+ *(\[(?s:.*?)\])\s*[(:=]`)
)

// repairPython reads a t-string as an f-string, and a type parameter's default as one more parameter.
func repairPython(m mask) {
	m.replace(pythonTemplate, "f")
	for _, list := range m.groups(pythonTypeParameters) {
		copy(m[list.start:], bytes.ReplaceAll(m[list.start:list.end], []byte("="), []byte(",")))
	}
}
