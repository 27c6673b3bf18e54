//go:build cgo

// Package language knows what each programming language declares, and which of
// its spellings mean the same. A language is one file with a table in it.
package language

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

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
	// abridged asks for syntax.ParseAbridged.
	abridged bool
	// hide, if set, returns source with blanks in place of what would mislead the grammar.
	hide func(source string) string
	// backport, if set, is given source that did not parse. It returns text of the
	// same length, with syntax newer than the grammar put in a form that parses.
	backport func(source string) string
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
	tree, err := l.parse(ctx, source, fromSyntax)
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
	found, cut := l.collect(tree.Root())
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
	tree, err := l.parse(ctx, source, false)
	if err != nil {
		return code.Fingerprints{}, err
	}
	defer tree.Close()
	found, cut := l.collect(tree.Root())
	h := newHasher(&l.style, source)
	return code.Fingerprints{Syntax: h.node(tree.Root()), Declarations: h.declarations(found), Problem: describeProblems(tree, cut)}, nil
}

func (l *Language) prepare() {
	l.once.Do(func() {
		l.table = l.describe()
		l.parser = syntax.NewGrammar(l.grammar, l.opaque)
	})
}

func (l *Language) parse(ctx context.Context, source string, shallow bool) (*syntax.Tree, error) {
	// Sound code takes a fraction of this, but recovery from errors can be quadratic.
	timeout := 10*time.Second + time.Duration(len(source)>>20)*5*time.Second
	if l.abridged {
		return l.parser.ParseAbridged(ctx, source, shallow, timeout)
	}
	shown := source
	if l.hide != nil {
		shown = l.hide(source)
	}
	tree, err := l.parser.Parse(ctx, shown, shallow, timeout)
	if err == nil {
		tree.Source = source
	}
	if err == nil && tree.FirstError >= 0 && l.backport != nil {
		if other := l.backport(source); other != source {
			tree.Close()
			if tree, err = l.parser.Parse(ctx, other, shallow, timeout); err == nil {
				tree.Source = source
			}
		}
	}
	return tree, err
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
