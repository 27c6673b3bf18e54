//go:build cgo

package language

// void *outline_guarded_ruby(void);
import "C"

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	_ "github.com/smacker/go-tree-sitter/ruby" // links the grammar that ruby.c guards
)

var ruby = Language{Scheme: "ruby-2", extensions: []string{".rb", ".rake", ".gemspec"}, describe: func() table {
	return table{
		grammar: sitter.NewLanguage(C.outline_guarded_ruby()),
		rules: map[string]rule{
			"module":           container,
			"class":            container,
			"singleton_class":  func(n node) shape { return group(n.Field("body")) },
			"method":           function,
			"singleton_method": function,
			"alias":            constant,
			"assignment":       rubyConstant,
			"call":             rubyCall,
			"argument_list":    wrapper,
			"if":               group,
			"unless":           group,
			"then":             group,
			"elsif":            group,
			"else":             group,
			"begin":            group,
		},
		wrapperRules: map[string]rule{"call": rubyCallOrBlock},
		trailers:     []string{"heredoc_body"},
		style: style{
			// The quotes that matter show in the tree, as escapes and interpolations.
			ignored: func(n node) bool {
				return !n.Named() && (n.Is(";", "then") || n.Is(`"`) && n.Parent().Is("string") && firstNamed(n.Parent()).Exists())
			},
			bare:  map[string]string{"method_parameters": "parameters", "argument_list": "arguments"},
			spell: map[string]func(node) string{"string_content": rubyContent, "heredoc_body": rubyHeredoc},
		},
	}
}}

func rubyContent(n node) string {
	if strings.Contains(n.Text(), `\`) {
		return n.Parent().First().Text() + n.Text()
	}
	return n.Text()
}

// rubyHeredoc drops the indentation of the last line and, after "<<~", of all.
func rubyHeredoc(body node) string {
	tag := strings.TrimSpace(body.Child("heredoc_end").Text())
	text := strings.TrimRight(strings.TrimSuffix(strings.TrimRight(body.Text(), "\r\n"), tag), " \t")
	file := body
	for file.Parent().Exists() {
		file = file.Parent()
	}
	const nearby = 64 << 10 // so that a file of many heredocs is not searched once for each
	before := file.Text()[:body.Start()-file.Start()]
	before = before[max(0, len(before)-nearby):]
	opened := func(sign string) (at int) {
		for _, quote := range []string{"", "'", `"`, "`"} {
			at = max(at, 1+strings.LastIndex(before, sign+quote+tag))
		}
		return at
	}
	if opened("<<~") > max(opened("<<-"), opened("<<")) {
		text = dedented(text)
	}
	return text + tag
}

func rubyConstant(n node) shape {
	left, right := n.Field("left"), n.Field("right")
	if !left.Is("constant", "scope_resolution") {
		return shape{}
	}
	// As in "Point = Struct.new(:x) do … end".
	if block := right.Field("block").Field("body"); block.Exists() && right.Field("method").Text() == "new" {
		return shape{names: texts(left), body: right.Field("block"), members: block}
	}
	return shape{names: texts(left), value: right}
}

// rubyCall finds attributes, and methods in calls such as "private def name".
func rubyCall(n node) shape {
	arguments := n.Field("arguments")
	if !strings.HasPrefix(n.Field("method").Text(), "attr_") {
		return shape{wraps: arguments.Child("method", "singleton_method").Exists()}
	}
	var s shape
	for argument := range arguments.Children() {
		if argument.Is("simple_symbol") {
			s.names = append(s.names, strings.TrimPrefix(argument.Text(), ":"))
		}
	}
	return s
}

// rubyCallOrBlock also finds the methods in a block such as "class_methods do".
func rubyCallOrBlock(n node) shape {
	if body := n.Field("block").Field("body"); body.Exists() {
		return group(body)
	}
	return rubyCall(n)
}
