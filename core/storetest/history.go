package storetest

import (
	"cmp"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// page answers a query as service.HistoryQuery describes it.
func (m model) page(q service.HistoryQuery) (entries []service.Entry, total int) {
	entries = slices.DeleteFunc(m.entries(), func(e service.Entry) bool {
		return q.Node != book.Root && e.Node != q.Node ||
			q.Since != 0 && e.At < q.Since || q.Until != 0 && e.At > q.Until ||
			e.Version < q.FromVersion || q.ToVersion != 0 && e.Version > q.ToVersion
	})
	if q.NewestFirst {
		slices.SortStableFunc(entries, func(a, b service.Entry) int {
			return cmp.Or(cmp.Compare(b.Version, a.Version), cmp.Compare(b.At, a.At))
		})
	}
	total = len(entries)
	entries = entries[min(q.Offset, total):]
	if q.Limit > 0 {
		entries = entries[:min(q.Limit, len(entries))]
	}
	return entries, total
}

// pagesAgree asks for each filter with each node, order and paging.
func (f fixture) pagesAgree(m model, nodes []book.ID, filters ...service.HistoryQuery) {
	f.Helper()
	for _, q := range filters {
		for _, q.Node = range nodes {
			for _, q.NewestFirst = range []bool{false, true} {
				for _, paging := range [][2]int{{0, 0}, {0, 1}, {1, 2}, {3, 0}, {2, 100}, {100, 5}} {
					q.Offset, q.Limit = paging[0], paging[1]
					got, err := f.store.History(f.Context(), m.book.Slug(), q)
					f.ok(err)
					entries, total := m.page(q)
					equalLists(f, "entries of "+show(q), got.Entries, entries, sameEntry)
					equal(f, "total of "+show(q), got.Total, total)
					if f.Failed() {
						f.FailNow()
					}
				}
			}
		}
	}
}

func historyIsFilteredOrderedAndPaged(f fixture) {
	f.lived("before")
	m := f.lived("notes")
	f.lived("after")
	f.pagesAgree(m, []book.ID{book.Root, m.top(0), m.top(1), book.NewID()},
		service.HistoryQuery{},
		service.HistoryQuery{Since: epoch + 3000},
		service.HistoryQuery{Until: epoch + 5000},
		service.HistoryQuery{Since: epoch + 3001, Until: epoch + 7999},
		service.HistoryQuery{FromVersion: 5},
		service.HistoryQuery{ToVersion: 3},
		service.HistoryQuery{FromVersion: 8, ToVersion: 8},
		service.HistoryQuery{FromVersion: 3, ToVersion: 8, Since: epoch + 5000},
		service.HistoryQuery{FromVersion: 100},
	)
}

func movedInHistoryIsForDisplay(f fixture) {
	nodes := notes(3)
	kept, gone := nodes[0], nodes[2]
	earlier := &book.Node{ID: kept.ID, Type: book.Content, Status: book.Active, Title: "earlier, with no order key"}
	m := f.draft("notes", nodes[:2]...)
	// The times neither rise nor differ, and some are later than the next version's.
	m.commits[0].Changes = []book.Change{
		{Action: book.ActionCreate, At: epoch - 500, Node: kept.ID, After: earlier},
		{Action: book.ActionCreate, At: epoch - 900, Node: gone.ID, After: gone},
		{Action: book.ActionRestore, At: epoch - 500, Node: kept.ID},
		{Action: book.ActionRestore, At: epoch + 9000},
		{Action: book.ActionBook, At: epoch - 500, SettingsBefore: &book.Settings{Title: "Old"}, SettingsAfter: &book.Settings{Title: "New", MaxDepth: 255}},
		{Action: book.ActionUpdate, At: epoch + 9000, Node: kept.ID, Before: earlier, After: earlier},
		{Action: book.ActionDelete, Node: nodes[1].ID, Before: nodes[1]},
	}
	f.holds(f.install(m))
	f.locates(gone.ID, gone.ID)

	next := f.commit(m, retitle(nodes[1].ID, "changed"))
	got, _ := f.caughtUp(f.store, "notes", m.book)
	f.equalBooks("caught up from version 1", got, next.book)
	f.holds(next)
	f.pagesAgree(next, []book.ID{book.Root, kept.ID, gone.ID},
		service.HistoryQuery{},
		service.HistoryQuery{Since: epoch - 500},
		service.HistoryQuery{Until: epoch - 500},
		service.HistoryQuery{ToVersion: 1},
	)
}
