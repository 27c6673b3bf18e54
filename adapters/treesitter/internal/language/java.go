//go:build cgo

package language

import (
	"regexp"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/java"
)

var java = Language{Scheme: "java-2", extensions: []string{".java"}, describe: func() table {
	return table{
		grammar: grammar.GetLanguage(),
		rules: map[string]rule{
			"class_declaration":                   container,
			"interface_declaration":               container,
			"enum_declaration":                    container,
			"record_declaration":                  container,
			"annotation_type_declaration":         container,
			"enum_body_declarations":              group,
			"enum_constant":                       container,
			"method_declaration":                  function,
			"constructor_declaration":             function,
			"compact_constructor_declaration":     function,
			"annotation_type_element_declaration": constant,
			"field_declaration":                   wrapper,
			"constant_declaration":                wrapper,
			"variable_declarator":                 constant,
		},
		annotations: []string{"annotation", "marker_annotation"},
		repair:      repairJava,
		style: style{
			ignored: func(n node) bool {
				return n.Is(",") && n.Parent().Is("enum_body") || n.Is(";") && n.Parent().Is("enum_body_declarations", "class_body")
			},
			grouping:  func(n node) bool { return n.Is("inferred_parameters") },
			spell:     map[string]func(node) string{"string_literal": textBlock},
			composite: func(n node) bool { return !strings.HasPrefix(n.Text(), `"""`) },
		},
	}
}}

var (
	javaQualifiedRecord = regexp.MustCompile(`\b((?:\w+\.)+)[A-Z]\w*\s*(?:<[^<>()]*>)?\(`)
	javaFinalPattern    = regexp.MustCompile(`(?:\bcase|[(,])\s+(final)\s`)
	javaOtherPatterns   = regexp.MustCompile(`\bcase\s+[A-Z][\w.]*(?:\s+_|\([^()]*\))((?:\s*,\s*[A-Z][\w.]*(?:\s+_|\([^()]*\)))+)`)
)

// repairJava leaves a record pattern only its last name, and a case only its first pattern.
func repairJava(m mask) {
	m.replace(javaOtherPatterns, "")
	m.replace(javaFinalPattern, "")
	for _, qualifier := range m.groups(javaQualifiedRecord) {
		m.fill(qualifier.start, qualifier.end, '_')
	}
}
