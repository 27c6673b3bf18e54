package search

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/internal/titlewords"
)

const (
	// nearlySame is the share of their tokens that two similar titles have in
	// common, as the lint check has it by default.
	nearlySame = 0.6
	// maxComparisons keeps the cost of a look-up constant however many titles share its words.
	maxComparisons = 256
)

// Titles finds nearly equal titles in one book. Like Index it is ready as the
// zero value, follows the versions that it is given and is safe for concurrent
// use, but it reads titles only.
type Titles struct {
	mu     sync.Mutex
	table  *titleTable
	weight atomic.Int64
}

// Weight estimates the bytes that the index occupies. It never waits.
func (t *Titles) Weight() int { return int(t.weight.Load()) }

// Similar returns the active node of b, other than n, whose title is most like
// n's, or nil if none is nearly the same. A title of the very same words is
// compared first; after it, those that share n's rarest words, up to a bound.
func (t *Titles) Similar(b *book.Book, n *book.Node) *book.Node {
	t.mu.Lock()
	defer t.mu.Unlock()
	table := t.table
	t.table = nil // as in Source.read
	if table == nil || !table.follow(b) {
		table = newTitleTable(b)
	}
	t.table = table
	const perTitle, perLink = 160, 24
	t.weight.Store(int64(perTitle*len(table.titles) + perLink*len(table.links)))
	return table.similar(n)
}

// titleTable chains the titles that have a token, newest first. Titles are only
// added: a stale one is told by comparing it with the book.
type titleTable struct {
	book   *book.Book
	titles []title
	links  []link
	chains map[uint64]chain // by the hash of a token, or of a whole set
}

type title struct {
	id     book.ID
	text   string
	tokens []uint64 // hashes, sorted
}

type chain struct{ first, length int32 }

type link struct{ title, next int32 }

func newTitleTable(b *book.Book) *titleTable {
	t := &titleTable{book: b, titles: make([]title, 0, b.Len()+b.Len()/8), chains: make(map[uint64]chain, b.Len())}
	for v := range b.All() {
		t.add(v.Node)
	}
	return t
}

// follow applies the difference to another version, and returns false once half the table is stale.
func (t *titleTable) follow(next *book.Book) bool {
	for old, now := range t.book.Diff(next) {
		if now != nil && (old == nil || old.Title != now.Title || old.Status != now.Status) {
			t.add(now)
		}
	}
	t.book = next
	return len(t.titles) <= slack+2*next.Len()
}

func (t *titleTable) add(n *book.Node) {
	tokens, whole := hashTokens(n.Title)
	if n.Status != book.Active || len(tokens) == 0 {
		return
	}
	enter := func(key uint64) {
		c := t.chains[key]
		t.chains[key] = chain{int32(len(t.links)), c.length + 1}
		t.links = append(t.links, link{int32(len(t.titles)), c.first})
	}
	enter(whole)
	for _, token := range tokens {
		enter(token)
	}
	t.titles = append(t.titles, title{n.ID, n.Title, tokens})
}

// hashTokens returns the sorted hashes of a title's tokens, and one of them all.
func hashTokens(text string) (hashes []uint64, whole uint64) {
	tokens := titlewords.Of(text)
	hashes = make([]uint64, len(tokens))
	for i, token := range tokens {
		hashes[i] = maphash.String(hashSeed, token)
		whole += hashes[i]
	}
	slices.Sort(hashes)
	return hashes, ^whole
}

func (t *titleTable) similar(n *book.Node) (best *book.Node) {
	tokens, whole := hashTokens(n.Title)
	toBeat, budget := nearlySame-1e-9, maxComparisons
	for _, c := range t.chainsToRead(tokens, whole) {
		for at := c.first; c.length > 0 && budget > 0 && toBeat < 1; at = t.links[at].next {
			c.length--
			budget--
			other := &t.titles[t.links[at].title]
			score := jaccard(tokens, other.tokens)
			if score <= toBeat || other.id == n.ID || len(tokens) == 1 && !titlewords.Same(n.Title, other.text) {
				continue
			}
			if now := t.book.Node(other.id); now != nil && now.Title == other.text && now.Status == book.Active && !t.book.Retired(now.ID) {
				best, toBeat = now, score
			}
		}
	}
	return best
}

// chainsToRead returns the chain of equal sets, then those of the rarest tokens:
// so many that a similar title cannot lack them all.
func (t *titleTable) chainsToRead(tokens []uint64, whole uint64) []chain {
	chains := []chain{t.chains[whole]}
	for _, token := range tokens {
		chains = append(chains, t.chains[token])
	}
	slices.SortFunc(chains[1:], func(a, b chain) int {
		return cmp.Or(cmp.Compare(a.length, b.length), cmp.Compare(a.first, b.first))
	})
	mustShare := int(math.Ceil(nearlySame*float64(len(tokens)) - 1e-9))
	return chains[:min(len(chains), len(chains)-mustShare+1)]
}

// jaccard returns the share of two sorted sets' members that both have.
func jaccard(a, b []uint64) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}

var hashSeed = maphash.MakeSeed()
