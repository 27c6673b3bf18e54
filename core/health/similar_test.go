package health

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/internal/titlewords"
)

// everySimilarPair is the definition, with no shortcut.
func everySimilarPair(nodes []*book.Node, threshold float64) (pairs []scoredPair) {
	words := make([][]string, len(nodes))
	for i, n := range nodes {
		words[i] = titlewords.Of(n.Title)
	}
	for i, a := range words {
		for k := i + 1; k < len(words); k++ {
			b, shared := words[k], 0
			for _, word := range a {
				if slices.Contains(b, word) {
					shared++
				}
			}
			if shared == 0 || len(a) == 1 && len(b) == 1 && !titlewords.Same(nodes[i].Title, nodes[k].Title) {
				continue
			}
			if score := float64(shared) / float64(len(a)+len(b)-shared); score >= threshold-1e-9 {
				pairs = append(pairs, scoredPair{nodePair{int32(i), int32(k)}, score})
			}
		}
	}
	slices.SortStableFunc(pairs, func(p, q scoredPair) int { return cmp.Compare(q.score, p.score) })
	return pairs
}

func titled(count int, title func(i int) string) (nodes []*book.Node) {
	for i := range count {
		nodes = append(nodes, &book.Node{Title: title(i)})
	}
	return nodes
}

func words(count int, word func() uint64) string {
	var title strings.Builder
	for range count {
		fmt.Fprintf(&title, "w%d ", word())
	}
	return title.String()
}

func TestSimilarPairsAgreeWithComparingAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	whole, cut := 0, 0
	for round := range 50 {
		vocabulary, longest := 3+random.Uint64N([]uint64{40, 40, 400}[round%3]), 2+random.IntN(12)
		stem := words(random.IntN(2)*random.IntN(12), random.Uint64)
		nodes := titled(20+random.IntN(400), func(int) string {
			return stem + words(random.IntN(longest), func() uint64 { return random.Uint64N(vocabulary) }) + []string{"", "", "+"}[random.IntN(3)]
		})
		threshold := []float64{1e-12, 0.2, 1.0 / 3, 0.5, 0.6, 0.6, 2.0 / 3, 0.75, 0.9, 1}[round%10]
		got, want := similarPairs(t.Context(), nodes, threshold), everySimilarPair(nodes, threshold)
		if len(want) <= mostPairs {
			whole++
			if !slices.Equal(got, want) {
				t.Fatalf("round %d: got %d pairs, want %d, or in another order", round, len(got), len(want))
			}
			continue
		}
		// Which of the pairs with the last score are kept is open.
		cut++
		genuine := map[scoredPair]bool{}
		for _, p := range want {
			genuine[p] = true
		}
		if len(got) != mostPairs {
			t.Fatalf("round %d: got %d pairs of %d", round, len(got), len(want))
		}
		for i, p := range got {
			if !genuine[p] || p.score != want[i].score {
				t.Fatalf("round %d: pair %d is %v, want one as good as %v", round, i, p, want[i])
			}
			delete(genuine, p)
		}
	}
	if whole < 5 || cut < 5 {
		t.Errorf("%d whole and %d cut results do not cover both cases", whole, cut)
	}
}

// So few words make groups that are split several times over.
func TestSimilarPairsAmongCommonWordsAgreeWithComparingAll(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	nodes := titled(1500, func(int) string { return words(7, func() uint64 { return random.Uint64N(22) }) })
	got, want := similarPairs(t.Context(), nodes, 0.6), everySimilarPair(nodes, 0.6)
	if len(want) < 100 || !slices.Equal(got, want) {
		t.Errorf("got %d pairs, want %d", len(got), len(want))
	}
}

// Splitting alone would try every way to choose 46 of these 60 words.
func TestLongNearlyEqualTitlesArePaired(t *testing.T) {
	stem := words(60, rand.New(rand.NewPCG(1, 2)).Uint64)
	nodes := titled(100, func(i int) string { return fmt.Sprint(stem, i) })
	if got := similarPairs(t.Context(), nodes, 0.6); len(got) != 100*99/2 {
		t.Errorf("got %d pairs", len(got))
	}
}

func bookOf(tb testing.TB, nodes []*book.Node) *book.Book {
	tb.Helper()
	for _, n := range nodes {
		n.ID, n.Type, n.Status = book.NewID(), book.Content, book.Active
	}
	empty, _ := book.New("b", "B", 4)
	e := empty.Edit(book.Actor{}, 1)
	if err := e.Replace("B", 4, nodes); err != nil {
		tb.Fatal(err)
	}
	return e.Book()
}

func TestCountingStopsButDuplicatesComeFirst(t *testing.T) {
	b := bookOf(t, titled(3000, func(i int) string { return fmt.Sprint("Weekly meeting notes ", min(i, 2998)) }))
	options := DefaultOptions(1)
	options.Checks = []Check{SimilarTitles}
	results, err := Lint(t.Context(), b, options)
	if err != nil {
		t.Fatal(err)
	}
	r := results[0]
	if r.Total != 10_000 || !r.AtLeast || len(r.Findings) != 50 || r.Findings[0].Score != 1 || r.Findings[1].Score != 0.6 {
		t.Errorf("got %d pairs (at least: %v), starting with %v", r.Total, r.AtLeast, r.Findings[:2])
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Lint(cancelled, b, options); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled lint gave %v", err)
	}
}

// BenchmarkLint runs every check on books whose titles share common words.
func BenchmarkLint(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 2, 20_000)
	for _, shape := range []struct {
		name  string
		title func(int) string
	}{
		{"all similar", func(i int) string { return fmt.Sprint("Weekly meeting notes ", i) }},
		{"none similar", func(i int) string { return fmt.Sprintf("How to configure a%d b%d", i, i) }},
		{"zipf words", func(int) string { return words(3+random.IntN(6), zipf.Uint64) }},
		{"300 words", func(int) string { return words(3+random.IntN(6), func() uint64 { return random.Uint64N(300) }) }},
	} {
		for _, size := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				subject := bookOf(b, titled(size, shape.title))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := Lint(b.Context(), subject, DefaultOptions(1)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
