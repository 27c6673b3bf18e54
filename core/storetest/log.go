package storetest

import (
	"fmt"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func catchUpFromEveryVersion(f fixture) {
	versions := f.life("notes")
	head := versions[len(versions)-1]
	for i, have := range versions {
		got, _ := f.caughtUp(f.store, "notes", have.book)
		f.equalBooks(fmt.Sprint("caught up from version ", i+1), got, head.book)
	}
	f.holds(head)
}

func catchUpSendsOnlyChanges(f fixture) {
	first := f.install(f.draft("notes", notes(200)...))
	_, delta := f.caughtUp(f.store, "notes", first.book)
	if delta.Whole || len(delta.Nodes)+len(delta.Changes) > 0 {
		f.Errorf("a caller at the head was sent %s", show(delta))
	}
	equal(f, "head", delta.Head, first.book.Head())

	second := f.commit(first, retitle(first.top(7), "changed"))
	got, delta := f.caughtUp(f.store, "notes", first.book)
	if delta.Whole || len(delta.Nodes) > 0 || len(delta.Changes) != 1 {
		f.Errorf("one change among 200 nodes came as %d nodes and %d changes", len(delta.Nodes), len(delta.Changes))
	}
	f.equalBooks("after one change", got, second.book)

	// Versions give the order, even where the clock went back.
	third := f.next(second, retitle(first.top(7), "changed again"))
	third.commits[2].At, third.commits[2].Changes[0].At = epoch-1, epoch-1
	f.ok(f.send(f.store, second, third))
	got, _ = f.caughtUp(f.store, "notes", first.book)
	f.equalBooks("after the clock went back", got, third.book)

	fourth := f.commit(third, func(e *book.Editor) error { return e.Configure(book.Settings{Title: "Retitled", MaxDepth: 2}) })
	got, delta = f.caughtUp(f.store, "notes", third.book)
	equal(f, "whole book for a change of settings", delta.Whole, false)
	f.equalBooks("after a change of settings", got, fourth.book)
}

// As after a database is restored from a backup.
func foreignVersionGetsWholeBook(f fixture) {
	m := f.lived("notes")
	head := m.book.Version()
	for name, have := range map[string]book.Version{
		"another commit at the head": {Number: head.Number, Commit: book.NewID()},
		"another commit in the past": {Number: 2, Commit: book.NewID()},
		"a version ahead":            {Number: head.Number + 1, Commit: book.NewID()},
		"the head's id elsewhere":    {Number: 2, Commit: head.Commit},
	} {
		delta, err := f.store.CatchUp(f.Context(), "notes", have)
		f.ok(err)
		equal(f, name+": whole", delta.Whole, true)
		got, err := book.Build(delta.Head, delta.Nodes)
		f.ok(err)
		f.equalBooks(name, got, m.book)
	}
}

func staleCommitChangesNothing(f fixture) {
	base := f.install(f.draft("notes", notes(2)...))
	loser := f.next(base, retitle(base.top(0), "lost"))
	winner := f.commit(base, retitle(base.top(1), "won"))
	f.fails("a commit on an old version", f.send(f.store, base, loser), service.ErrStale)
	f.fails("the same commit again", f.send(f.store, base, winner), service.ErrStale)
	f.fails("a commit on another commit of that number", f.send(f.store, loser, f.next(loser, add(book.Root, "new"))), service.ErrStale)
	f.holds(winner)
}

func recreatedSlugIsAnotherBook(f fixture) {
	first := f.install(f.draft("notes", notes(2)...))
	old := f.snapshot(f.commit(first, add(book.Root, "old")), "old")
	f.ok(f.store.Delete(f.Context(), "notes", old.usage()))

	fresh := f.commit(f.install(f.draft("notes", notes(2)...)), add(book.Root, "fresh"))
	for _, have := range []model{first, old} {
		got, _ := f.caughtUp(f.store, "notes", have.book)
		f.equalBooks("caught up from the deleted book", got, fresh.book)
	}
	f.fails("a commit on the deleted book", f.send(f.store, old, f.next(old, add(book.Root, "late"))), service.ErrStale)
	f.holds(fresh)
}

// The commits are larger than any batch in which a store may write.
func bulkCommit(f fixture) {
	const count = 2500
	empty := f.install(f.draft("notes"))
	replace := func(nodes []*book.Node) func(*book.Editor) error {
		return func(e *book.Editor) error { return e.Replace("Bulk", 4, nodes) }
	}
	full := f.commit(empty, replace(notes(count)))

	nodes := notes(count)
	for i, n := range slices.Collect(full.book.Children(book.Root, 0))[:count/2] {
		nodes[i].ID, nodes[i].Body = n.ID, "rewritten"
	}
	mixed := f.commit(full, replace(nodes))
	for _, have := range []model{empty, full} {
		got, _ := f.caughtUp(f.store, "notes", have.book)
		f.equalBooks("caught up over a bulk", got, mixed.book)
	}
	f.holds(mixed)
}
