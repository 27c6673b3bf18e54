package book

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var titleSeed = maphash.MakeSeed()

func foldTitle(title string) string { return foldText(strings.TrimSpace(title)) }

// foldText evens out letter case, and accents that are typed apart from their letters.
func foldText(text string) string { return strings.ToLower(norm.NFC.String(text)) }

// titleKey is a hash of the folded title, followed by its sketch.
func titleKey(title string) (key ID) {
	folded := foldTitle(title)
	binary.BigEndian.PutUint64(key[:8], maphash.String(titleSeed, folded))
	binary.BigEndian.PutUint64(key[8:], sketch(folded))
	return key
}

// sketch sets one bit for each run of three bytes, so a text has all the bits of any part of it.
func sketch(text string) (bits uint64) {
	const mixer = 0x9e3779b1
	for i := 2; i < len(text); i++ {
		run := uint32(text[i-2])<<16 | uint32(text[i-1])<<8 | uint32(text[i])
		bits |= 1 << (run * mixer >> 26)
	}
	return bits
}

// titled returns the nodes whose folded title is that text.
func (b *Book) titled(folded string) []*Node {
	return slices.DeleteFunc(slices.Collect(b.related(b.titles, titleKey(folded))), func(n *Node) bool {
		return foldTitle(n.Title) != folded
	})
}

// titledInPart returns the nodes whose folded title holds that text. It passes
// over the whole index, but the sketches spare it nearly all of the nodes.
func (b *Book) titledInPart(folded string) (nodes []*Node) {
	needed := sketch(folded)
	b.titles.Scan(0, nil, func(r relation) bool {
		if binary.BigEndian.Uint64(r.key[8:])&needed == needed {
			if n := b.Node(r.node); strings.Contains(foldTitle(n.Title), folded) {
				nodes = append(nodes, n)
			}
		}
		return true
	})
	return nodes
}
