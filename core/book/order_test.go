package book

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOrderKeysStayShortAndSorted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		position func(count int) int
		longest  int
	}{
		"first":           {func(int) int { return 0 }, 4},
		"last":            {func(count int) int { return count }, 4},
		"second":          {func(count int) int { return min(1, count) }, 6},
		"before the last": {func(count int) int { return max(0, count-1) }, 6},
		"the middle":      {func(count int) int { return count / 2 }, 5010},
		"anywhere":        {func(count int) int { return random.IntN(count + 1) }, 40},
	} {
		keys := []string{"", ""} // the open bounds
		for range 5000 {
			at := 1 + c.position(len(keys)-2)
			low, high := keys[at-1], keys[at]
			key := orderBetween(low, high)
			if !validOrder(key) || key <= low || high != "" && key >= high || len(key) > c.longest {
				t.Fatalf("%s: %q between %q and %q", name, key, low, high)
			}
			keys = slices.Insert(keys, at, key)
		}
	}
}

func TestArrangeKeepsTheKeysThatAreInOrder(t *testing.T) {
	for _, c := range []struct{ keys, kept []string }{
		{[]string{"a3", "a0", "a1", "a2"}, []string{"a0", "a1", "a2"}},
		{[]string{"a0", "", "", "a1"}, []string{"a0", "a1"}},
		{[]string{"a0", "", "a0", "a1"}, []string{"a0", "a1"}},
	} {
		var nodes []*Node
		for i, key := range c.keys {
			nodes = append(nodes, &Node{ID: ID{byte(i + 1)}, Order: key})
		}
		arrange(nodes)
		var kept []string
		for i, n := range nodes {
			if i > 0 && placeOf(nodes[i-1]).Compare(placeOf(n)) >= 0 {
				t.Errorf("%q: %q does not sort before %q", c.keys, nodes[i-1].Order, n.Order)
			}
			if n.Order == c.keys[i] {
				kept = append(kept, n.Order)
			}
		}
		if !slices.Equal(kept, c.kept) {
			t.Errorf("%q kept %q, want %q", c.keys, kept, c.kept)
		}
	}
}

func TestInsertingBetweenEqualKeys(t *testing.T) {
	note := func(id byte, title string) *Node {
		return &Node{ID: ID{id}, Order: "a0", Title: title, Type: Content, Status: Active}
	}
	b, err := Build(Head{Slug: "b", Settings: Settings{MaxDepth: 1}}, []*Node{note(1, "A"), note(2, "C"), note(3, "D")})
	if err != nil {
		t.Fatal(err)
	}
	e := b.Edit(Actor{}, 1)
	if _, err := e.Create(Root, 1, NewNode{Title: "B"}); err != nil {
		t.Fatal(err)
	}
	titles := ""
	for n := range e.Book().Children(Root, 0) {
		titles += n.Title
	}
	if titles != "ABCD" {
		t.Errorf("got %s", titles)
	}
}
