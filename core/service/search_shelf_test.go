package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/search"
)

// loadingStore calls onLoad whenever a book is read from it.
type loadingStore struct {
	Store
	books  []*book.Book
	onLoad func()
}

func (s *loadingStore) Books(context.Context) (infos []BookInfo, _ error) {
	for _, b := range s.books {
		infos = append(infos, InfoOf(b))
	}
	return infos, nil
}

func (s *loadingStore) CatchUp(_ context.Context, slug string, _ book.Version) (Delta, error) {
	s.onLoad()
	b := s.books[slices.IndexFunc(s.books, func(b *book.Book) bool { return b.Slug() == slug })]
	return Delta{Head: b.Head(), Whole: true, Nodes: slices.Collect(b.Nodes())}, nil
}

func bookOfNotes(t *testing.T, number int) *book.Book {
	t.Helper()
	empty, err := book.New(fmt.Sprintf("book-%02d", number), "Notes", 2)
	if err != nil {
		t.Fatal(err)
	}
	e := empty.Edit(book.Actor{}, 1)
	for i := range 20 {
		body := strings.Repeat("queue ", (number*i)%7) + strings.Repeat("retry ", (number+i)%5) + strings.Repeat("filler ", 50)
		if _, err := e.Create(book.Root, i, book.NewNode{Title: fmt.Sprint("Note ", i), Body: body}); err != nil {
			t.Fatal(err)
		}
	}
	b, _, err := e.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestAShelfLargerThanTheCacheIsSearchedWithinIt(t *testing.T) {
	const books = 12
	store := &loadingStore{onLoad: func() {}}
	for i := range books {
		store.books = append(store.books, bookOfNotes(t, i))
	}
	ranking := func(s *Service, q search.Query) (lines []string) {
		results, err := s.SearchShelf(t.Context(), q)
		if err != nil || len(results.Hits) == 0 {
			t.Fatalf("%q: %d hits, %v", q.Text, len(results.Hits), err)
		}
		for _, hit := range results.Hits {
			lines = append(lines, fmt.Sprint(hit.Book.Slug(), hit.Node.Title, hit.Score, hit.Snippet))
		}
		return append(lines, fmt.Sprint(results.Matches, results.Unquoted))
	}
	roomy := New(store, Options{})
	ranking(roomy, search.Query{Text: "retry"})
	tight := New(store, Options{CacheBytes: roomy.cache.weight - 1})
	ranking(tight, search.Query{Text: "retry"})

	for _, q := range []search.Query{
		{Text: "retry queue"},
		{Text: "retry queue", Offset: 25, Limit: 30},
		{Text: `"queue retry" filler`},
		{Text: `"retry queue" filler`},
	} {
		want := ranking(roomy, q)
		loads := 0
		store.onLoad = func() {
			loads++
			if tight.cache.weight > tight.cache.bound {
				t.Errorf("%q: the cache holds %d bytes, over its bound of %d", q.Text, tight.cache.weight, tight.cache.bound)
			}
		}
		if got := ranking(tight, q); !slices.Equal(got, want) {
			t.Errorf("%q is ranked differently in turns:\n%q\n%q", q.Text, got, want)
		}
		if loads != 2 {
			t.Errorf("%q loaded %d books, want the one that does not fit, once for each pass", q.Text, loads)
		}
	}
}

func TestResolvingStopsOnceTheCallerHasLeft(t *testing.T) {
	b := bookOfNotes(t, 1)
	s := New(&loadingStore{books: []*book.Book{b}, onLoad: func() {}}, Options{})
	ctx, leave := context.WithCancel(t.Context())
	_, err := s.Write(ctx, Write{Slug: b.Slug()}, func(tx *Tx) error {
		leave()
		if n, err := tx.Resolve("ote 12"); err == nil {
			t.Errorf("a write still found %q", n.Title)
		}
		_, err := s.Resolve(ctx, b, "ote 12")
		return err
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
}
