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

// addText stores the tokens of a node. They are not found until they are posted.
func (c *corpus) addText(d docID, n *book.Node) textID {
	id := textID(len(c.texts))
	var length lengths
	c.stream = c.stream[:0]
	counted := &length.title
	add := func(t words.Token) {
		if c.sieve != nil && !c.sieve.Passes(t.Text) {
			if !t.Kind.Overlays() && !words.Common(string(t.Text)) {
				*counted++
			}
			return
		}
		w := c.use(t.Text)
		code := uint64(w) << 1
		if t.Kind.Overlays() {
			code |= 1
		} else if !c.words[w].common {
			*counted++
		}
		c.stream = binary.AppendUvarint(c.stream, code)
	}
	c.scanner.Scan(n.Title, add)
	counted = &length.body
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

// post enters a text, which must be newer than all that are posted, under its stems.
func (c *corpus) post(id textID) {
	inTitle := true
	for w := range tokens(c.texts[id].stream) {
		if w == gap {
			inTitle = false
			continue
		}
		s := &c.stems[c.words[w].stem]
		if len(s.postings) == 0 || s.postings[len(s.postings)-1].text() != id {
			s.postings = append(s.postings, posting(id)<<(bodyBits+titleBits))
			s.texts++
		}
		last := &s.postings[len(s.postings)-1]
		*last = last.plusOne(inTitle)
	}
}

// postAll posts every text of a new corpus. It sizes the lists first, as growing
// them would leave more garbage than there is index.
func (c *corpus) postAll() {
	uses := make([]int, len(c.stems))
	for _, w := range c.words {
		uses[w.stem] += int(w.uses)
	}
	for s := range c.stems {
		c.stems[s].postings = make([]posting, 0, min(uses[s], len(c.texts)))
	}
	for id := range c.texts {
		c.post(textID(id))
	}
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
	var stems []stemID
	for w := range tokens(t.stream) {
		if w != gap {
			c.words[w].uses--
			stems = append(stems, c.words[w].stem)
		}
	}
	slices.Sort(stems)
	for _, s := range slices.Compact(stems) {
		stem := &c.stems[s]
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

// tokens yields each word of a stream, gap between two fields, and whether it is an overlay.
func tokens(stream []byte) iter.Seq2[wordID, bool] {
	return func(yield func(wordID, bool) bool) {
		for len(stream) > 0 {
			code, size := binary.Uvarint(stream)
			if !yield(wordID(code>>1), code&1 == 1) {
				return
			}
			stream = stream[size:]
		}
	}
}
