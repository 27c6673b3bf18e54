package persistent

import (
	"bytes"
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

type number int

func (n number) Compare(m number) int { return cmp.Compare(n, m) }
func (n number) Share() number        { return n }
func (n number) Plus(m number) number { return n + m }

func TestTreeAgreesWithASortedSlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var tree, earlier Tree[number, number]
	var model, earlierModel []number
	for step := range 20_000 {
		n := number(random.IntN(3000))
		at, had := slices.BinarySearch(model, n)
		if rank, _, found := tree.Find(n); rank != at || found != had {
			t.Fatalf("step %d: Find(%d) = %d, %t; want %d, %t", step, n, rank, found, at, had)
		}
		if got, found := tree.At(at); found != (at < len(model)) || found && got != model[at] {
			t.Fatalf("step %d: At(%d) = %d, %t", step, at, got, found)
		}
		if growing := step < 8000 && random.IntN(4) > 0; growing && !had {
			tree, model = tree.Put(n), slices.Insert(model, at, n)
		} else if growing {
			tree = tree.Put(n)
		} else if tree = tree.Delete(n); had {
			model = slices.Delete(model, at, at+1)
		}
		if step == 7000 {
			earlier, earlierModel = tree, slices.Clone(model)
		}
	}
	for _, c := range []struct {
		tree  Tree[number, number]
		model []number
	}{{tree, model}, {earlier, earlierModel}, {TreeOf[number, number](earlierModel), earlierModel}} {
		var items []number
		var sum number
		c.tree.Scan(0, nil, func(n number) bool {
			items, sum = append(items, n), sum+n
			return true
		})
		if !slices.Equal(items, c.model) || c.tree.Len() != len(c.model) || c.tree.Sum() != sum {
			t.Errorf("the tree has %d items (Len %d), the model %d", len(items), c.tree.Len(), len(c.model))
		}
	}
}

func TestMapAgreesWithAGoMap(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	key := func() Key { return Key{0: byte(random.IntN(40)), 15: byte(random.IntN(40))} } // long shared prefixes
	var m Map[int]
	model := map[Key]int{}
	for round := range 40 {
		before, modelBefore := m, maps.Clone(model)
		for i := range 100 {
			if k := key(); random.IntN(3) > 0 {
				m, model[k] = m.Put(k, round*100+i+1), round*100+i+1
			} else {
				m = m.Delete(k)
				delete(model, k)
			}
		}
		want, got := map[[2]int]bool{}, map[[2]int]bool{}
		for _, side := range []map[Key]int{model, modelBefore} {
			for k := range side {
				if m.Get(k) != model[k] || before.Get(k) != modelBefore[k] {
					t.Fatalf("round %d: wrong value under %x", round, k)
				}
				if modelBefore[k] != model[k] {
					want[[2]int{modelBefore[k], model[k]}] = true
				}
			}
		}
		for old, now := range before.Diff(m) {
			got[[2]int{old, now}] = true
		}
		if !maps.Equal(got, want) {
			t.Fatalf("round %d: Diff gave %d pairs, want %d", round, len(got), len(want))
		}
	}

	var pairs []Pair[int]
	var prefixed []int
	for _, k := range slices.SortedFunc(maps.Keys(model), func(a, b Key) int { return bytes.Compare(a[:], b[:]) }) {
		if pairs = append(pairs, Pair[int]{k, model[k]}); k[0]>>4 == 1 {
			prefixed = append(prefixed, model[k])
		}
	}
	for old, now := range MapOf(pairs).Diff(m) {
		t.Errorf("a map built at once has %d where the edited one has %d", old, now)
	}
	if got := slices.Collect(m.Prefixed(Key{0x1f}, 1)); !slices.Equal(got, prefixed) {
		t.Errorf("Prefixed gave %d values, want %d", len(got), len(prefixed))
	}
}
