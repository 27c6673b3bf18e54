package search

import (
	"maps"
	"sync"
	"sync/atomic"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/search/internal/words"
)

// Index is the full-text index of one book. The zero value is ready to use: it
// is built by the first search, and each later one applies what changed since.
// It is safe for concurrent use.
type Index struct {
	mu     sync.Mutex
	corpus *corpus
	weight atomic.Int64
	// prompted is set once a prompt was ranked without building the index.
	prompted atomic.Bool
}

// Weight estimates the bytes that the index occupies. It never waits.
func (x *Index) Weight() int { return int(x.weight.Load()) }

// read calls use with the index to itself, at the source's version of the book.
func (s Source) read(use func(*corpus)) {
	x := s.Index
	x.mu.Lock()
	defer x.mu.Unlock()
	// Taken out meanwhile, so that a panic cannot leave half an update behind.
	c := x.corpus
	x.corpus = nil
	if c == nil || !c.follow(s.Book) {
		c = build(s.Book)
	}
	use(c)
	x.corpus = c
	x.weight.Store(int64(c.weight()))
}

// docID numbers a node for as long as it is in the book.
type docID int32

// top stands for the book itself: the parent of its top nodes, and no sibling.
const top docID = 0

// doc is a node and its place in the tree.
type doc struct {
	node                   *book.Node
	parent, previous, next docID
	text                   textID
	archived               bool
}

// corpus is the index at one version of a book. It only ever grows: what an
// edit replaces is marked dead, and once half is dead the whole is built again.
type corpus struct {
	book  *book.Book
	ids   map[book.ID]docID
	docs  []doc
	texts []text
	vocabulary
	// sieve is nil, except in a corpus that serves one prompt and lacks most other words.
	sieve *words.Sieve

	lengths    lengths // of the live texts together
	archived   int     // live docs
	live, dead int     // bytes of token streams

	// Working space, kept so that neither an edit nor a query allocates in
	// proportion to the book.
	scanner  words.Scanner
	stream   []byte
	sequence []wordID
	tallies
	// lastMatched has the doc of each match of the last comparison. The next mostly comes in the same order.
	lastMatched []docID
}

func build(b *book.Book) *corpus { return buildThrough(nil, b) }

func buildThrough(sieve *words.Sieve, b *book.Book) *corpus {
	c := &corpus{
		sieve:      sieve,
		book:       b,
		ids:        make(map[book.ID]docID, b.Len()),
		docs:       make([]doc, 1, b.Len()+b.Len()/8+1),
		texts:      make([]text, 0, b.Len()+b.Len()/8),
		vocabulary: newVocabulary(),
	}
	last := []docID{top} // the latest doc at each depth
	for v := range b.All() {
		d := c.add(v.Node)
		c.docs[d].parent = last[v.Depth-1]
		if v.Depth < len(last) {
			c.join(last[v.Depth], d)
		}
		last = append(last[:v.Depth], d)
	}
	c.postAll()
	return c
}

// slack is how many changes or dead texts are never worth building again for.
const slack = 64

// follow applies the difference to another version. It returns false, leaving
// the corpus unusable, if building again is cheaper or would free half of it.
func (c *corpus) follow(next *book.Book) bool {
	if c.book == next {
		return true
	}
	var moved []docID
	changes := 0
	for old, now := range c.book.Diff(next) {
		if changes++; changes > slack+next.Len()/2 {
			return false
		}
		switch {
		case old == nil:
			d := c.add(now)
			c.post(c.docs[d].text)
			moved = append(moved, d)
		case now == nil:
			d := c.ids[old.ID]
			moved = append(moved, c.docs[d].previous, c.docs[d].next)
			c.remove(d)
		default:
			d := c.ids[old.ID]
			if old.Parent != now.Parent || old.Order != now.Order {
				moved = append(moved, d, c.docs[d].previous, c.docs[d].next)
			}
			c.update(d, now)
		}
	}
	c.book = next
	for _, d := range moved {
		c.place(d)
	}
	return len(c.texts) <= slack+2*next.Len() && c.dead <= slack<<10+c.live
}

func (c *corpus) add(n *book.Node) docID {
	d := docID(len(c.docs))
	c.ids[n.ID] = d
	c.docs = append(c.docs, doc{node: n, text: c.addText(d, n)})
	c.setArchived(d, n.Status == book.Archived)
	return d
}

func (c *corpus) update(d docID, now *book.Node) {
	old := c.docs[d].node
	if old.Title != now.Title || old.Body != now.Body || !maps.Equal(old.Properties, now.Properties) {
		c.dropText(c.docs[d].text)
		c.docs[d].text = c.addText(d, now)
		c.post(c.docs[d].text)
	}
	c.docs[d].node = now
	c.setArchived(d, now.Status == book.Archived)
}

func (c *corpus) remove(d docID) {
	c.setArchived(d, false)
	c.dropText(c.docs[d].text)
	delete(c.ids, c.docs[d].node.ID)
	c.docs[d] = doc{}
}

func (c *corpus) setArchived(d docID, archived bool) {
	if c.docs[d].archived {
		c.archived--
	}
	if c.docs[d].archived = archived; archived {
		c.archived++
	}
}

// place reads a doc's parent and adjacent siblings from the book.
func (c *corpus) place(d docID) {
	n := c.docs[d].node
	if n == nil {
		return
	}
	position := c.book.Position(n)
	sibling := func(position int) docID {
		if position < 0 || position >= c.book.ChildCount(n.Parent) {
			return top
		}
		return c.ids[c.book.Child(n.Parent, position).ID]
	}
	c.docs[d].parent = c.ids[n.Parent]
	c.join(sibling(position-1), d)
	c.join(d, sibling(position+1))
}

func (c *corpus) join(first, second docID) {
	if first != top {
		c.docs[first].next = second
	}
	if second != top {
		c.docs[second].previous = first
	}
}

func (c *corpus) weight() int {
	const perDoc, perWord, perStreamByte = 160, 180, 3 // the last includes postings
	return perDoc*len(c.texts) + perWord*len(c.words) + perStreamByte*(c.live+c.dead)
}
