package search

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// zipfWord returns the made-up word of that rank: the commoner, the shorter.
func zipfWord(rank int) string {
	const consonants, vowels = "bcdfghklmnprstvz", "aeiou"
	var word []byte
	for ; len(word) == 0 || rank > 0; rank /= len(consonants) * len(vowels) {
		word = append(word, consonants[rank%len(consonants)], vowels[rank/len(consonants)%len(vowels)])
	}
	return string(word) + "ks"
}

// zipfBook has 400-byte bodies from 50,000 words, in one section or in sections
// of 50. Only its middle node has the word "aardvark".
func zipfBook(size int, flat bool) *book.Book {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.07, 2, 50_000)
	text := func(bytes int) string {
		var words strings.Builder
		for words.Len() < bytes {
			words.WriteString(zipfWord(int(zipf.Uint64())) + " ")
		}
		return strings.Clone(strings.TrimSpace(words.String()))
	}
	nodes := make([]*book.Node, size)
	var section book.ID
	for i := range nodes {
		nodes[i] = &book.Node{ID: book.NewID(), Parent: section, Order: book.OrderAt(i), Type: book.Content, Status: book.Active, Title: text(24), Body: text(400)}
		if i == 0 || !flat && i%50 == 0 {
			nodes[i].Parent, section = book.Root, nodes[i].ID
		}
	}
	nodes[size/2].Body += " aardvark"
	return must(book.Build(book.Head{Slug: "zipf", Settings: book.Settings{Title: "Zipf", MaxDepth: 4}}, nodes))
}

func forSizes(b *testing.B, run func(b *testing.B, notes *book.Book)) {
	for _, size := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			run(b, zipfBook(size, true))
		})
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

func BenchmarkBuild(b *testing.B) {
	forSizes(b, func(b *testing.B, notes *book.Book) {
		before := liveHeap()
		var x *Index
		for b.Loop() {
			x = new(Index)
			x.Search(notes, Query{Text: "aardvark"})
		}
		b.ReportMetric(liveHeap()-before, "MiB-held")
		b.ReportMetric(float64(x.Weight())/(1<<20), "MiB-estimated")
	})
}

func BenchmarkSearch(b *testing.B) {
	forSizes(b, func(b *testing.B, notes *book.Book) {
		var x Index
		for _, c := range []struct{ name, text string }{
			{"rare", "aardvark"},
			{"typo", "aardvrak"},
			{"typical", zipfWord(60) + " " + zipfWord(300) + " " + zipfWord(2000)},
			{"common", zipfWord(0) + " " + zipfWord(5) + " " + zipfWord(300)},
			{"phrase", `"` + zipfWord(20) + " " + zipfWord(30) + `"`},
		} {
			x.Search(notes, Query{Text: c.text})
			b.Run(c.name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					x.Search(notes, Query{Text: c.text})
				}
			})
		}
	})
}

func BenchmarkEditThenSearch(b *testing.B) {
	forSizes(b, func(b *testing.B, notes *book.Book) {
		var x Index
		n := x.Search(notes, Query{Text: "aardvark"}).Hits[0].Node
		for i := 0; b.Loop(); i++ {
			body := n.Body + " " + zipfWord(i%1000)
			notes = edit(b, notes, func(e *book.Editor) { must(e.Update(n.ID, book.Patch{Body: &body})) })
			x.Search(notes, Query{Text: "aardvark"})
		}
	})
}

func BenchmarkSimilarTitle(b *testing.B) {
	forSizes(b, func(b *testing.B, notes *book.Book) {
		var index Titles
		n := &book.Node{Title: zipfWord(0) + " " + zipfWord(1) + " " + zipfWord(2) + " " + zipfWord(3) + " aardvark"}
		index.Similar(notes, n)
		for b.Loop() {
			index.Similar(notes, n)
		}
	})
}
