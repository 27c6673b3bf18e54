package book_test

import (
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
)

func TestMergeKeepsKeysAndGrowsTheDepthToItsLimit(t *testing.T) {
	chain := func(depth int) (nodes []*book.Node) {
		for parent := book.Root; len(nodes) < depth; parent = nodes[len(nodes)-1].ID {
			nodes = append(nodes, &book.Node{ID: book.NewID(), Parent: parent, Order: book.OrderAt(7), Type: book.Content, Status: book.Active, Title: "n"})
		}
		return nodes
	}
	b, err := book.New("b", "B", 2)
	if err != nil {
		t.Fatal(err)
	}
	e := b.Edit(book.Actor{}, 1)
	if err := e.Merge(chain(book.MaxDepth + 1)); err == nil || !strings.Contains(err.Error(), "depth 65") {
		t.Fatalf("a chain past the limit: %v", err)
	}
	if err := e.Merge(chain(5)); err != nil {
		t.Fatal(err)
	}
	if top := e.Book().Child(book.Root, 0); e.Book().Head().MaxDepth != 5 || top.Order != book.OrderAt(7) || top.UpdatedAt != 0 {
		t.Errorf("max_depth = %d, top = %+v", e.Book().Head().MaxDepth, top)
	}
}
