//go:build cgo

package language

import "regexp"

// rustNewer matches what the grammar predates, and can do without.
var rustNewer = []*regexp.Regexp{
	regexp.MustCompile(`\b(unsafe)\s+extern\s*(?:"[^"]*"\s*)?\{`),
	regexp.MustCompile(`\b(safe)\s+(?:fn|static)\b`),
	regexp.MustCompile(`\b(unsafe)\s+static\b`),
	regexp.MustCompile(`&(raw\s+(?:const|mut))\b`),
	regexp.MustCompile(`\b(async)\s+(?:move\s*)?\|`),
	regexp.MustCompile(`(\+\s*use\s*<[^<>]*>)`),
}

var rustUnsafeAttribute = regexp.MustCompile(`#\[(unsafe\([^\]]*\))\]`)

func repairRust(m mask) {
	for _, pattern := range rustNewer {
		m.replace(pattern, "")
	}
	m.replace(rustUnsafeAttribute, "a")
}

var rustLazyStatic = regexp.MustCompile(`\bstatic\s+(ref)\b`)

// unwrapRust opens each macro that stands for items and holds nothing but items,
// as in cfg_net! { … }, cfg_if! { if #[cfg(unix)] { … } else { … } } and lazy_static! { … }.
func unwrapRust(m mask, root node, parses func(string) bool) {
	root.Walk(func(n node) bool {
		if !n.Is("macro_invocation") {
			return n.Is("source_file", "declaration_list", "expression_statement", "mod_item", "impl_item", "trait_item", "foreign_mod_item")
		}
		if !declaresItems(n) {
			return false
		}
		opened := make(mask, n.End()-n.Start())
		opened.blank(0, len(opened))
		for _, block := range rustBlocks(n.Child("token_tree")) {
			copy(opened[block.Start()+1-n.Start():], m[block.Start()+1:block.End()-1])
		}
		opened.replace(rustLazyStatic, "")
		repairRust(opened)
		if parses(string(opened)) {
			copy(m[n.Start():], opened)
		}
		return false
	}, func(node) {})
}

func declaresItems(macro node) bool {
	return descendant(macro, "fn", "struct", "enum", "union", "trait", "impl", "mod", "const", "static", "type").Exists()
}

// rustBlocks returns a macro's brackets or, if they hold a chain of conditions, the braces of its branches.
func rustBlocks(arguments node) (blocks []node) {
	if !arguments.Exists() || arguments.End()-arguments.Start() < len("{}") {
		return nil
	}
	if arguments.First().Next().Text() != "if" {
		return []node{arguments}
	}
	for child := range arguments.Children() {
		if child.Is("token_tree") && child.First().Is("{") && len(child.Text()) >= len("{}") {
			blocks = append(blocks, child)
		}
	}
	return blocks
}
