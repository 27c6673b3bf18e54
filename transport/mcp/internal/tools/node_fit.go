package tools

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
)

// viewer gives one node's JSON with at most so many characters of its body, and
// of each other text. Fitting calls it many times, so it must only cut what was gathered before.
type viewer func(bodyChars, otherChars int) any

// charsPerEntry is what shortening allows for an entry of a list. No entry takes
// less than one character, so this many times the reply bound cuts nothing that could fit.
const charsPerEntry = 16

func (c *call) uncut() int { return min(c.out.Bound(), math.MaxInt/charsPerEntry) * charsPerEntry }

// fitNodes encodes as much of a page of nodes as the reply holds, and returns
// the offset of the rest if there is any.
func (c *call) fitNodes(p paging, all []book.Visit, view func(*book.Node) viewer) (nodes []json.RawMessage, next *int, err error) {
	nodes = []json.RawMessage{}
	for _, v := range page(p, all) {
		encoded, err := c.fitNode(v.Node, view(v.Node), len(nodes) == 0)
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

// fitNode encodes a node whole, or returns nil if there is no room for that and it is not the first.
func (c *call) fitNode(n *book.Node, view viewer, first bool) (json.RawMessage, error) {
	if encoded, fits := c.out.Fit(view(math.MaxInt32, c.uncut())); fits || !first {
		return encoded, nil
	}
	return c.squeeze(n, view)
}

// squeeze fits the first node of a page, which may not be left out: with less of
// its body and, where the other fields leave that little room, less of those.
func (c *call) squeeze(n *book.Node, view viewer) (json.RawMessage, error) {
	room, other := c.out.Room(), c.uncut()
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
		if encoded, fits := c.out.Fit(view(body, other)); fits {
			return encoded, nil
		}
	}
	return nil, fmt.Errorf("not even one node fits the reply bound of %d characters: raise --max-reply", c.out.Bound())
}

// shorten keeps each text within chars, and each list within as many entries as might fit them.
func (v *nodeView) shorten(chars int) {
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
	for _, key := range shortenList(v, slices.Sorted(maps.Keys(v.Properties)), chars) {
		properties[cut(key)] = cut(v.Properties[key])
	}
	v.Properties, v.Links, v.Backlinks = properties, shortenList(v, v.Links, chars), shortenList(v, v.Backlinks, chars)
}

func shortenList[T any](v *nodeView, entries []T, chars int) []T {
	if most := chars / charsPerEntry; len(entries) > most {
		v.Cut = true
		return entries[:most]
	}
	return entries
}

// bodyPart returns at most chars characters of a body from an offset on, and
// the offset of what remains, if anything does.
func bodyPart(body string, offset, chars int) (part string, next *int) {
	rest := body[len(reply.Cut(body, offset)):]
	if part = reply.Cut(rest, chars); part != rest {
		return part, new(offset + chars)
	}
	return part, nil
}

func bodyCutLine(n *book.Node, next int) string {
	return fmt.Sprintf("… body cut after %d of %d characters (continue with node_get, node_id: %q, body_offset: %d)\n", next, reply.Chars(n.Body), n.ID.Short(), next)
}
