package storetest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// RunBatchLog is Run for a store that also implements service.BatchLog.
func RunBatchLog(t *testing.T, store service.Store) {
	t.Helper()
	f := fixture{t, store}
	log, found := service.Ability[service.BatchLog](t.Context(), store, "")
	if !found {
		t.Fatal("the store catches up one book at a time")
	}
	// Each book is asked for from another point of its life, and one from none.
	have := map[string]book.Version{"missing": {}, "empty": {}}
	held := map[string]*book.Book{}
	want := map[string]*book.Book{"empty": f.install(f.draft("empty")).book}
	for i := range 8 {
		slug := fmt.Sprint("book-", i)
		life := f.life(slug)
		want[slug], have[slug] = life[len(life)-1].book, book.Version{}
		if i > 0 {
			held[slug] = life[len(life)-1-(i-1)%len(life)].book
			have[slug] = held[slug].Version()
		}
	}
	deltas, err := log.CatchUpAll(t.Context(), have)
	f.ok(err)
	if len(deltas) < 2 {
		t.Errorf("only %d of %d small books came together", len(deltas), len(want))
	}
	for slug, delta := range deltas {
		var got *book.Book
		if delta.Whole || held[slug] == nil {
			got, err = book.Build(delta.Head, delta.Nodes)
		} else {
			got, err = held[slug].Advance(delta.Head, delta.Changes)
		}
		f.ok(err)
		if want[slug] == nil || !sameBook(got, want[slug]) {
			t.Errorf("book %s does not arrive as it is stored", slug)
		}
	}
}

func sameBook(a, b *book.Book) bool {
	same := func(x, y *book.Node) bool { return x.ID == y.ID && book.Differing(x, y) == 0 }
	return a.Head() == b.Head() && slices.EqualFunc(slices.Collect(a.Nodes()), slices.Collect(b.Nodes()), same)
}
