package render

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

// Viewer gives one node's JSON with at most so many characters of its body, and
// of each other text. Fitting calls it many times, so it must only cut what was gathered before.
type Viewer func(bodyChars, otherChars int) any

// charsPerEntry is what shortening allows for an entry of a list. No entry takes
// less than one character, so this many times the reply bound cuts nothing that could fit.
const charsPerEntry = 16

func uncut(c *call.Call) int { return min(c.Out.Bound(), math.MaxInt/charsPerEntry) * charsPerEntry }

// FitNodes encodes as much of a page of nodes as the reply holds, and returns
// the offset of the rest if there is any.
func FitNodes(c *call.Call, p call.Paging, all []book.Visit, view func(*book.Node) Viewer) (nodes []json.RawMessage, next *int, err error) {
	nodes = []json.RawMessage{}
	for _, v := range Page(p, all) {
		encoded, err := FitNode(c, v.Node, view(v.Node), len(nodes) == 0)
		if err != nil {
			return nil, nil, err
		}
		if encoded == nil {
			break
		}
		nodes = append(nodes, encoded)
	}
	if end := p.Offset + len(nodes); end < len(all) {
		next = &end
	}
	return nodes, next, nil
}

// FitNode encodes a node whole, or returns nil if there is no room for that and it is not the first.
func FitNode(c *call.Call, n *book.Node, view Viewer, first bool) (json.RawMessage, error) {
	if encoded, fits := c.Out.Fit(view(math.MaxInt32, uncut(c))); fits || !first {
		return encoded, nil
	}
	return squeeze(c, n, view)
}

// squeeze fits the first node of a page, which may not be left out: with less of
// its body and, where the other fields leave that little room, less of those.
func squeeze(c *call.Call, n *book.Node, view Viewer) (json.RawMessage, error) {
	room, other := c.Out.Room(), uncut(c)
	for other > 0 {
		bare, err := reply.Marshal(view(0, other))
		if err != nil {
			return nil, err
		}
		if reply.Chars(string(bare)) <= room-min(room/4, 2*len(n.Body)+1) {
			break
		}
		other = min(other, 2*room) / 2
	}
	for body := room; body > 0; body = body * 7 / 8 {
		if encoded, fits := c.Out.Fit(view(body, other)); fits {
			return encoded, nil
		}
	}
	return nil, fmt.Errorf("not even one node fits the reply bound of %d characters: raise --max-reply", c.Out.Bound())
}

// Shorten keeps each text within chars, and each list within as many entries as might fit them.
func (v *NodeView) Shorten(chars int) {
	cut := func(text string) string {
		if short := reply.Cut(text, chars); short != text {
			v.Cut = true
			return short + "…"
		}
		return text
	}
	v.Title = cut(v.Title)
	if v.Placeholder != nil {
		v.Placeholder = new(cut(*v.Placeholder))
	}
	if v.Proposal != nil && v.Proposal.Note != nil {
		v.Proposal = new(*v.Proposal) // shared with the whole view
		v.Proposal.Note = new(cut(*v.Proposal.Note))
	}
	properties := map[string]string{}
	for _, key := range ShortenList(v, slices.Sorted(maps.Keys(v.Properties)), chars) {
		properties[cut(key)] = cut(v.Properties[key])
	}
	v.Properties, v.Links, v.Backlinks = properties, ShortenList(v, v.Links, chars), ShortenList(v, v.Backlinks, chars)
}

func ShortenList[T any](v *NodeView, entries []T, chars int) []T {
	if most := chars / charsPerEntry; len(entries) > most {
		v.Cut = true
		return entries[:most]
	}
	return entries
}

// BodyPart returns at most chars characters of a body from an offset on, and
// the offset of what remains, if anything does.
func BodyPart(body string, offset, chars int) (part string, next *int) {
	rest := body[len(reply.Cut(body, offset)):]
	if part = reply.Cut(rest, chars); part != rest {
		return part, new(offset + chars)
	}
	return part, nil
}

func BodyCutLine(n *book.Node, next int) string {
	return fmt.Sprintf("… body cut after %d of %d characters (continue with node_get, node_id: %q, body_offset: %d)\n", next, reply.Chars(n.Body), n.ID.Short(), next)
}

// BodyField gives the lines for a node's body, to follow the rest of its entry.
// Only the first entry of a page is cut; a later one starts the next page instead.
func BodyField(c *call.Call, n *book.Node, entry string, first bool) (field string) {
	body, next := setOff(n.Body), (*int)(nil)
	if room := c.Out.Room() - reply.Chars(entry+BodyCutLine(n, math.MaxInt32)) - len("   Body: \n      ---\n"); first {
		for chars := max(1, room); reply.Chars(body) > room && chars > 0; chars = chars * 3 / 4 {
			body, next = BodyPart(n.Body, 0, chars)
			body = setOff(body)
		}
	}
	if body != "" {
		field = "   Body: " + body + "\n"
	}
	if next != nil {
		field += "   " + BodyCutLine(n, *next)
	}
	return field
}

var layoutLine = regexp.MustCompile(`\n(   (---|\||[A-Z][A-Za-z]+: )|[0-9]+\. \[[0-9a-f]{8}\] |# (Query|Search) Results |… )`)

// setOff marks the later lines of a body if one of them could pass for a line
// of the listing. Any other body stays as it is, to be copied exactly.
func setOff(body string) string {
	if layoutLine.MatchString(body) {
		return strings.ReplaceAll(body, "\n", "\n   | ")
	}
	return body
}
