//go:build cgo

package language

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// style lists the spellings of a language that mean the same. Comments, white
// space, trailing commas and redundant parentheses are ignored in all of them.
type style struct {
	// ignored nodes count for nothing.
	ignored func(node) bool
	// grouping nodes count only for what is between their brackets.
	grouping func(node) bool
	// bare gives one name to node types that may be written with or without
	// round brackets.
	bare map[string]string
	// spell gives the one spelling of a node of these types.
	spell map[string]func(node) string
	// composite nodes are walked even though their type has a spelling.
	composite func(node) bool
	// singleton reports whether the comma in "(a,)" is what makes it a list.
	singleton func(list node) bool
	// hidden gives the one spelling of text that the parser was not shown.
	hidden func(text string) string
}

// separator ends each token in the text that is hashed.
const separator = "\x00"

// hasher fingerprints the tokens of a subtree together with its shape, which is
// what holds precedence and Python's indentation.
type hasher struct {
	*style
	source string
	known  map[node]string

	text []byte
	// read is the offset up to which source is accounted for.
	read int
	// open holds the nodes entered. The first `marked` of them are in text; the
	// rest follow with their first token, so that an empty node leaves no trace.
	open   []openNode
	marked int
}

type openNode struct {
	name     string // "" for a grouping node
	brackets string // those of its own that do not count
}

func newHasher(s *style, source string) *hasher {
	return &hasher{style: s, source: source, known: map[node]string{}}
}

func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// declarations returns a fingerprint for each qualified name.
func (h *hasher) declarations(found []declaration) map[string]string {
	overloads := map[string][]string{}
	h.gather(found, overloads)
	fingerprints := make(map[string]string, len(overloads))
	for name, each := range overloads {
		fingerprints[name] = combineOverloads(each)
	}
	return fingerprints
}

func combineOverloads(fingerprints []string) string {
	slices.Sort(fingerprints)
	return digest([]byte(strings.Join(fingerprints, separator)))
}

// parts returns the nodes that a declaration's fingerprint covers.
func (d *declaration) parts() []node {
	parts := slices.Concat(d.before, []node{d.node}, d.trailers)
	if d.counted {
		parts = append(parts, d.base)
	}
	return parts
}

func combineParts(digests []string, counted bool, ordinal int) string {
	text := strings.Join(digests, "")
	if counted {
		text += strconv.Itoa(ordinal)
	}
	return digest([]byte(text))
}

func (h *hasher) gather(found []declaration, overloads map[string][]string) {
	for i := range found {
		d := &found[i]
		var digests []string
		for _, part := range d.parts() {
			digests = append(digests, h.node(part))
		}
		fingerprint := combineParts(digests, d.counted, d.ordinal)
		for _, name := range d.qualified {
			overloads[name] = append(overloads[name], fingerprint)
		}
		h.gather(d.nested, overloads)
	}
}

func (h *hasher) node(n node) string {
	if _, known := h.known[n]; !known && n.Exists() {
		h.write(n)
		h.known[n] = digest(h.text)
	}
	return h.known[n]
}

// tokens returns the text that node hashes.
func (h *hasher) tokens(n node) string {
	h.write(n)
	return string(h.text)
}

func (h *hasher) write(n node) {
	h.text, h.read = h.text[:0], n.Start()
	n.Walk(h.enter, h.leave)
}

func (h *hasher) enter(n node) bool {
	h.gap(n.Parent(), n.Start())
	spell := h.spell[n.Type()]
	switch {
	case isComment(n) || h.ignored != nil && h.ignored(n):
	case spell != nil && n.Named() && (h.composite == nil || !h.composite(n)):
		h.token(spell(n))
	case n.First().Exists():
		h.open = append(h.open, h.opening(n))
		return true
	case n.Named() && n.Parent().Exists() || isLiteral(n.Parent()):
		h.token(n.Text())
	case !n.Named() && !h.isOptional(n):
		h.token(strings.Join(strings.Fields(n.Text()), ""))
	}
	h.read = max(h.read, n.End())
	return false
}

func (h *hasher) opening(n node) openNode {
	if n.Is("parenthesized_expression") && !keepsParentheses(n) || h.grouping != nil && h.grouping(n) {
		return openNode{brackets: "(){}"}
	}
	if name, bare := h.bare[n.Type()]; bare && firstNamed(n).Exists() {
		return openNode{name: name, brackets: "()"}
	}
	return openNode{name: n.Type()}
}

// keepsParentheses is true of "(a?.b).c", where they end the optional chain.
func keepsParentheses(n node) bool {
	return n.Role() == "object" && firstNamed(n).Child("optional_chain").Exists()
}

func (h *hasher) leave(n node) {
	h.gap(n, n.End())
	last := len(h.open) - 1
	if h.marked > last {
		if h.marked = last; h.open[last].name != "" {
			h.text = append(h.text, "\x02"+separator...)
		}
	}
	h.open = h.open[:last]
}

// gap accounts for text of owner that none of its children covers, as the
// content of a string in some grammars.
func (h *hasher) gap(owner node, end int) {
	if end <= h.read {
		return
	}
	text := h.source[h.read:end]
	if h.read = end; !isLiteral(owner) {
		text = strings.Trim(text, " \t\r\n\f\v\\\ufeff")
		if text != "" && h.hidden != nil {
			text = h.hidden(text)
		}
	}
	h.token(text)
}

func (h *hasher) token(text string) {
	if text == "" {
		return
	}
	for ; h.marked < len(h.open); h.marked++ {
		if name := h.open[h.marked].name; name != "" {
			h.text = append(append(append(h.text, '\x01'), name...), separator...)
		}
	}
	// A checkout may have either line ending.
	h.text = append(append(h.text, strings.ReplaceAll(text, "\r\n", "\n")...), separator...)
}

// isOptional reports whether a sign is a redundant bracket or a trailing comma.
func (h *hasher) isOptional(sign node) bool {
	if len(h.open) > 0 && len(sign.Type()) == 1 && strings.Contains(h.open[len(h.open)-1].brackets, sign.Type()) {
		return true
	}
	if !sign.Is(",") {
		return false
	}
	next := sign.Next()
	for isComment(next) {
		next = next.Next()
	}
	if next.Exists() && !next.Is(")", "]", "}", ">") {
		return false
	}
	commas, afterItem := 0, false
	for child := sign.Parent().First(); child != sign; child = child.Next() {
		if child.Is(",") {
			commas++
		}
		if !isComment(child) {
			afterItem = !child.Is(",", "[", "<") // JavaScript's [a,,] ends in a hole, and C#'s T<,> has two
		}
	}
	return afterItem && (commas > 0 || h.singleton == nil || !h.singleton(sign.Parent()))
}

// isLiteral reports whether white space directly inside a node is content.
func isLiteral(n node) bool {
	nodeType := n.Type()
	for _, word := range [...]string{"string", "heredoc", "nowdoc", "char", "regex", "format_specifier"} {
		if strings.Contains(nodeType, word) {
			return !n.Is("concatenated_string", "chained_string", "string_array", "string_interpolation")
		}
	}
	return false
}
