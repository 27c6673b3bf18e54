//go:build cgo

package language

import (
	"maps"

	grammar "github.com/smacker/go-tree-sitter/cpp"
)

// A .h file may be either language, and this grammar reads both.
var cpp = Language{Scheme: "cpp-2", Family: "c", extensions: []string{".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx", ".h"}, describe: func() table {
	rules := cRules()
	maps.Copy(rules, map[string]rule{
		"class_specifier":      cType,
		"namespace_definition": container,
		"template_declaration": wrapper,
		"friend_declaration":   wrapper,
		"alias_declaration":    constant,
		"concept_definition":   func(n node) shape { return shape{names: texts(n.Field("name")), value: assigned(n)} },
	})
	return table{grammar: grammar.GetLanguage(), rules: rules, style: cStyle(), hide: hideMacros, repair: repairC}
}}
