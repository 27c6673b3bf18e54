package book

import (
	"encoding/binary"
	"hash/maphash"
	"iter"
	"strings"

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

var titleSeed = maphash.MakeSeed()

func foldTitle(title string) string { return strings.ToLower(strings.TrimSpace(title)) }

func titleKey(title string) (key ID) {
	binary.BigEndian.PutUint64(key[:], maphash.String(titleSeed, foldTitle(title)))
	return key
}

// reindex moves the indexes from one state of a node to the next; either may be nil.
func (b *Book) reindex(old, now *Node) {
	changed := FieldTitle | FieldLinks
	if old != nil && now != nil {
		changed = Differing(old, now)
	}
	if old != nil {
		b.weight -= old.weight()
		if changed.Has(FieldTitle) {
			b.titles = b.titles.Delete(relation{titleKey(old.Title), old.ID})
		}
		if changed.Has(FieldLinks) {
			for _, link := range old.Links {
				b.backlinks = b.backlinks.Delete(relation{link.Target, old.ID})
			}
		}
	}
	if now != nil {
		b.weight += now.weight()
		if changed.Has(FieldTitle) {
			b.titles = b.titles.Put(relation{titleKey(now.Title), now.ID})
		}
		if changed.Has(FieldLinks) {
			for _, link := range now.Links {
				b.backlinks = b.backlinks.Put(relation{link.Target, now.ID})
			}
		}
	}
}
