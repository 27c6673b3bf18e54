//go:build cgo

package language

import grammar "github.com/smacker/go-tree-sitter/rust"

var rust = Language{Scheme: "rust-1", extensions: []string{".rs"}, describe: func() table {
	return table{
		grammar: grammar.GetLanguage(),
		rules: map[string]rule{
			"function_item":           function,
			"function_signature_item": function,
			"struct_item":             rustStruct,
			"union_item":              container,
			"enum_item":               container,
			"trait_item":              container,
			"mod_item":                container,
			"impl_item":               rustImpl,
			"foreign_mod_item":        func(n node) shape { return group(n.Field("body")) },
			"macro_definition":        func(n node) shape { return shape{names: texts(n.Field("name")), body: n.Child("{")} },
			"const_item":              constant,
			"static_item":             constant,
			"type_item":               constant,
			"associated_type":         constant,
			"field_declaration":       constant,
			"enum_variant":            constant,
		},
		annotations: []string{"attribute_item"},
		repair:      repairRust,
		unwrap:      unwrapRust,
		style: style{
			ignored:  func(n node) bool { return n.Is(",") && n.Parent().Is("match_arm") },
			grouping: rustBraces,
			singleton: func(list node) bool {
				return list.Is("tuple_pattern", "tuple_type") || list.Is("token_tree") && list.First().Is("(") && !list.Parent().Is("macro_invocation")
			},
		},
	}
}}

func rustStruct(n node) shape {
	if n.Field("body").Is("ordered_field_declaration_list") {
		return constant(n)
	}
	return container(n)
}

// rustImpl goes by the name of the type, so that its methods are "Type.method".
func rustImpl(n node) shape {
	implemented := n.Field("type")
	name := either(descendant(implemented, "type_identifier", "primitive_type"), implemented)
	return shape{names: texts(name), body: n.Field("body"), members: n.Field("body")}
}

// rustBraces finds the braces that rustfmt puts around a long closure or match arm.
func rustBraces(n node) bool {
	if n.Is("expression_statement") {
		return !n.Child(";").Exists() && n.Parent().Is("block") && rustBraces(n.Parent())
	}
	return n.Is("block") && n.Parent().Is("closure_expression", "match_arm") && onlyNamed(n).Exists() && !onlyNamed(n).Child(";").Exists()
}
