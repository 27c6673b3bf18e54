//go:build cgo

package language

import (
	"strings"

	grammar "github.com/smacker/go-tree-sitter/php"
)

var php = Language{Scheme: "php-2", extensions: []string{".php"}, describe: func() table {
	return table{
		grammar: grammar.GetLanguage(),
		rules: map[string]rule{
			"namespace_definition":  namespace,
			"class_declaration":     container,
			"interface_declaration": container,
			"trait_declaration":     container,
			"enum_declaration":      container,
			"enum_case":             constant,
			"function_definition":   function,
			"method_declaration":    function,
			"const_declaration":     wrapper,
			"property_declaration":  wrapper,
			"const_element":         phpElement,
			"property_element":      phpElement,
			"if_statement":          group,
			"else_clause":           group,
			"compound_statement":    group,
		},
		annotations: []string{"attribute_group"},
		repair:      repairPHP,
		style: style{
			// Single and double quotes differ only where the tree shows an escape or a variable.
			grouping: phpPlain,
			ignored:  func(n node) bool { return n.Is(`'`, `"`) && phpPlain(n.Parent()) },
			spell: map[string]func(node) string{
				"boolean":        lowerCase,
				"null":           lowerCase,
				"heredoc":        textBlock,
				"nowdoc":         textBlock,
				"string_content": func(n node) string { return `"` + n.Text() },
			},
		},
	}
}}

func phpElement(n node) shape {
	return shape{names: texts(descendant(n, "name")), value: either(assigned(n), firstNamed(n.Child("property_initializer")))}
}

func phpPlain(n node) bool {
	return n.Is("string", "encapsed_string") && onlyNamed(n).Is("string_content") && !strings.Contains(n.Text(), `\`)
}
