package service_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/search"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// headStore keeps the latest nodes of each book and no history. Any other call panics.
type headStore struct {
	service.Store
	books map[string]*book.Book
}

func (s headStore) Books(context.Context) (infos []service.BookInfo, _ error) {
	for _, b := range s.books {
		infos = append(infos, service.InfoOf(b))
	}
	return infos, nil
}

func (s headStore) CatchUp(_ context.Context, slug string, _ book.Version) (service.Delta, error) {
	b := s.books[slug]
	if b == nil {
		return service.Delta{}, fault.NotFound
	}
	return service.Delta{Head: b.Head(), Whole: true, Nodes: slices.Collect(b.Nodes())}, nil
}

func (s headStore) Commit(_ context.Context, _ book.Version, head service.BookInfo, c service.Commit) (err error) {
	s.books[head.Slug], err = s.books[head.Slug].Advance(head.Head, c.Changes)
	return err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// shelfOf returns books at version 2 with the notes "1. Alpha" and "2. Beta", which links to Alpha.
func shelfOf(slugs ...string) *service.Service {
	store := headStore{books: map[string]*book.Book{}}
	for _, slug := range slugs {
		e := must(book.New(slug, slug, book.DefaultDepth)).Edit(book.Actor{}, 1)
		alpha := must(e.Create(book.Root, book.Last, book.NewNode{Title: "Alpha"}))
		beta := must(e.Create(book.Root, book.Last, book.NewNode{Title: "Beta"}))
		must(e.Link(beta.ID, alpha.ID, "see_also"))
		store.books[slug] = e.Book()
	}
	return service.New(store, service.Options{})
}

func appendTo(number string) func(*service.Tx) error {
	return func(tx *service.Tx) error {
		_, err := tx.Update(tx.Base().AtNumber(number).ID, book.Patch{Append: "more"})
		return err
	}
}

func TestAReadOnlyCallerChangesNothing(t *testing.T) {
	books, write := shelfOf("a"), service.Write{Slug: "a"}
	ctx := service.WithCaller(t.Context(), service.Caller{Person: true, ReadOnly: true})
	b := must(books.Open(ctx, "a"))
	errs := map[string]error{"Create": books.Create(ctx, write, must(book.New("new", "New", 4)))}
	_, errs["Write"] = books.Write(ctx, write, appendTo("1"))
	_, errs["Delete"] = books.Delete(ctx, write, true)
	_, errs["CreateSnapshot"] = books.CreateSnapshot(ctx, b, "")
	_, errs["TagSnapshot"] = books.TagSnapshot(ctx, "a", "1", "label")
	_, errs["DeleteSnapshot"] = books.DeleteSnapshot(ctx, "a", "1", true)
	for call, err := range errs {
		if !errors.Is(err, fault.Forbidden) || fault.AdviceOf(err).Step != fault.AllowWrites {
			t.Errorf("%s gave %v", call, err)
		}
	}
	write.DryRun = true
	if written := must(books.Write(ctx, write, appendTo("1"))); len(written.Changes) != 1 || written.Version != 2 {
		t.Errorf("a dry run gave %+v", written)
	}
}

func TestABookOutsideTheCallersListDoesNotExist(t *testing.T) {
	ctx := service.WithCaller(t.Context(), service.Caller{Books: []string{"a"}})
	books := shelfOf("a", "hidden")
	_, want := shelfOf("a").Open(ctx, "hidden")
	errs := map[string]error{}
	_, errs["Open"] = books.Open(ctx, "hidden")
	_, errs["Write"] = books.Write(ctx, service.Write{Slug: "hidden"}, appendTo("1"))
	_, errs["History"] = books.History(ctx, "hidden", service.HistoryQuery{})
	_, errs["Snapshots"] = books.Snapshots(ctx, "hidden")
	for call, err := range errs {
		if !errors.Is(err, fault.NotFound) || err.Error() != want.Error() {
			t.Errorf("%s gave %v, want %v", call, err, want)
		}
	}
	if found := must(books.SearchShelf(ctx, search.Query{Text: "alpha"})); found.Matches != 1 {
		t.Errorf("%d books were searched", found.Matches)
	}
}

func TestWhichBookACallMeans(t *testing.T) {
	books, ref := shelfOf("a", "b", "c", "d"), "outline:b/"+book.NewID().String()
	fallback := func() (string, error) { return "4", nil }
	for want, choice := range map[string]service.BookChoice{
		"a": {Named: "outline:a", Refs: []string{ref}, Selected: "c", Default: fallback},
		"b": {Refs: []string{"1-2", ref}, Selected: "c", Default: fallback},
		"c": {Refs: []string{"a title"}, Selected: "c", Default: fallback},
		"d": {Default: fallback},
		"2": {Selected: "2"},
	} {
		if got := must(books.ChooseBook(t.Context(), choice)); got != want {
			t.Errorf("%+v chose %s, want %s", choice, got, want)
		}
	}
	_, err := books.ChooseBook(t.Context(), service.BookChoice{})
	if fault.AdviceOf(err).Step != fault.NameBook || strings.Contains(err.Error(), "select_book") {
		t.Errorf("with no book: %v", err)
	}
}

func TestIfVersionHoldsHoweverANodeIsNamed(t *testing.T) {
	books, seen := shelfOf("a"), service.Write{Slug: "a", IfVersion: 2}
	must(books.Write(t.Context(), seen, appendTo("2")))
	if _, err := books.Write(t.Context(), seen, appendTo("2")); !errors.Is(err, fault.Conflict) {
		t.Errorf("an update by id over a newer version gave %v", err)
	}
	// Beta changed since, but only loses its link.
	must(books.Write(t.Context(), seen, func(tx *service.Tx) error {
		_, err := tx.Remove(tx.Base().AtNumber("1").ID)
		return err
	}))
}
