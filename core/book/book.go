// Package book is the domain: an immutable tree of nodes, the ways to read it,
// and the edits that derive its successor. It needs no store.
package book

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/internal/persistent"
)

// Settings are what a book holds besides its nodes. The JSON form is stored in history.
type Settings struct {
	Title    string `json:"title"`
	MaxDepth int    `json:"max_depth"`
	Archived bool   `json:"archived,omitempty"`
	// ReviewRules protects every rule that is always on or scoped to files.
	ReviewRules bool `json:"review_rules,omitempty"`
}

// Version names one state of a book. The random commit id keeps a re-created
// book, or a database restored from backup, from passing for another state.
type Version struct {
	Number int64
	Commit ID
}

// Head is a book without its nodes.
type Head struct {
	Slug string
	Settings
	Version Version
}

// Book is one immutable version of a book, safe for concurrent use. Successors
// share its structure, so reading or changing one node costs O(depth × log size).
type Book struct {
	head       Head
	entries    persistent.Map[entry]
	top        siblings
	backlinks  relations // target → source
	successors relations // the same for supersedes links alone, which every search hit asks for
	titles     relations // titleKey → node
	weight     int
}

// entry is a node with its children.
type entry struct {
	node     *Node
	children siblings
}

// New returns an empty book at version 1.
func New(slug, title string, maxDepth int) (*Book, error) {
	title = strings.TrimSpace(title)
	if err := cmp.Or(CheckSlug(slug), CheckLine("title", title), checkDepthLimit(maxDepth)); err != nil {
		return nil, err
	}
	return &Book{head: Head{slug, Settings{Title: title, MaxDepth: maxDepth}, Version{1, NewID()}}}, nil
}

// Head returns the book's slug, settings and version.
func (b *Book) Head() Head { return b.head }

// Slug returns the name under which the book is shelved.
func (b *Book) Slug() string { return b.head.Slug }

// Title returns the book's title.
func (b *Book) Title() string { return b.head.Title }

// Version returns the state that this value holds.
func (b *Book) Version() Version { return b.head.Version }

// Len returns the number of nodes, retired ones included.
func (b *Book) Len() int { return int(b.top.Sum().nodes) }

// Weight estimates the bytes that the book occupies in memory.
func (b *Book) Weight() int { return b.weight }

// Node returns the node with that id, or nil.
func (b *Book) Node(id ID) *Node { return b.entries.Get(id).node }

// Nodes yields every node in id order, which is cheaper than Walk.
func (b *Book) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for e := range b.entries.All() {
			if !yield(e.node) {
				return
			}
		}
	}
}

// Diff yields the old and new state of each node that may differ in next, nil
// for an absent one. Between related versions it costs as much as the changes,
// in either direction, which is how indexes follow a book.
func (b *Book) Diff(next *Book) iter.Seq2[*Node, *Node] {
	return func(yield func(old, now *Node) bool) {
		for old, now := range b.entries.Diff(next.entries) {
			if old.node != now.node && !yield(old.node, now.node) {
				return
			}
		}
	}
}

func (b *Book) childrenOf(id ID) siblings {
	if id == Root {
		return b.top
	}
	return b.entries.Get(id).children
}

// ChildCount returns the number of children of a node, or of Root.
func (b *Book) ChildCount(parent ID) int { return b.childrenOf(parent).Len() }

// Child returns the child at a 0-based position, or nil.
func (b *Book) Child(parent ID, position int) *Node {
	child, _ := b.childrenOf(parent).At(position)
	return b.Node(child.id)
}

// Children yields the children of a node, or of Root, from a 0-based position on.
func (b *Book) Children(parent ID, from int) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		b.childrenOf(parent).Scan(max(0, from), nil, func(child place) bool { return yield(b.Node(child.id)) })
	}
}

// Position returns the 0-based place of one of the book's nodes among its siblings.
func (b *Book) Position(n *Node) int {
	position, _, _ := b.childrenOf(n.Parent).Find(placeOf(n))
	return position
}

// lineage yields the node and then its ancestors, nearest first.
func (b *Book) lineage(id ID) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for n := b.Node(id); n != nil && yield(n); {
			n = b.Node(n.Parent)
		}
	}
}

// Ancestors returns the nodes above id, from the top down.
func (b *Book) Ancestors(id ID) []*Node {
	path := slices.Collect(b.lineage(id))
	slices.Reverse(path)
	return path[:max(0, len(path)-1)]
}

// Depth returns 1 for a top node, and 0 for Root or an unknown id.
func (b *Book) Depth(id ID) (depth int) {
	for range b.lineage(id) {
		depth++
	}
	return depth
}

func (b *Book) inherits(id ID, has func(*Node) bool) bool {
	for n := range b.lineage(id) {
		if has(n) {
			return true
		}
	}
	return false
}

// Within reports whether id is root or lies under it.
func (b *Book) Within(id, root ID) bool {
	return root == Root || b.inherits(id, func(n *Node) bool { return n.ID == root })
}

// Retired reports whether the node or an ancestor is archived.
func (b *Book) Retired(id ID) bool {
	return b.inherits(id, func(n *Node) bool { return n.Status == Archived })
}

// Protected reports whether a model's edit of the node needs review: it or an
// ancestor has protected=true, or it is a rule of a book with ReviewRules.
func (b *Book) Protected(id ID) bool { return b.markedProtected(id) || b.reviewedRule(id) }

func (b *Book) markedProtected(id ID) bool {
	return b.top.Sum().protected > 0 && b.inherits(id, func(n *Node) bool { return n.Flag(PropertyProtected) })
}

func (b *Book) positions(id ID) (positions []int) {
	for n := range b.lineage(id) {
		positions = append(positions, b.Position(n))
	}
	slices.Reverse(positions)
	return positions
}

// Number returns the toc number, such as "2-1", or "" for an unknown id.
func (b *Book) Number(id ID) string {
	var number []byte
	for i, position := range b.positions(id) {
		if i > 0 {
			number = append(number, '-')
		}
		number = strconv.AppendInt(number, int64(position+1), 10)
	}
	return string(number)
}

// Sort puts nodes of this book into book order: depth first, parents before children.
func (b *Book) Sort(nodes []*Node) {
	if len(nodes) < 2 {
		return
	}
	type placed struct {
		node      *Node
		positions []int
	}
	all, parents := make([]placed, len(nodes)), map[ID][]int{}
	for i, n := range nodes {
		above, known := parents[n.Parent]
		if !known {
			above = slices.Clip(b.positions(n.Parent))
			parents[n.Parent] = above
		}
		all[i] = placed{n, append(above, b.Position(n))}
	}
	slices.SortFunc(all, func(x, y placed) int { return slices.Compare(x.positions, y.positions) })
	for i, p := range all {
		nodes[i] = p.node
	}
}
