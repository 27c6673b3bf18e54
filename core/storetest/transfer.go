package storetest

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

var errCaller = errors.New("the caller's own error")

// renamed returns the same book under another slug.
func (f fixture) renamed(m model, slug string) model {
	f.Helper()
	head := m.book.Head()
	head.Slug = slug
	var err error
	m.book, err = book.Build(head, slices.Collect(m.book.Nodes()))
	f.ok(err)
	return m
}

func exportedBookInstallsWhole(f fixture) {
	versions := f.life("notes")
	original := versions[len(versions)-1]
	copied := f.renamed(original, "copy")
	f.ok(f.store.Export(f.Context(), "notes", func(a service.Archive) error {
		a.Book = copied.book
		return f.store.Install(f.Context(), a, false)
	}))
	f.holds(original, copied)

	got, _ := f.caughtUp(f.store, "copy", f.renamed(versions[2], "copy").book)
	f.equalBooks("caught up over installed commits", got, copied.book)
	f.holds(original, f.commit(copied, add(book.Root, "goes on")))
}

func exportIsOneView(f fixture) {
	m := f.lived("notes")
	f.ok(f.store.Export(f.Context(), "notes", func(a service.Archive) error {
		later := f.snapshot(f.commit(m, add(book.Root, "later")), "later")
		f.ok(f.store.Delete(f.Context(), "notes", later.usage()))
		f.equalArchive(a, m)
		return nil
	}))
	f.holds()
}

func exportMayBeLeftEarly(f fixture) {
	m := f.lived("notes")
	err := f.store.Export(f.Context(), "notes", func(a service.Archive) error {
		for s, err := range a.Snapshots {
			f.ok(err)
			equal(f, "first snapshot", s.SnapshotInfo, m.snapshots[0].SnapshotInfo)
			break
		}
		for c, err := range a.Commits {
			f.ok(err)
			equal(f, "first commit", c.Version, m.commits[0].Version)
			break
		}
		return errCaller
	})
	f.fails("Export", err, errCaller)
	f.holds(f.commit(m, add(book.Root, "later")))
}

func installReplacesOnlyOnRequest(f fixture) {
	old, fresh := f.lived("notes"), f.draft("notes", notes(2)...)
	f.fails("Install over a book", f.store.Install(f.Context(), fresh.archive(), false), fault.Conflict)
	f.holds(old)

	f.ok(f.store.Install(f.Context(), fresh.archive(), true))
	f.holds(fresh)
	f.locates(old.top(0), old.top(0))
	got, _ := f.caughtUp(f.store, "notes", old.book)
	f.equalBooks("caught up from the replaced book", got, fresh.book)
	f.fails("a commit on the replaced book", f.send(f.store, old, f.next(old, add(book.Root, "late"))), service.ErrStale)

	other := f.draft("other")
	f.ok(f.store.Install(f.Context(), other.archive(), true))
	f.holds(fresh, other)
}

// breaking yields all the items, and then what last returns, if anything.
func breaking[T any](items []T, last func() error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
		if err := last(); err != nil {
			var none T
			yield(none, err)
		}
	}
}

func failedInstallChangesNothing(f fixture) {
	old, source := f.lived("notes"), f.lived("source")
	for _, slug := range []string{"notes", "new"} {
		m, replace := f.renamed(source, slug), slug == "notes"

		a := m.archive()
		a.Commits = breaking(m.commits, func() error { return errCaller })
		f.fails("Install with broken history", f.store.Install(f.Context(), a, replace), errCaller)

		a = m.archive()
		a.Snapshots = breaking(m.snapshots, func() error { return errCaller })
		f.fails("Install with broken snapshots", f.store.Install(f.Context(), a, replace), errCaller)

		ctx, cancel := context.WithCancel(f.Context())
		a.Snapshots = breaking(m.snapshots, func() error {
			cancel()
			return nil
		})
		f.fails("Install cancelled at its end", f.store.Install(ctx, a, replace), context.Canceled)
		cancel()
		f.holds(old, source)
	}
}
