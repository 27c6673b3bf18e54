package book

import (
	"iter"

	"github.com/google/uuid"

	"github.com/outlinemcp/outline-mcp/core/internal/persistent"
)

// relation files a node under a key, for look-ups that must not scan the book.
type relation struct{ key, node ID }

type noSum struct{}

type relations = persistent.Tree[relation, noSum]

func (noSum) Plus(noSum) noSum { return noSum{} }
func (relation) Share() noSum  { return noSum{} }

func (r relation) Compare(s relation) int {
	if byKey := r.key.Compare(s.key); byKey != 0 {
		return byKey
	}
	return r.node.Compare(s.node)
}

func (b *Book) related(index relations, key ID) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		first, _, _ := index.Find(relation{key: key})
		index.Scan(first, nil, func(r relation) bool { return r.key == key && yield(b.Node(r.node)) })
	}
}

func countRelated(index relations, key ID) int {
	first, _, _ := index.Find(relation{key: key})
	last, _, found := index.Find(relation{key, ID(uuid.Max)})
	if found {
		last++
	}
	return last - first
}

// reindex moves the indexes from one state of a node to the next; either may be nil.
func (b *Book) reindex(old, now *Node) {
	changed := FieldTitle | FieldLinks
	if old != nil && now != nil {
		changed = Differing(old, now)
	}
	if old != nil {
		b.weight -= old.weight()
		b.file(old, changed, relations.Delete)
	}
	if now != nil {
		b.weight += now.weight()
		b.file(now, changed, relations.Put)
	}
}

// file puts or deletes the relations that some fields of a node give.
func (b *Book) file(n *Node, fields Fields, edit func(relations, relation) relations) {
	if fields.Has(FieldTitle) {
		b.titles = edit(b.titles, relation{titleKey(n.Title), n.ID})
	}
	if fields.Has(FieldLinks) {
		for _, link := range n.Links {
			b.backlinks = edit(b.backlinks, relation{link.Target, n.ID})
			if link.Rel == RelSupersedes {
				b.successors = edit(b.successors, relation{link.Target, n.ID})
			}
		}
	}
}
