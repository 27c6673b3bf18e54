package book

import (
	"fmt"
	"slices"
	"testing"
)

func TestEveryPartOfATitleFindsIt(t *testing.T) {
	b := referenceBook(t)
	for n := range b.Nodes() {
		title := []rune(foldTitle(n.Title))
		for from := range title {
			for to := from + 1; to <= len(title); to++ {
				if part := string(title[from:to]); !slices.Contains(b.titledInPart(part), n) {
					t.Errorf("%q does not find %q", part, n.Title)
				}
			}
		}
	}
}

func BenchmarkResolvePartOfATitle(b *testing.B) {
	for _, size := range []int{1000, 100_000} {
		nodes := make([]*Node, size)
		for i := range nodes {
			nodes[i] = &Node{ID: NewID(), Order: OrderAt(i), Title: fmt.Sprint("A note on topic ", i)}
		}
		nodes[size/2].Title = "How we deploy on Fridays"
		whole, err := Build(Head{}, nodes)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				if _, err := whole.Resolve("we deploy"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
