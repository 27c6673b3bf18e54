package storetest

import (
	"context"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// callAll calls every method that names a book, with arguments that suit m.
func (f fixture) callAll(ctx context.Context, m model) map[string]error {
	s, slug, next, at := f.store, m.book.Slug(), f.next(m, add(book.Root, "new")), epoch
	if len(m.snapshots) > 0 {
		at = m.snapshots[0].At
	}
	return map[string]error{
		"CatchUp":        errorOf(s.CatchUp(ctx, slug, m.book.Version())),
		"cold CatchUp":   errorOf(s.CatchUp(ctx, slug, book.Version{})),
		"Commit":         s.Commit(ctx, m.book.Version(), service.InfoOf(next.book), next.lastCommit()),
		"CommitAt":       errorOf(s.CommitAt(ctx, slug, 1)),
		"History":        errorOf(s.History(ctx, slug, service.HistoryQuery{})),
		"Exclusively":    s.Exclusively(ctx, slug, func(service.Log) error { return nil }),
		"Usage":          errorOf(s.Usage(ctx, slug)),
		"Delete":         s.Delete(ctx, slug, m.usage()),
		"SaveSnapshot":   errorOf(s.SaveSnapshot(ctx, slug, snapshotAt(epoch, "x"))),
		"Snapshots":      errorOf(s.Snapshots(ctx, slug)),
		"LoadSnapshot":   errorOf(s.LoadSnapshot(ctx, slug, at)),
		"LabelSnapshot":  s.LabelSnapshot(ctx, slug, at, "relabelled"),
		"DeleteSnapshot": s.DeleteSnapshot(ctx, slug, at),
		"Export":         s.Export(ctx, slug, func(service.Archive) error { return nil }),
	}
}

func unknownBookIsNotFound(f fixture) {
	f.holds()
	other := f.install(f.draft("Notes"))
	for _, slug := range []string{"notes", "N_tes", "Note"} {
		for method, err := range f.callAll(f.Context(), f.draft(slug)) {
			f.fails(method+" of "+slug, err, fault.NotFound)
		}
	}
	f.holds(other)
}

func endedContextChangesNothing(f fixture) {
	m := f.lived("notes")
	ctx, cancel := context.WithCancel(f.Context())
	cancel()
	errs := f.callAll(ctx, m)
	errs["Install"] = f.store.Install(ctx, f.draft("notes").archive(), true)
	errs["Books"] = errorOf(f.store.Books(ctx))
	errs["Locate"] = errorOf(f.store.Locate(ctx, m.top(0), m.top(0)))
	for method, err := range errs {
		f.fails(method, err, context.Canceled)
	}
	f.holds(m)
}

func shelfFollowsCommits(f fixture) {
	m := f.install(f.draft(strings.Repeat("s", book.MaxSlugChars)))
	f.holds(m)
	m = f.commit(m, add(book.Root, "one", "two", "three"))
	f.holds(m)
	m = f.commit(m, func(e *book.Editor) error { return errorOf(e.Update(m.top(0), book.Patch{Status: book.Archived})) })
	f.holds(m)
	for _, archived := range []bool{true, false} {
		m = f.commit(m, func(e *book.Editor) error {
			return e.Configure(book.Settings{Title: "Retitled", MaxDepth: book.MaxDepth, Archived: archived})
		})
		f.holds(m)
	}
}

// Node ids are unique within a book only, and slugs differ by case.
func booksAreApart(f fixture) {
	nodes := notes(2)
	lower, upper := f.install(f.draft("notes", nodes...)), f.install(f.draft("NOTES", nodes...))
	lower = f.snapshot(f.commit(lower, retitle(nodes[0].ID, "lower")), "lower")
	upper = f.snapshot(f.commit(upper, func(e *book.Editor) error { return errorOf(e.Remove(nodes[1].ID)) }), "upper")
	f.holds(lower, upper)

	page, err := f.store.History(f.Context(), "NOTES", service.HistoryQuery{Node: nodes[0].ID})
	f.ok(err)
	equal(f, "entries of a node that changed in the other book", page.Total+len(page.Entries), 0)

	f.ok(f.store.Delete(f.Context(), "NOTES", upper.usage()))
	f.holds(lower)
}

func deleteRemovesOnlyWhatWasSeen(f fixture) {
	m := f.lived("notes")
	seen := m.usage()
	m = f.commit(m, retitle(m.top(0), "unseen"))
	f.fails("Delete after a commit", f.store.Delete(f.Context(), "notes", seen), service.ErrStale)
	seen = m.usage()
	m = f.snapshot(m, "unseen")
	f.fails("Delete after a snapshot", f.store.Delete(f.Context(), "notes", seen), service.ErrStale)
	f.holds(m)

	f.ok(f.store.Delete(f.Context(), "notes", m.usage()))
	f.holds()
	for method, err := range f.callAll(f.Context(), m) {
		f.fails(method+" of a deleted book", err, fault.NotFound)
	}
	f.locates(m.top(0), m.top(0))
}

func (f fixture) locates(first, last book.ID, want ...string) {
	f.Helper()
	got, err := f.store.Locate(f.Context(), first, last)
	f.ok(err)
	if slices.Sort(got); !slices.Equal(got, want) {
		f.Errorf("Locate(%s, %s) = %q, want %q", first, last, got, want)
	}
}

func locateFindsIDRanges(f fixture) {
	// The ids straddle 0x80, where a signed comparison would go wrong.
	low, middle, high := book.ID{0x7f, 15: 1}, book.ID{0x80, 15: 1}, book.ID{0xff, 15: 0xff}
	with := func(ids ...book.ID) []*book.Node {
		nodes := notes(len(ids))
		for i, id := range ids {
			nodes[i].ID = id
		}
		return nodes
	}
	a := f.install(f.draft("a", with(low, middle)...))
	f.install(f.draft("b", with(middle, high)...))
	f.install(f.draft("empty"))

	f.locates(low, low, "a")
	f.locates(high, high, "b")
	f.locates(low, middle, "a", "b")
	f.locates(book.ID{}, high, "a", "b")
	f.locates(book.ID{0x7f, 15: 2}, book.ID{0x80})

	a = f.commit(a, func(e *book.Editor) error { return errorOf(e.Remove(middle)) })
	f.locates(middle, middle, "b")
	a = f.commit(a, add(book.Root, "new"))
	f.locates(a.top(1), a.top(1), "a")
}
