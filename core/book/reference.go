package book

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

const minPrefixDigits = 8

var (
	tocNumber = regexp.MustCompile(`^(?:[#§] ?)?([0-9]+(?:-[0-9]+)*)\.?$`)
	idPrefix  = regexp.MustCompile(`^[0-9a-fA-F]{8}[0-9a-fA-F-]{0,28}$`)
)

// Reference is a caller's way of naming a node, with every reading that it has.
type Reference struct {
	// Text is what the caller wrote. Any reference can be a title.
	Text string
	// Number is set for a toc number: 2-3, #2-3, §2-3 or 2-3.
	Number string
	// Prefix is set for a UUID, or for 8 or more of its first digits.
	Prefix IDPrefix
	// Slug is set for outline:SLUG/UUID.
	Slug string
}

// IDPrefix is the start of an id. The zero value is none.
type IDPrefix struct {
	first  ID
	digits int
}

// ParseReference finds the readings of text.
func ParseReference(text string) Reference {
	ref := Reference{Text: text}
	text = strings.TrimSpace(text)
	if rest, found := strings.CutPrefix(text, "outline:"); found {
		if slug, id, found := strings.Cut(rest, "/"); found && CheckSlug(slug) == nil {
			if prefix := parsePrefix(id); prefix.Valid() {
				return Reference{Text: ref.Text, Prefix: prefix, Slug: slug}
			}
		}
	}
	ref.Prefix = parsePrefix(text)
	if _, whole := ref.Prefix.ID(); !whole {
		if match := tocNumber.FindStringSubmatch(text); match != nil {
			ref.Number = match[1]
		}
	}
	return ref
}

func parsePrefix(text string) (p IDPrefix) {
	if len(text) >= 2*len(p.first) {
		if id, err := ParseID(text); err == nil {
			return IDPrefix{id, 2 * len(id)}
		}
	}
	digits := strings.ReplaceAll(text, "-", "")
	if !idPrefix.MatchString(text) || len(digits) > 2*len(p.first) {
		return p
	}
	if _, err := hex.Decode(p.first[:], []byte(digits+strings.Repeat("0", len(digits)%2))); err == nil {
		p.digits = len(digits)
	}
	return p
}

// Valid reports whether there is a prefix.
func (p IDPrefix) Valid() bool { return p.digits > 0 }

// ID returns the id, if the prefix is a whole one.
func (p IDPrefix) ID() (ID, bool) { return p.first, p.digits == 2*len(p.first) }

// Range returns the lowest and the highest id that have the prefix.
func (p IDPrefix) Range() (first, last ID) {
	last = p.first
	for digit := p.digits; digit < 2*len(last); digit++ {
		last[digit/2] |= 0xf0 >> (4 * (digit % 2))
	}
	return p.first, last
}

// WithPrefix returns the nodes whose ids have the prefix, in id order.
func (b *Book) WithPrefix(p IDPrefix) (nodes []*Node) {
	if p.Valid() {
		for e := range b.entries.Prefixed(p.first, p.digits) {
			nodes = append(nodes, e.node)
		}
	}
	return nodes
}

// AtNumber returns the node with that toc number, or nil.
func (b *Book) AtNumber(number string) (n *Node) {
	parent := Root
	for part := range strings.SplitSeq(number, "-") {
		position, err := strconv.Atoi(part)
		if err != nil || part != strconv.Itoa(position) {
			return nil
		}
		if n = b.Child(parent, position-1); n == nil {
			return nil
		}
		parent = n.ID
	}
	return n
}

// Resolve finds the node that text names: by toc number, id, id prefix, exact
// title or, last, a unique part of a title. What looks like a number or an id is
// never taken for part of a title.
func (b *Book) Resolve(text string) (*Node, error) {
	ref := ParseReference(text)
	if n := b.AtNumber(ref.Number); n != nil {
		return n, nil
	}
	if _, whole := ref.Prefix.ID(); whole || ref.Slug != "" || len(b.WithPrefix(ref.Prefix)) > 0 {
		return b.resolveID(ref)
	}
	folded := foldTitle(text)
	if folded == "" {
		return nil, fault.Invalid.Errorf("the node reference is empty: give a toc number, an id or a title")
	}
	matches := b.titled(folded)
	switch {
	case len(matches) > 0:
	case ref.Prefix.Valid():
		return b.resolveID(ref)
	case ref.Number != "":
		return nil, fault.SeeContents.After(fault.NotFound.Errorf("No node at position %s in book '%s'.", ref.Number, b.Slug()))
	default:
		matches = b.titledInPart(folded)
	}
	switch len(matches) {
	case 0:
		return nil, fault.FindNode.After(fault.NotFound.Errorf("No node found matching %s in book '%s'.", Quote(text), b.Slug()))
	case 1:
		return matches[0], nil
	}
	return nil, fault.Invalid.Errorf("Ambiguous title match for %s: %s. Use a toc number or an id.", Quote(text), b.candidates(matches))
}

// ResolveID finds a node by id or id prefix alone. Batches use it, since toc
// numbers shift while a batch is applied.
func (b *Book) ResolveID(text string) (*Node, error) {
	ref := ParseReference(text)
	if !ref.Prefix.Valid() {
		return nil, fault.ListIDs.After(fault.Invalid.Errorf("%s is not an id: give a UUID or 8 or more of its first digits, not a toc number or a title.", Quote(text)))
	}
	return b.resolveID(ref)
}

func (b *Book) resolveID(ref Reference) (*Node, error) {
	if ref.Slug != "" && ref.Slug != b.Slug() {
		return nil, fault.Advice{Step: fault.UseOtherBook, Book: ref.Slug}.After(fault.NotFound.Errorf("%s is in book '%s', not in '%s'.", Quote(ref.Text), ref.Slug, b.Slug()))
	}
	switch matches := b.WithPrefix(ref.Prefix); len(matches) {
	case 0:
		return nil, fault.SeeNodePast.After(fault.NotFound.Errorf("No node found matching id %s in book '%s'.", Quote(ref.Text), b.Slug()))
	case 1:
		return matches[0], nil
	default:
		return nil, fault.Invalid.Errorf("Ambiguous ID prefix %s: %d nodes have it, %s. Give more digits.", Quote(ref.Text), len(matches), b.candidates(matches))
	}
}

// candidates lists the first few nodes in book order.
func (b *Book) candidates(nodes []*Node) string {
	const most = 10
	b.Sort(nodes)
	var names []string
	for _, n := range nodes[:min(most, len(nodes))] {
		names = append(names, fmt.Sprintf("'%s' (%s)", OneLine(n.Title), b.Number(n.ID)))
	}
	if len(nodes) > most {
		names = append(names, fmt.Sprintf("… %d more", len(nodes)-most))
	}
	return strings.Join(names, ", ")
}

// OneLine makes a title fit one line of a listing. Titles that were moved in
// may be empty, overlong or hold line breaks.
func OneLine(title string) string {
	if strings.TrimSpace(title) == "" {
		return "(untitled)"
	}
	if len(title) > MaxTitleChars {
		if chars := []rune(title); len(chars) > MaxTitleChars {
			title = string(chars[:MaxTitleChars]) + "…"
		}
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(lineBreaks, r) {
			return ' '
		}
		return r
	}, title)
}

// label names one of the book's nodes in a message.
func (b *Book) label(n *Node) string {
	if number := b.Number(n.ID); number != "" {
		return fmt.Sprintf("%s. %s (id: %s)", number, OneLine(n.Title), n.ID)
	}
	return fmt.Sprintf("%s (id: %s)", OneLine(n.Title), n.ID)
}
