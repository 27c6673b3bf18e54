package memory_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func TestARemovedNodeIsFoundByTheStartOfItsID(t *testing.T) {
	c := newChronicle(t)
	one, two := book.ID{0xab, 0xcd, 0xef, 0x01, 0x10}, book.ID{0xab, 0xcd, 0xef, 0x01, 0x20}
	var nodes []*book.Node
	for i, id := range []book.ID{one, two} {
		nodes = append(nodes, &book.Node{ID: id, Order: book.OrderAt(i), Title: "Gone", Type: book.Content, Status: book.Active})
	}
	c.write(func(tx *service.Tx) error { return tx.Replace("Log", book.DefaultDepth, nodes) })
	c.write(func(tx *service.Tx) error { return tx.Replace("Log", book.DefaultDepth, nil) })

	finds := func(ref string, want book.ID) {
		t.Helper()
		if id, err := c.service.ResolvePast(t.Context(), c.book, ref); err != nil || id != want {
			t.Errorf("%s: got %s, %v", ref, id, err)
		}
	}
	refuses := func(ref string, kind fault.Kind, words string) {
		t.Helper()
		if _, err := c.service.ResolvePast(t.Context(), c.book, ref); !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v", ref, err)
		}
	}
	finds("abcdef01-2", two)
	refuses("abcdef01", fault.Invalid, "2 removed nodes have it")
	refuses("abcdef02", fault.NotFound, "or its history")
	refuses("00000000", fault.NotFound, "or its history") // the id of the book's own changes

	c.addFirst(10_000)
	refuses("abcdef01-2", fault.NotFound, "needs its full id")
	finds(two.String(), two)
}
