//go:build cgo

package language

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/adapters/treesitter/internal/syntax"
	"github.com/outlinemcp/outline-mcp/core/code"
)

// The syntax outline of JavaScript and TypeScript is that of code-outline-cli,
// whose readers depend on its choice of nodes and names, odd ones included.

func scriptOutline(root node, places *locator) code.Node {
	outline := scriptNode(root, places, 0)
	outline.Type = "program" // also when the whole file is an error
	return outline
}

func scriptNode(n node, places *locator, depth int) code.Node {
	out := code.Node{Type: n.Type(), Name: detach(scriptName(n)), Start: places.at(n.Start())}
	opened, scaffolding := scriptTraits(out.Type)
	out.Scaffolding = scaffolding
	if (opened || depth == 0) && depth < syntax.Deep {
		count := 0
		for child := range n.Children() {
			if !scriptDrops(child) {
				count++
			}
		}
		out.Children = make([]code.Node, 0, count)
		for child := range n.Children() {
			if scriptDrops(child) {
				continue
			}
			// The grammar takes a namespace that is not exported for an expression.
			if child.Is("expression_statement") && child.First().Is("internal_module") {
				child = child.First()
			}
			out.Children = append(out.Children, scriptNode(child, places, depth+1))
		}
	}
	out.End = places.at(n.End())
	return out
}

func scriptDrops(n node) bool {
	switch n.Type() {
	case "comment", "ERROR", ",", ";", "{", "}", "(", ")", "[", "]":
		return true
	}
	return false
}

// scriptTraits says whether an outline looks at a node's children, and whether it
// shows the node even if it has neither name nor children.
func scriptTraits(nodeType string) (opened, scaffolding bool) {
	switch nodeType {
	case "program", "export_statement", "class_body", "interface_body", "enum_body", "statement_block", "object":
		return true, true
	case "import_statement", "class_declaration", "abstract_class_declaration", "interface_declaration", "enum_declaration",
		"internal_module", "module", "function_declaration", "function_expression", "arrow_function", "method_definition",
		"lexical_declaration", "variable_declaration",
		"if_statement", "for_statement", "while_statement", "do_statement", "switch_statement", "try_statement":
		return true, false
	}
	return false, false
}

// scriptOpaque lists large nodes that neither scriptNode nor scriptName looks into.
func scriptOpaque() []string {
	return []string{
		"formal_parameters", "type_parameters", "type_annotation", "arguments", "return_statement", "throw_statement",
		"parenthesized_expression", "assignment_expression", "new_expression", "member_expression", "binary_expression",
		"function_signature", "method_signature", "property_signature", "named_imports", "export_clause", "string", "array",
		"else_clause", "catch_clause", "switch_body", "for_in_statement", "ambient_declaration", "object_type", "conditional_type",
	}
}

func scriptName(n node) string {
	switch n.Type() {
	case "function_declaration", "function_expression", "generator_function_declaration", "class_declaration", "abstract_class_declaration",
		"interface_declaration", "type_alias_declaration", "enum_declaration", "internal_module", "module":
		return n.Child("identifier", "type_identifier").Text()
	case "method_definition", "abstract_method_signature", "public_field_definition":
		return n.Child("property_identifier", "identifier").Text()
	case "variable_declarator":
		if n.First().Is("identifier", "object_pattern", "array_pattern") {
			return n.First().Text()
		}
	case "lexical_declaration", "variable_declaration":
		if names := childNames(n, scriptName); names != "" {
			return n.First().Text() + " " + names
		}
	case "pair":
		if key := n.First(); key.Is("property_identifier", "identifier", "string") {
			return unquote(key.Text())
		}
	case "call_expression":
		if callee := n.First(); callee.Is("identifier", "member_expression") {
			return callee.Text() + "()"
		}
	case "import_statement":
		if clause := n.Child("import_clause"); clause.Exists() {
			return childNames(clause, importName)
		}
		return unquote(n.Child("string").Text())
	case "export_statement":
		if clause := n.Child("export_clause"); clause.Exists() {
			return clause.Text()
		}
		return scriptName(n.Child("function_declaration", "class_declaration", "abstract_class_declaration",
			"interface_declaration", "type_alias_declaration", "internal_module", "module"))
	}
	return ""
}

func importName(part node) string {
	switch part.Type() {
	case "identifier", "named_imports":
		return part.Text()
	case "namespace_import":
		return "* as " + part.Child("identifier").Text()
	}
	return ""
}

func childNames(n node, name func(node) string) string {
	var names []string
	for child := range n.Children() {
		if text := name(child); text != "" {
			names = append(names, text)
		}
	}
	return strings.Join(names, ", ")
}
