//go:build cgo

package language

import (
	"context"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/code"
)

// recipe is what the fingerprint of one declaration is made of.
type recipe struct {
	// parts are the texts that are hashed.
	parts   []string
	counted bool
	ordinal int
}

type dissector struct {
	hasher *hasher
	places *locator
	source string
	// bare is source with blanks in place of its comments.
	bare     string
	excerpts map[string]code.Excerpt
	recipes  map[string][]recipe
	weight   int
}

// Dissect parses source, and also returns about how many bytes the result takes.
func (l *Language) Dissect(ctx context.Context, source string) (_ *code.Dissection, weight int, err error) {
	l.prepare()
	tree, _, err := l.read(ctx, source, false)
	if err != nil {
		return nil, 0, err
	}
	defer tree.Close()
	d := dissector{
		hasher: newHasher(&l.style, source), places: newLocator(source), source: source, bare: l.withoutComments(tree.Root(), source),
		excerpts: map[string]code.Excerpt{}, recipes: map[string][]recipe{}, weight: 2 * len(source),
	}
	d.excerpts[""] = code.Excerpt{Source: source, Code: d.bare, FirstLine: 1, Tokens: countTokens(d.hasher.tokens(tree.Root()))}
	found, _ := l.collect(tree.Root(), l.wrapperRules)
	d.add(found)
	recipes := d.recipes // not d, which holds the tree
	renamed := func(name, former string) []string { return fingerprintsAs(recipes[name], name, former) }
	return &code.Dissection{Excerpts: d.excerpts, Renamed: renamed}, d.weight, nil
}

func (l *Language) withoutComments(root node, source string) string {
	bare := []byte(source)
	root.Walk(func(n node) bool {
		if !isComment(n) && (l.style.ignored == nil || !l.style.ignored(n)) {
			return true
		}
		for i := n.Start(); i < n.End(); i++ {
			bare[i] = ' '
		}
		return false
	}, func(node) {})
	return string(bare)
}

func (d *dissector) add(found []declaration) {
	for i := range found {
		one := &found[i]
		start := indentStart(d.source, one.start)
		excerpt := code.Excerpt{
			Source: d.source[start:one.end], Code: d.bare[start:one.end], FirstLine: d.places.row(one.start) + 1,
			Constant: (one.value.Exists() || one.counted) && !one.body.Exists(),
		}
		r := recipe{counted: one.counted, ordinal: one.ordinal}
		for _, part := range one.parts() {
			if !part.Exists() {
				continue
			}
			text := d.hasher.tokens(part)
			r.parts = append(r.parts, text)
			excerpt.Tokens += countTokens(text)
			d.weight += len(text)
		}
		for _, name := range one.qualified {
			d.excerpts[name] = withOverload(d.excerpts[name], excerpt)
			d.recipes[name] = append(d.recipes[name], r)
			d.weight += 2*len(name) + 256
		}
		d.add(one.nested)
	}
}

func withOverload(first, next code.Excerpt) code.Excerpt {
	if first.Source == "" {
		return next
	}
	first.Source += "\n" + next.Source
	first.Code += "\n" + next.Code
	first.Tokens += next.Tokens
	return first
}

func countTokens(text string) int {
	return strings.Count(text, separator) - strings.Count(text, "\x01") - strings.Count(text, "\x02")
}

// fingerprintsAs returns the fingerprints of a declaration under its former name:
// once with the name changed throughout, as for a recursive function, and once
// only where it first stands, as for a function that calls its namesake.
func fingerprintsAs(overloads []recipe, name, former string) []string {
	if len(overloads) == 0 {
		return nil
	}
	var fingerprints []string
	for _, count := range []int{-1, 1} {
		var each []string
		for _, r := range overloads {
			var digests []string
			for _, text := range r.parts {
				digests = append(digests, digest([]byte(rename(text, name, former, count))))
			}
			each = append(each, combineParts(digests, r.counted, r.ordinal))
		}
		fingerprints = append(fingerprints, combineOverloads(each))
	}
	return slices.Compact(fingerprints)
}

// rename replaces the tokens that are a part of one qualified name by the same part of another.
func rename(text, name, former string, count int) string {
	names, formers := strings.Split(name, "."), strings.Split(former, ".")
	text = separator + text
	for back := 1; back <= min(len(names), len(formers)); back++ {
		text = strings.Replace(text, separator+names[len(names)-back]+separator, separator+formers[len(formers)-back]+separator, count)
	}
	return text[len(separator):]
}
