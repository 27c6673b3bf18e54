package book

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// hubBook has a first node, and count others under a second. link joins the first to each of those.
func hubBook(t testing.TB, count int, link func(hub, other *Node)) (b *Book, hub, section ID) {
	t.Helper()
	newNode := func(parent ID, position int) *Node {
		return &Node{ID: NewID(), Parent: parent, Order: OrderAt(position), Title: fmt.Sprint("Note ", position), Type: Content, Status: Active}
	}
	nodes := []*Node{newNode(Root, 0), newNode(Root, 1)}
	for i := range count {
		nodes = append(nodes, newNode(nodes[1].ID, i))
		link(nodes[0], nodes[2+i])
	}
	b, err := Build(Head{Slug: "b", Settings: Settings{Title: "B", MaxDepth: 2}, Version: Version{Number: 1}}, nodes)
	if err != nil {
		t.Fatal(err)
	}
	return b, nodes[0].ID, nodes[1].ID
}

func toHub(hub, other *Node)   { other.Links = []Link{{"see", hub.ID}} }
func fromHub(hub, other *Node) { hub.Links = append(hub.Links, Link{"see", other.ID}) }

func TestSomeBacklinksAreAPageOfAll(t *testing.T) {
	for _, c := range []struct {
		nodes, unlinked int
		first           bool
	}{{0, 0, true}, {7, 0, true}, {7000, 6000, true}, {2500, 10, true}, {7500, 6000, false}} {
		seen := 0
		b, hub, _ := hubBook(t, c.nodes, func(hub, other *Node) {
			if seen++; seen > c.unlinked {
				toHub(hub, other)
			}
		})
		all := b.Backlinks(hub)
		page, total := b.SomeBacklinks(hub, 100)
		if total != c.nodes-c.unlinked || len(page) != min(total, 100) {
			t.Errorf("%+v: got %d links and a total of %d", c, len(page), total)
		}
		inOrder := slices.IsSortedFunc(page, func(x, y Backlink) int { return slices.Index(all, x) - slices.Index(all, y) })
		if !inOrder || c.first && !slices.Equal(page, all[:len(page)]) {
			t.Errorf("%+v: the page is not in book order", c)
		}
	}
}

func TestANodeOverTheLimitOfLinksOpensButGainsNone(t *testing.T) {
	for count, want := range map[int]error{MaxLinks - 1: nil, MaxLinks: fault.Invalid, MaxLinks + 1: fault.Invalid} {
		b, hub, section := hubBook(t, count, fromHub)
		e := b.Edit(Actor{}, 1)
		if _, err := e.Link(hub, section, "see"); !errors.Is(err, want) {
			t.Errorf("link %d: got %v, want %v", count+1, err, want)
		}
		renamed := *b.Node(hub)
		renamed.Title = "Index"
		if err := renamed.CheckLimits(b.Node(hub)); err != nil {
			t.Errorf("a node with %d links cannot be renamed: %v", count, err)
		}
	}
	for count, want := range map[int]error{MaxAnchors: nil, MaxAnchors + 1: fault.Invalid} {
		n := Node{Title: "t", Anchors: make([]Anchor, count)}
		if err := n.CheckLimits(nil); !errors.Is(err, want) {
			t.Errorf("%d anchors: got %v, want %v", count, err, want)
		}
	}
}

func BenchmarkUndoTheRemovalOfLinkTargets(b *testing.B) {
	for _, count := range []int{5000, 20_000} {
		whole, _, section := hubBook(b, count, fromHub)
		e := whole.Edit(Actor{}, 1)
		if _, err := e.Remove(section); err != nil {
			b.Fatal(err)
		}
		emptied, changes, err := e.Finish()
		if err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				e := emptied.Edit(Actor{}, 2)
				reverted := e.Revert(changes)
				if _, _, err := e.Finish(); err != nil || reverted != nil {
					b.Fatal(reverted, err)
				}
			}
		})
	}
}
