package exchange_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
)

// large has sections of 100 nodes, with bodies of 400 bytes.
func large(size int) *book.Book {
	nodes := make([]*book.Node, size)
	for i := range nodes {
		nodes[i] = &book.Node{ID: book.NewID(), Title: fmt.Sprint("Note ", i), Body: strings.Repeat("some words in a row\n", 20), UpdatedAt: then}
		if i%100 != 0 {
			nodes[i].Parent = nodes[i-i%100].ID
		}
	}
	return built("Large", 4, nodes...)
}

func BenchmarkImport(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			text := dump(b, large(size))
			b.ReportAllocs()
			for b.Loop() {
				imported(b, empty(), text, how{})
			}
		})
	}
}

func BenchmarkDump(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			whole := large(size)
			b.ReportAllocs()
			for b.Loop() {
				if err := exchange.Write(io.Discard, whole, exchange.JSON, exchange.Selection{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
