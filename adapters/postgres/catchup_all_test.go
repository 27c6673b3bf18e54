package postgres

import (
	"fmt"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/search"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/storetest"
)

func TestBatchConformance(t *testing.T) { storetest.RunBatchLog(t, open(t, newDatabase(t))) }

// tinyBooks shelves books of one note each, and returns their slugs.
func tinyBooks(t *testing.T, s *service.Service, count int) (slugs []string) {
	t.Helper()
	for i := range count {
		slugs = append(slugs, fmt.Sprint("book-", i))
		must(t, s.Create(t.Context(), service.Write{}, get(book.New(slugs[i], "Notes", book.DefaultDepth))(t)))
	}
	addToEach(t, s, slugs)
	return slugs
}

func addToEach(t *testing.T, s *service.Service, slugs []string) {
	t.Helper()
	for _, slug := range slugs {
		get(s.Write(t.Context(), service.Write{Slug: slug}, func(tx *service.Tx) error { return createNotes(tx, "retry") }))(t)
	}
}

func TestManyBooksTakeFewRoundTrips(t *testing.T) {
	// Connecting, TLS and a stricter login may add four, for twelve in all.
	const most = 8
	url := newDatabase(t)
	writer := service.New(open(t, url), service.Options{})
	slugs := tinyBooks(t, writer, 51)
	p := newProxy(t, with(t, url, "sslmode", "disable"))
	connect := func() *service.Service {
		p.plan(0, "")
		return service.New(open(t, p.url), service.Options{})
	}
	check := func(what string, got, want int) {
		t.Helper()
		if trips := p.requestsSincePlan(); trips > most || got != want {
			t.Errorf("%s took %d round trips and gave %d, want at most %d and %d", what, trips, got, most, want)
		}
		p.plan(0, "")
	}
	matches := func(s *service.Service) int {
		return get(s.SearchShelf(t.Context(), search.Query{Text: "retry"}))(t).Matches
	}

	reader := connect()
	check("the first search", matches(reader), 51)
	addToEach(t, writer, slugs)
	check("a search after a write to each book", matches(reader), 102)
	addToEach(t, writer, slugs[:2])
	check("a search after a write to two books", matches(reader), 104)

	for _, count := range []int{1, 51} {
		reader = connect()
		layers := get(reader.OpenLayers(t.Context(), service.BookChoice{Also: func() ([]string, error) { return slugs[:count], nil }}))(t)
		reader.DeliverFrom(t.Context(), layers, delivery.Request{Moment: delivery.Start, Budget: delivery.DefaultBudget})
		check("the start of a session", len(layers.Books), count)
	}
}

func TestADamagedBookIsRefusedAmongOthers(t *testing.T) {
	store := open(t, newDatabase(t))
	tinyBooks(t, service.New(store, service.Options{}), 3)
	must(t, store.db.Script(t.Context(), "DELETE FROM outline_nodes WHERE book = (SELECT id FROM outline_books WHERE slug = 'book-1')"))
	_, err := service.New(store, service.Options{}).SearchShelf(t.Context(), search.Query{Text: "retry"})
	wantError(t, err, fault.Unavailable, "book-1", "damaged")
}
