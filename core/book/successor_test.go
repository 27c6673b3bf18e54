package book

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// describe lists all that a book answers, derived data included.
func describe(b *Book) string {
	var text strings.Builder
	fmt.Fprintln(&text, b.Totals(Root), b.Weight(), len(b.Injected()), b.titles.Len(), b.backlinks.Len(), b.successors.Len())
	for v := range b.All() {
		fmt.Fprintln(&text, b.Number(v.ID), *v.Node, v.Depth, v.Retired, b.Totals(v.ID), len(b.Backlinks(v.ID)), b.SupersededBy(v.ID))
	}
	return text.String()
}

func randomEdit(random *rand.Rand, e *Editor) error {
	nodes := slices.Collect(e.Book().All())
	pick := func() ID {
		if at := random.IntN(len(nodes) + 1); at < len(nodes) {
			return nodes[at].ID
		}
		return Root
	}
	var err error
	switch random.IntN(12) {
	case 0:
		_, err = e.Remove(pick())
	case 1, 2, 3:
		_, err = e.Move(pick(), pick(), random.IntN(4))
	case 4:
		_, err = e.Update(pick(), Patch{Status: []Status{Active, Draft, Archived}[random.IntN(3)]})
	case 5:
		_, err = e.Update(pick(), Patch{Title: new(fmt.Sprint(random.IntN(9))), SetProperties: map[string]string{PropertyInject: "true"}})
	case 6:
		_, err = e.Link(pick(), pick(), []string{"see_also", RelSupersedes}[random.IntN(2)])
	default:
		_, err = e.Create(pick(), random.IntN(4), NewNode{Title: fmt.Sprint(random.IntN(9))})
	}
	return err
}

func TestEveryWayToAVersionGivesTheSameBook(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	b, _ := New("b", "B", 5)
	for round := range 300 {
		was := describe(b)
		e := b.Edit(Actor{}, Time(round+1))
		for range 1 + random.IntN(8) {
			before := e.Book()
			if err := randomEdit(random, e); err != nil && (e.Book() != before || fault.KindOf(err) == "") {
				t.Fatalf("a refused edit changed the book, or has no kind: %v", err)
			}
		}
		next, changes, err := e.Finish()
		built, buildErr := Build(next.Head(), slices.Collect(next.Nodes()))
		advanced, advanceErr := b.Advance(next.Head(), changes)
		rewound, rewindErr := next.Rewind(b.Version().Number, changes)
		if err := errors.Join(err, buildErr, advanceErr, rewindErr); err != nil {
			t.Fatal(err)
		}
		if now := describe(next); describe(built) != now || describe(advanced) != now || describe(rewound) != was || describe(b) != was {
			t.Fatalf("round %d: the edited, built, advanced and rewound books disagree", round)
		}
		b = next
	}
	if b.Len() < 20 || b.Totals(Root).Height != 5 {
		t.Errorf("the edits grew too small a book to show much: %+v", b.Totals(Root))
	}
}

func TestUnsoundTreesAreRefused(t *testing.T) {
	node := func(id, parent byte) *Node { return &Node{ID: ID{id}, Parent: ID{parent}, Order: "a0"} }
	for name, nodes := range map[string][]*Node{
		"own parent":     {node(1, 1)},
		"cycle":          {node(1, 2), node(2, 1)},
		"missing parent": {node(1, 9)},
		"bad order key":  {{ID: ID{1}, Order: "?"}},
	} {
		var changes []Change
		for _, n := range nodes {
			changes = append(changes, Change{Node: n.ID, After: n})
		}
		_, buildErr := Build(Head{}, nodes)
		if _, advanceErr := new(Book).Advance(Head{}, changes); buildErr == nil || advanceErr == nil {
			t.Errorf("%s: Build gave %v, Advance %v", name, buildErr, advanceErr)
		}
	}
	if _, err := Build(Head{}, []*Node{node(1, 0), node(1, 1)}); err == nil {
		t.Error("a repeated id was taken")
	}
}

func TestTheNodeLimit(t *testing.T) {
	nodes := make([]*Node, MaxNodes-1)
	for i := range nodes {
		nodes[i] = &Node{ID: ID{byte(i), byte(i >> 8), byte(i >> 16), 1}, Order: OrderAt(i)}
	}
	b, err := Build(Head{Settings: Settings{MaxDepth: 1}}, nodes)
	if err != nil {
		t.Fatal(err)
	}
	e := b.Edit(Actor{}, 1)
	if last, err := e.Create(Root, Last, NewNode{Title: "last"}); err != nil || e.Book().Number(last.ID) != "200000" {
		t.Fatal(err)
	}
	if _, err := e.Create(Root, Last, NewNode{Title: "over"}); err == nil || !strings.Contains(err.Error(), "limit of 200000") {
		t.Errorf("got %v", err)
	}
}
