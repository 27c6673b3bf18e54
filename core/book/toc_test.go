package book

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestATocPageIsThatPartOfTheWalk(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	b, _ := New("b", "B", 5)
	e := b.Edit(Actor{}, 1)
	for range 80 { // more than a page of siblings
		if _, err := e.Create(Root, Last, NewNode{Title: "top"}); err != nil {
			t.Fatal(err)
		}
	}
	for range 400 {
		_ = randomEdit(random, e) // a refused edit changes nothing
	}
	b = e.Book()
	if totals := b.Totals(Root); totals.Live < 50 || totals.Live == totals.Nodes {
		t.Fatalf("the book needs both live and retired nodes: %+v", totals)
	}
	scopes := []Scope{{}, {IncludeRetired: true}, {MaxDepth: 2}, {MaxDepth: 2, IncludeRetired: true}}
	for n := range b.Children(Root, 0) {
		scopes = append(scopes, Scope{Root: n.ID})
	}
	for _, scope := range scopes {
		all := slices.Collect(b.Walk(scope))
		for offset := range len(all) + 2 {
			want := all[min(offset, len(all)):min(offset+3, len(all))]
			if got := b.Toc(TocQuery{Scope: scope, Offset: offset, Limit: 3}); !slices.Equal(got.Rows, want) || got.More != (offset+3 < len(all)) {
				t.Fatalf("%+v at offset %d of %d: got %+v, want %+v", scope, offset, len(all), got, want)
			}
		}
	}
}
