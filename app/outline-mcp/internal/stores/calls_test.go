package stores

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/postgres"
	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

func emptyStore(b *testing.B, kind Kind) *Opened {
	location := Location{Kind: kind, Path: filepath.Join(b.TempDir(), "books.db")}
	if kind == Postgres {
		location.URL = postgrestest.URL(b)
		if _, err := postgres.Migrate(b.Context(), location.URL); err != nil {
			b.Fatal(err)
		}
	}
	store, err := location.Open(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = store.Close() })
	return store
}

// serveFlatBook serves the book "b", whose nodes are all siblings.
func serveFlatBook(b *testing.B, kind Kind, size int) (*mcp.Server, []*book.Node) {
	nodes := make([]*book.Node, size)
	for i := range nodes {
		nodes[i] = &book.Node{
			ID: book.NewID(), Order: book.OrderAt(i), Type: book.Content, Status: book.Active,
			Title: fmt.Sprint("Note ", i), Body: strings.Repeat("words ", 66),
		}
	}
	head := book.Head{Slug: "b", Settings: book.Settings{Title: "B", MaxDepth: 1}, Version: book.Version{Number: 1, Commit: book.NewID()}}
	books := service.New(emptyStore(b, kind).Store, service.Options{})
	whole, err := book.Build(head, nodes)
	if err == nil {
		err = books.Create(b.Context(), service.Write{}, whole)
	}
	if err == nil {
		_, err = books.Open(b.Context(), "b")
	}
	if err != nil {
		b.Fatal(err)
	}
	server, err := mcp.New(mcp.Options{Service: books})
	if err != nil {
		b.Fatal(err)
	}
	return server, nodes
}

// BenchmarkOneNodeCalls shows that a call costs as much in a large book as in a small one.
func BenchmarkOneNodeCalls(b *testing.B) {
	for _, kind := range []Kind{Memory, Embedded, Postgres} {
		for _, size := range []int{1000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", kind, size), func(b *testing.B) {
				server, nodes := serveFlatBook(b, kind, size)
				calls := 0
				for _, tool := range []string{"node_get", "node_update"} {
					b.Run(tool, func(b *testing.B) {
						for b.Loop() {
							calls++
							n := nodes[calls*7919%size]
							arguments := fmt.Appendf(nil, `{"book":"b","node_id":"%s"}`, n.ID)
							if tool == "node_update" {
								arguments = fmt.Appendf(nil, `{"book":"b","node_id":"%s","body":"%s%d"}`, n.ID, n.Body, calls)
							}
							if result := server.Call(b.Context(), tool, arguments); result.IsError {
								b.Fatal(result.Text)
							}
						}
					})
				}
			})
		}
	}
}
