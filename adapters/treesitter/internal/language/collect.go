//go:build cgo

package language

import (
	"cmp"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/code"
)

// deepestMember bounds how far declarations are looked for inside one another.
const deepestMember = 100

type declaration struct {
	shape
	node node
	// before and trailers are the nodes outside node that are part of it.
	before, trailers []node
	// qualified holds the names from the top of the file.
	qualified  []string
	start, end int
	// A counted declaration is the ordinal-th of its siblings, and base is the last
	// of them with a value.
	ordinal int
	base    node
	nested  []declaration
}

// place is where in a file the collector is looking.
type place struct {
	// scopes are the prefixes of qualified names.
	scopes []string
	before []node
	// whole is the wrapper that a declaration has to itself, if any.
	whole node
	depth int
}

type collector struct {
	*table
	wrapperRules map[string]rule
	cut          bool
}

// collect finds a file's declarations, and reports whether some lay too deep.
func (t *table) collect(root node, wrapperRules map[string]rule) ([]declaration, bool) {
	c := collector{table: t, wrapperRules: wrapperRules}
	found := c.children(nil, root, place{scopes: []string{""}}, false)
	return found, c.cut
}

func (c *collector) ruleFor(n node) rule {
	switch {
	case !n.Named():
		return nil
	case n.Type() == "ERROR":
		return group
	case c.wrapperRules[n.Type()] != nil:
		return c.wrapperRules[n.Type()]
	}
	return c.rules[n.Type()]
}

// children appends the declarations among the children of parent.
func (c *collector) children(found []declaration, parent node, at place, wraps bool) []declaration {
	if at.depth++; at.depth > deepestMember {
		c.cut = true
		return found
	}
	var annotations []node
	var base node
	ordinal := 0
	declared := false // by the last statement
	for child := range parent.Children() {
		switch describe := c.ruleFor(child); {
		case describe != nil:
			inner, known := at, len(found)
			if len(annotations) > 0 {
				inner.before, annotations = slices.Concat(at.before, annotations), nil
			}
			s := describe(child)
			if s.value.Exists() {
				base = s.value
			}
			if found = c.add(found, child, s, inner); s.counted && len(found) > known {
				found[known].ordinal, found[known].base = ordinal, base
			}
			ordinal, declared = ordinal+1, len(found) > known
		case isComment(child) || child.Is("("):
		case wraps && ordinal == 0:
			at.before = append(slices.Clip(at.before), child)
			wraps = len(at.before) < deepestMember
		case child.Is(c.annotations...):
			annotations = append(annotations, child)
		case child.Is(c.trailers...) && declared:
			last := &found[len(found)-1]
			last.trailers, last.end = append(last.trailers, child), child.End()
		default:
			annotations, declared = nil, false
		}
	}
	return found
}

// add appends what one node declares.
func (c *collector) add(found []declaration, n node, s shape, at place) []declaration {
	if s.wraps {
		at.whole = either(at.whole, n)
		if c.holdsSeveral(n) {
			at.whole = node{}
		}
		return c.children(found, n, at, true)
	}
	if len(s.names) == 0 {
		return c.children(found, s.members, place{scopes: at.scopes, depth: at.depth}, false)
	}
	span := either(at.whole, n)
	d := declaration{shape: s, node: n, before: at.before, start: span.Start()}
	d.end = span.Start() + len(strings.TrimRight(span.Text(), " \t\r\n"))
	if len(at.before) > 0 && at.before[0].Is(c.annotations...) {
		d.start = min(d.start, at.before[0].Start())
	}
	var scopes []string
	for _, scope := range at.scopes {
		scopes = append(scopes, scope+s.names[0]+".")
		for _, name := range s.names {
			d.qualified = append(d.qualified, detach(scope+name))
		}
	}
	if s.optionalScope {
		scopes = []string{"", scopes[len(scopes)-1]}
	}
	if s.members.Exists() {
		d.nested = c.children(nil, s.members, place{scopes: scopes, depth: at.depth}, false)
	}
	if s.needsMembers && len(d.nested) == 0 {
		return found
	}
	return append(found, d)
}

func (c *collector) holdsSeveral(wrapper node) bool {
	count := 0
	for child := range wrapper.Children() {
		if c.ruleFor(child) != nil {
			count++
		}
	}
	return count > 1
}

func (t *table) export(found []declaration, source string, places *locator) []code.Declaration {
	exported := make([]code.Declaration, len(found))
	for i := range found {
		d := &found[i]
		exported[i] = code.Declaration{
			Names: d.qualified, Signature: t.signature(d, source), Source: source[indentStart(source, d.start):d.end],
			FirstLine: places.row(d.start) + 1, LastLine: places.row(d.end) + 1,
			Members: t.export(d.nested, source, places),
		}
	}
	return exported
}

// indentStart moves an offset back to the start of its line if only indentation lies between.
func indentStart(source string, offset int) int {
	if before := strings.TrimRight(source[:offset], " \t"); before == "" || strings.HasSuffix(before, "\n") {
		return len(before)
	}
	return offset
}

// outlineOf makes a syntax outline of declarations. The other nodes at the top of
// the file, such as imports, are in it without a name.
func outlineOf(root node, found []declaration, places *locator) code.Node {
	var others []declaration
	next := 0
	for child := range root.Children() {
		for next < len(found) && found[next].end <= child.Start() {
			next++
		}
		declares := next < len(found) && found[next].start < child.End()
		if child.Named() && !declares && !isComment(child) && !child.Is("ERROR") {
			others = append(others, declaration{node: child, start: child.Start(), end: child.End()})
		}
	}
	all := slices.Concat(found, others)
	slices.SortStableFunc(all, func(a, b declaration) int { return cmp.Compare(a.start, b.start) })
	return declarationNode(declaration{node: root, start: root.Start(), end: root.End(), nested: all}, places)
}

func declarationNode(d declaration, places *locator) code.Node {
	n := code.Node{Type: d.node.Type(), Name: detach(strings.Join(d.names, ", ")), Start: places.at(d.start)}
	for _, member := range d.nested {
		n.Children = append(n.Children, declarationNode(member, places))
	}
	n.End = places.at(d.end)
	return n
}
