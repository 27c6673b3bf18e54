//go:build cgo

package language

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	javaScriptGrammar "github.com/smacker/go-tree-sitter/javascript"
	tsxGrammar "github.com/smacker/go-tree-sitter/typescript/tsx"
	typeScriptGrammar "github.com/smacker/go-tree-sitter/typescript/typescript"
)

// The TypeScript grammars extend the JavaScript one, so the three share a table.
var (
	javaScript = Language{Scheme: "javascript-1", Family: "javascript", extensions: []string{".js", ".jsx", ".mjs", ".cjs"}, describe: func() table {
		return scriptTable(javaScriptGrammar.GetLanguage())
	}}
	typeScript = Language{Scheme: "typescript-1", Family: "javascript", extensions: []string{".ts", ".mts", ".cts"}, describe: func() table {
		return scriptTable(typeScriptGrammar.GetLanguage())
	}}
	tsx = Language{Scheme: "tsx-1", Family: "javascript", extensions: []string{".tsx"}, describe: func() table {
		return scriptTable(tsxGrammar.GetLanguage())
	}}
)

func scriptTable(grammar *sitter.Language) table {
	return table{
		grammar: grammar,
		rules: map[string]rule{
			"export_statement":               scriptExport,
			"ambient_declaration":            scriptAmbient,
			"lexical_declaration":            wrapper,
			"variable_declaration":           wrapper,
			"expression_statement":           scriptStatement,
			"variable_declarator":            scriptVariable,
			"assignment_expression":          scriptAssignment,
			"function_declaration":           function,
			"generator_function_declaration": function,
			"function_signature":             function,
			"class_declaration":              container,
			"abstract_class_declaration":     container,
			"interface_declaration":          container,
			"enum_declaration":               container,
			"internal_module":                container,
			"module":                         scriptModule,
			"type_alias_declaration":         func(n node) shape { return scriptValue(texts(n.Field("name")), n.Field("value")) },
			"method_definition":              scriptMember,
			"method_signature":               scriptMember,
			"abstract_method_signature":      scriptMember,
			"property_signature":             scriptMember,
			"field_definition":               scriptMember,
			"public_field_definition":        scriptMember,
			"enum_assignment":                scriptMember,
			"call_signature":                 func(node) shape { return shape{names: []string{"()"}} },
			"construct_signature":            func(node) shape { return shape{names: []string{"new"}} },
			"index_signature":                func(node) shape { return shape{names: []string{"[]"}} },
			"property_identifier":            scriptEnumerator,
			"string":                         scriptEnumerator,
			"pair":                           scriptPair,
		},
		wrapperRules: map[string]rule{
			"variable_declarator": func(n node) shape { return withMadeObject(scriptVariable(n), n.Field("value")) },
			"export_statement":    func(n node) shape { return withMadeObject(scriptExport(n), n.Field("value")) },
		},
		repair:      repairScript,
		annotations: []string{"decorator"},
		style:       scriptStyle(),
		outline:     scriptOutline,
		opaque:      scriptOpaque(),
	}
}

func scriptVariable(n node) shape { return scriptValue(boundNames(n.Field("name")), n.Field("value")) }

func scriptExport(n node) shape {
	if value := n.Field("value"); value.Exists() {
		return scriptValue([]string{"default"}, value)
	}
	return shape{wraps: n.Field("declaration").Exists()}
}

func scriptAmbient(n node) shape {
	if block := n.Child("statement_block"); block.Exists() {
		return shape{names: []string{"global"}, body: block, members: block}
	}
	return wrapper(n)
}

func scriptModule(n node) shape {
	s := container(n)
	s.names = keyNames(n.Field("name"))
	return s
}

func scriptEnumerator(n node) shape {
	if !n.Parent().Is("enum_body") {
		return shape{}
	}
	return shape{names: keyNames(n), counted: true}
}

func scriptMember(n node) shape {
	s := scriptValue(keyNames(either(n.Field("name"), n.Field("property"))), n.Field("value"))
	s.body = either(s.body, n.Field("body"))
	return s
}

// scriptPair keeps the functions of an object and passes over its data.
func scriptPair(n node) shape {
	s := scriptValue(keyNames(n.Field("key")), n.Field("value"))
	if !s.body.Exists() {
		return shape{}
	}
	s.needsMembers = s.members.Exists()
	return s
}

// scriptAssignment finds CommonJS exports and functions assigned to properties.
func scriptAssignment(n node) shape {
	target := asName(n.Field("left").Text())
	name, exported := strings.CutPrefix(strings.TrimPrefix(target, "module."), "exports.")
	s := scriptValue([]string{strings.Replace(name, ".prototype.", ".", 1)}, n.Field("right"))
	if !n.Field("left").Is("member_expression") || !exported && target != "module.exports" && !s.body.Exists() {
		return shape{}
	}
	s.optionalScope = target == "module.exports"
	if s.optionalScope {
		s.names[0] = target
	}
	return s
}

// scriptValue treats a name as the function, class or object that it holds.
func scriptValue(names []string, value node) shape {
	for held := value; held.Exists(); {
		switch held.Type() {
		case "arrow_function", "function_expression", "generator_function":
			return shape{names: names, body: held.Field("body")}
		case "class":
			return shape{names: names, body: held.Field("body"), members: held.Field("body")}
		case "object", "object_type":
			if held.Is("object") && !held.Child("method_definition", "pair").Exists() {
				return shape{names: names, value: value}
			}
			return shape{names: names, body: held, members: held}
		case "parenthesized_expression", "as_expression", "satisfies_expression":
			held = firstNamed(held)
		case "call_expression": // such as memo(() => …)
			held = firstNamed(held.Field("arguments"))
		default:
			held = node{}
		}
	}
	return shape{names: names, value: value}
}

func keyNames(key node) []string {
	if key.Is("string") && len(key.Text()) > 2 {
		return []string{unquote(key.Text())}
	}
	return texts(key)
}

// boundNames returns the variables that a name or a pattern declares.
func boundNames(pattern node) []string {
	var names []string
	if pattern.Exists() {
		pattern.Walk(func(n node) bool {
			if n.Role() == "right" || n.Role() == "key" {
				return false
			}
			if n.Is("identifier", "shorthand_property_identifier_pattern") {
				names = append(names, n.Text())
			}
			return true
		}, func(node) {})
	}
	return names
}

func scriptStyle() style {
	return style{
		ignored: scriptIgnored,
		// A formatter may write "(x) =>" for "x =>", and lead a long union with "|".
		grouping: func(n node) bool {
			return n.Is("formal_parameters", "required_parameter", "parenthesized_type", "union_type")
		},
		spell: map[string]func(node) string{
			"number":   decimal,
			"string":   scriptString,
			"jsx_text": func(n node) string { return strings.Join(strings.Fields(n.Text()), separator) },
		},
	}
}

func scriptIgnored(n node) bool {
	switch parent := n.Parent(); n.Type() {
	case ";":
		return !parent.Is("for_statement") && (!parent.Parent().Is("for_statement") || parent.Role() == "body")
	case "empty_statement":
		return !parent.Is("for_statement")
	case ",":
		return parent.Is("object_type", "interface_body")
	case "|":
		return parent.Is("union_type") && parent.First() == n
	case "arguments":
		return parent.Is("new_expression") && !firstNamed(n).Exists()
	case "jsx_expression": // a comment, or the {" "} that keeps a space at the end of a line
		inner := firstNamed(n)
		return parent.Is("jsx_element") && (!inner.Exists() || inner.Is("string") && unquote(inner.Text()) == " ")
	}
	return false
}

func scriptString(n node) string {
	text := plainEscapes(unquote(n.Text()))
	needsQuotes := text == "" || strings.ContainsFunc(text, func(char rune) bool {
		return char != '_' && char != '$' && (char < '0' || char > '9') && (char|' ' < 'a' || char|' ' > 'z')
	})
	if (n.Role() == "key" || n.Role() == "name") && !needsQuotes {
		return text
	}
	return `"` + text
}
