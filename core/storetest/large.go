package storetest

import (
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func longText(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "Line %d of \"日本\" has %x.\n", i, i*7919)
	}
	return text.String()
}

func rewrite(id book.ID, change func(body string) string) func(*book.Editor) error {
	return func(e *book.Editor) error {
		return errorOf(e.Update(id, book.Patch{Body: new(change(e.Book().Node(id).Body))}))
	}
}

// largeLife stores a book whose two large notes go through every kind of change, and returns each version.
func (f fixture) largeLife(slug string) []model {
	f.Helper()
	nodes := notes(3)
	nodes[0].Body, nodes[1].Body = longText(400), longText(100)
	m := f.install(f.draft(slug, nodes...))
	versions := []model{m}
	first, second, third := m.top(0), m.top(1), m.top(2)
	grow := func(body string) string { return body + "One more.\n" }
	for _, edit := range []func(*book.Editor) error{
		rewrite(first, grow),
		rewrite(first, grow),
		rewrite(second, grow),
		func(e *book.Editor) error { return errorOf(e.Move(first, third, 0)) },
		rewrite(second, func(body string) string { return "Ahead.\n" + body }),
		retitle(first, "renamed"),
		rewrite(second, strings.ToUpper),
		rewrite(second, grow),
		func(e *book.Editor) error { return errorOf(e.Remove(third)) },
		func(e *book.Editor) error { return e.Revert(m.lastCommit().Changes) },
		rewrite(first, grow),
		rewrite(second, func(string) string { return "Short." }),
		rewrite(second, func(string) string { return longText(200) }),
		rewrite(second, grow),
	} {
		m = f.commit(m, edit)
		versions = append(versions, m)
	}
	return versions
}

func historyOfLargeNodesIsKept(f fixture) {
	versions := f.largeLife("notes")
	head := versions[len(versions)-1]
	f.holds(head)
	for i, have := range versions {
		got, _ := f.caughtUp(f.store, "notes", have.book)
		f.equalBooks(fmt.Sprint("caught up from version ", i+1), got, head.book)
	}
	for i, want := range head.entries() {
		page, err := f.store.History(f.Context(), "notes", service.HistoryQuery{Offset: i, Limit: 1})
		f.ok(err)
		equalLists(f, fmt.Sprint("entry ", i), page.Entries, []service.Entry{want}, sameEntry)
	}
	f.ok(f.store.Install(f.Context(), head.archive(), true))
	f.holds(f.commit(head, retitle(head.top(0), "after the move")))
}

// A store may ignore both hints, but one that follows them must lose nothing.
func historyHintsLoseNothing(f fixture) {
	versions := f.largeLife("notes")
	want := versions[len(versions)-1].entries()
	var paged []service.Entry
	for len(paged) < len(want) {
		page, err := f.store.History(f.Context(), "notes", service.HistoryQuery{Offset: len(paged), MaxBytes: 30_000})
		f.ok(err)
		if len(page.Entries) == 0 || page.Total != len(want) {
			f.Fatalf("the page at %d has %d entries of %d", len(paged), len(page.Entries), page.Total)
		}
		paged = append(paged, page.Entries...)
	}
	equalLists(f, "entries read in parts", paged, want, sameEntry)

	places, err := f.store.History(f.Context(), "notes", service.HistoryQuery{PlacesOnly: true})
	f.ok(err)
	equal(f, "number of places", len(places.Entries), len(want))
	for i, got := range places.Entries {
		stayed := placeOf(want[i].Before) == placeOf(want[i].After)
		if !stayed || got.Latest() != nil {
			equal(f, fmt.Sprint("places of entry ", i), placeOf(got.Before)+placeOf(got.After), placeOf(want[i].Before)+placeOf(want[i].After))
		}
	}
}

func placeOf(n *book.Node) string {
	if n == nil {
		return "nowhere"
	}
	return fmt.Sprint(n.ID, n.Parent, n.Order)
}
