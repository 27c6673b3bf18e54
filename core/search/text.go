package search

import (
	"bytes"
	"encoding/binary"
	"iter"
	"maps"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

// textID numbers one state of a node's text. An edit makes a new one, so that
// postings are only appended and a common word's long list is never shifted.
type textID uint32

// text is the indexed form of a node's title, body and property values.
type text struct {
	// stream holds the tokens in order, for phrases, proximity and removal: each
	// is a varint of its word, shifted left over a bit that marks an overlay.
	stream      []byte
	doc         docID // top once the text is dead
	title, body float32
}

// lengths counts words. Property values count as body.
type lengths struct{ title, body int }

// posting says how often a stem occurs in the title and the body of a text.
type posting uint32

const (
	bodyBits, titleBits = 8, 2
	mostInBody          = 1<<bodyBits - 1
	mostInTitle         = 1<<titleBits - 1
)

func (p posting) text() textID { return textID(p >> (bodyBits + titleBits)) }
func (p posting) inTitle() int { return int(p >> bodyBits & mostInTitle) }
func (p posting) inBody() int  { return int(p & mostInBody) }

// plusOne counts one more occurrence, unless the count is full.
func (p posting) plusOne(inTitle bool) posting {
	switch {
	case inTitle && p.inTitle() < mostInTitle:
		return p + 1<<bodyBits
	case !inTitle && p.inBody() < mostInBody:
		return p + 1
	}
	return p
}

func (c *corpus) addText(d docID, n *book.Node) textID {
	id := textID(len(c.texts))
	var length lengths
	c.stream = c.stream[:0]
	inTitle, counted := true, &length.title
	add := func(t words.Token) {
		w := c.use(t.Text)
		c.words[c.words[w].stem].post(id, inTitle)
		code := uint64(w) << 1
		if t.Kind.Overlays() {
			code |= 1
		} else if !c.words[w].common {
			*counted++
		}
		c.stream = binary.AppendUvarint(c.stream, code)
	}
	c.scanner.Scan(n.Title, add)
	inTitle, counted = false, &length.body
	c.stream = append(c.stream, byte(gap))
	c.scanner.Scan(n.Body, add)
	for _, key := range propertyKeys(n) {
		c.stream = append(c.stream, byte(gap))
		c.scanner.Scan(n.Properties[key], add)
	}
	c.texts = append(c.texts, text{bytes.Clone(c.stream), d, float32(length.title), float32(length.body)})
	c.lengths.title += length.title
	c.lengths.body += length.body
	c.live += len(c.stream)
	return id
}

func propertyKeys(n *book.Node) []string {
	if len(n.Properties) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(n.Properties))
}

func (c *corpus) dropText(id textID) {
	t := c.texts[id]
	c.texts[id] = text{}
	c.stems = c.stems[:0]
	for w := range t.tokens() {
		if w != gap {
			c.words[w].uses--
			c.stems = append(c.stems, c.words[w].stem)
		}
	}
	slices.Sort(c.stems)
	for _, w := range slices.Compact(c.stems) {
		stem := &c.words[w]
		// Sweeping when half are dead keeps a rare word's list short at a constant cost per edit.
		if stem.texts--; int(stem.texts) < len(stem.postings)/2 {
			stem.postings = slices.DeleteFunc(stem.postings, func(p posting) bool { return c.texts[p.text()].doc == top })
		}
	}
	c.lengths.title -= int(t.title)
	c.lengths.body -= int(t.body)
	c.live -= len(t.stream)
	c.dead += len(t.stream)
}

// tokens yields each word, gap between two fields, and whether it is an overlay.
func (t *text) tokens() iter.Seq2[wordID, bool] {
	return func(yield func(wordID, bool) bool) {
		for rest := t.stream; len(rest) > 0; {
			code, size := binary.Uvarint(rest)
			if !yield(wordID(code>>1), code&1 == 1) {
				return
			}
			rest = rest[size:]
		}
	}
}
