//go:build cgo

package language

import (
	"strings"

	grammar "github.com/smacker/go-tree-sitter/csharp"
)

var cSharp = Language{Scheme: "csharp-2", extensions: []string{".cs"}, describe: func() table {
	return table{
		grammar: grammar.GetLanguage(),
		rules: map[string]rule{
			"namespace_declaration":   namespace,
			"class_declaration":       container,
			"struct_declaration":      container,
			"interface_declaration":   container,
			"record_declaration":      container,
			"enum_declaration":        container,
			"enum_member_declaration": enumerator,
			"delegate_declaration":    function,
			"method_declaration":      function,
			"constructor_declaration": function,
			"destructor_declaration":  func(n node) shape { return cSharpMember(n, "~"+n.Field("name").Text()) },
			"operator_declaration":    func(n node) shape { return cSharpMember(n, "operator"+n.Field("operator").Text()) },
			"conversion_operator_declaration": func(n node) shape {
				return cSharpMember(n, "operator "+asName(n.Field("type").Text()))
			},
			"indexer_declaration":      func(n node) shape { return cSharpMember(n, "this[]") },
			"property_declaration":     func(n node) shape { return cSharpMember(n, n.Field("name").Text()) },
			"event_declaration":        func(n node) shape { return cSharpMember(n, n.Field("name").Text()) },
			"field_declaration":        wrapper,
			"event_field_declaration":  wrapper,
			"variable_declaration":     wrapper,
			"variable_declarator":      func(n node) shape { return shape{names: texts(n.Field("name")), value: assigned(n)} },
			"global_statement":         group,
			"local_function_statement": function,
			"preproc_if":               group,
			"preproc_elif":             group,
			"preproc_else":             group,
		},
		annotations: []string{"attribute_list"},
		repair:      repairCSharp,
		style: style{
			ignored:   func(n node) bool { return n.Is("preproc_region", "preproc_endregion") },
			spell:     map[string]func(node) string{"raw_string_literal": textBlock, "interpolated_string_expression": textBlock},
			composite: func(n node) bool { return !strings.HasPrefix(strings.TrimLeft(n.Text(), "$"), `"""`) },
		},
	}
}}

// cSharpMember keeps short accessors such as "{ get; init; }" in the signature.
func cSharpMember(n node, name string) shape {
	s := shape{names: []string{name}, body: n.Field("body"), value: n.Field("value")}
	if s.value.Is("arrow_expression_clause") {
		s.body = s.value
	}
	for accessor := range n.Field("accessors").Children() {
		if accessor.Field("body").Exists() {
			s.body = n.Field("accessors")
		}
	}
	return s
}
