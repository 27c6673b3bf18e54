//go:build cgo

// Package language knows what each programming language declares, and which of
// its spellings mean the same. A language is one file with a table in it.
package language

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/outlinemcp/outline-mcp/adapters/treesitter/internal/syntax"
	"github.com/outlinemcp/outline-mcp/core/code"
)

var languages = []*Language{&javaScript, &typeScript, &tsx, &golang, &python, &rust, &java, &c, &cpp, &cSharp, &ruby, &php}

// Language parses the files of one programming language.
type Language struct {
	// Scheme is stored in anchors. Raise its number with any change, to the table
	// or to the grammar, that alters a name or a fingerprint.
	Scheme     string
	extensions []string
	// Family is shared by the languages between which a file moves by taking another extension.
	Family string
	// describe is called on first use, so that start-up does no work.
	describe func() table

	once sync.Once
	table
	parser *syntax.Grammar
}

type table struct {
	grammar *sitter.Language
	// rules are keyed by node type. Nodes of other types declare nothing.
	rules map[string]rule
	// annotations belong to the declaration that follows them or that they are in.
	annotations []string
	// trailers belong to the declaration before them.
	trailers []string
	style    style
	// outline, if set, replaces the outline that is made of declarations. It does
	// not look inside nodes of the opaque types.
	outline func(node, *locator) code.Node
	opaque  []string
	// hide, if set, returns source with blanks in place of what would mislead the grammar.
	hide func(source string) string
	// backport, if set, is given source that did not parse. It returns text of the
	// same length, with syntax newer than the grammar put in a form that parses.
	backport func(source string) string

	// The rest changes how some files are read, yet keeps the Scheme: Fingerprints
	// also reads such a file without it.

	// repair, if set, masks what the grammar fails on, in a file with a syntax error.
	repair func(m mask)
	// unwrap, if set, masks the wrappers whose content the grammar does not look into.
	// parses reports whether a text is a sound file by itself.
	unwrap func(m mask, root node, parses func(text string) bool)
	// wrapperRules replace some rules with those that also look into wrappers.
	wrapperRules map[string]rule
}

type node = syntax.Node

// ForPath returns the language of a file, or nil.
func ForPath(name string) *Language {
	extension := strings.ToLower(path.Ext(name))
	for _, l := range languages {
		if slices.Contains(l.extensions, extension) {
			return l
		}
	}
	return nil
}

// Outline parses source. The problem, if not "", says why the result may be incomplete.
func (l *Language) Outline(ctx context.Context, source string, detail code.Detail) (parsed *code.Parsed, problem string, err error) {
	l.prepare()
	fromSyntax := detail == code.WithSyntax && l.outline != nil
	tree, _, err := l.read(ctx, source, fromSyntax)
	if err != nil {
		return nil, "", err
	}
	defer tree.Close()
	places := newLocator(source)
	parsed = &code.Parsed{End: places.at(len(source))}
	if fromSyntax {
		parsed.Syntax = l.outline(tree.Root(), places)
		return parsed, describeProblems(tree, false), nil
	}
	found, cut := l.collect(tree.Root(), l.wrapperRules)
	if detail == code.WithSyntax {
		parsed.Syntax = outlineOf(tree.Root(), found, places)
	} else {
		parsed.Declarations = l.export(found, source, places)
	}
	return parsed, describeProblems(tree, cut), nil
}

// Fingerprints parses source and fills in all but Bytes.
func (l *Language) Fingerprints(ctx context.Context, source string) (code.Fingerprints, error) {
	l.prepare()
	tree, masked, err := l.read(ctx, source, false)
	if err != nil {
		return code.Fingerprints{}, err
	}
	defer tree.Close()
	h := newHasher(&l.style, source)
	prints := l.fingerprints(h, tree, l.wrapperRules)
	if !masked && l.wrapperRules == nil {
		return prints, nil
	}
	if masked {
		if tree, _, err = l.parse(ctx, source, false); err != nil {
			return code.Fingerprints{}, err
		}
		defer tree.Close()
	}
	earlier := l.fingerprints(h, tree, nil)
	if earlier.Syntax != prints.Syntax || !maps.Equal(earlier.Declarations, prints.Declarations) {
		prints.Earlier = &earlier
	}
	return prints, nil
}

func (l *Language) fingerprints(h *hasher, tree *syntax.Tree, wrapperRules map[string]rule) code.Fingerprints {
	found, cut := l.collect(tree.Root(), wrapperRules)
	return code.Fingerprints{
		Syntax: h.node(tree.Root()), Declarations: h.declarations(found),
		Problem: describeProblems(tree, cut), Incomplete: tree.FirstError >= 0 || tree.DeeplyNested || cut,
	}
}

func (l *Language) prepare() {
	l.once.Do(func() {
		l.table = l.describe()
		l.parser = syntax.NewGrammar(l.grammar, l.opaque)
	})
}

func describeProblems(tree *syntax.Tree, cut bool) string {
	const leastBytes, longLine = 2000, 500
	var problems []string
	if tree.FirstError >= 0 {
		line := strings.Count(tree.Source[:tree.FirstError], "\n") + 1
		problems = append(problems, fmt.Sprintf("syntax error at line %d, so declarations may be missing", line))
	}
	if tree.DeeplyNested || cut {
		problems = append(problems, "deeply nested, so the innermost levels are left out")
	}
	if size := len(tree.Source); size >= leastBytes && size/(strings.Count(tree.Source, "\n")+1) > longLine {
		problems = append(problems, "looks minified, so line numbers say little")
	}
	return strings.Join(problems, "; ")
}
