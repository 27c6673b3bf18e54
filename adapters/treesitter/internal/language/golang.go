//go:build cgo

package language

import grammar "github.com/smacker/go-tree-sitter/golang"

var golang = Language{Scheme: "go-1", extensions: []string{".go"}, describe: func() table {
	return table{
		grammar: grammar.GetLanguage(),
		rules: map[string]rule{
			"function_declaration": function,
			"method_declaration":   goMethod,
			"type_declaration":     wrapper,
			"const_declaration":    wrapper,
			"var_declaration":      wrapper,
			"var_spec_list":        wrapper,
			"type_spec":            goType,
			"type_alias":           goType,
			"field_declaration":    goField,
			"method_elem":          function,
			"type_elem":            func(n node) shape { return shape{names: texts(n)} },
			"const_spec":           goValue,
			"var_spec":             goValue,
		},
		backport: goBackport,
		style: style{
			ignored: func(n node) bool { return n.Is(";") && !n.Parent().Is("for_clause") },
			// gofmt drops the brackets in "func f() (error)".
			grouping: func(n node) bool {
				result := n
				if n.Is("parameter_declaration") {
					result = n.Parent()
				}
				return n.Is("parenthesized_type") || result.Role() == "result" && result.Is("parameter_list") && onlyNamed(onlyNamed(result)).Exists()
			},
			spell: map[string]func(node) string{"int_literal": lowerCase, "float_literal": lowerCase, "imaginary_literal": lowerCase},
		},
	}
}}

func goMethod(n node) shape {
	s := function(n)
	if receiver := descendant(n.Field("receiver"), "type_identifier"); receiver.Exists() && len(s.names) > 0 {
		s.names[0] = receiver.Text() + "." + s.names[0]
	}
	return s
}

func goType(n node) shape { return goComposite(texts(n.Field("name")), n.Field("type")) }

func goField(n node) shape {
	names := texts(fields(n, "name")...)
	if len(names) == 0 {
		names = texts(descendant(n.Field("type"), "type_identifier"))
	}
	return goComposite(names, n.Field("type"))
}

func goComposite(names []string, definition node) shape {
	switch definition.Type() {
	case "struct_type":
		list := definition.Child("field_declaration_list")
		return shape{names: names, body: list, members: list}
	case "interface_type":
		return shape{names: names, body: definition.Child("{"), members: definition}
	}
	return shape{names: names}
}

func goValue(n node) shape {
	s := shape{names: texts(fields(n, "name")...), value: n.Field("value")}
	if literal := onlyNamed(s.value); literal.Is("func_literal") {
		s.body, s.value = literal.Field("body"), node{}
	}
	s.counted = n.Is("const_spec") && (!s.value.Exists() || descendant(s.value, "iota").Exists())
	return s
}
