package storetest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// RunRewriter is Run for a store that also implements service.Rewriter.
func RunRewriter(t *testing.T, open func(t *testing.T) service.Store) {
	t.Helper()
	for name, run := range map[string]func(rewriteFixture){
		"StoredWhole":            rewrittenBookIsStoredWhole,
		"FailureChangesNothing":  failedRewriteChangesNothing,
		"RacingWritesAllLand":    writesThatRaceAPurgeAllLand,
		"LateSnapshotIsNotSaved": snapshotFromBeforeAPurgeIsNotSaved,
	} {
		t.Run(name, func(t *testing.T) {
			store := open(t)
			port, found := service.Ability[service.Rewriter](t.Context(), store, "")
			if !found {
				t.Fatal("the store cannot rewrite a book")
			}
			run(rewriteFixture{fixture{t, store}, port})
		})
	}
}

type rewriteFixture struct {
	fixture
	service.Rewriter
}

// rewriteOf returns a rewrite that alters every commit and snapshot, and what it makes of m.
func (f rewriteFixture) rewriteOf(m model) (service.Rewrite, model) {
	f.Helper()
	next := f.next(m, retitle(m.top(0), "rewritten"))
	r := service.Rewrite{
		Next: func(*book.Book) (*book.Book, service.Commit, error) { return next.book, next.lastCommit(), nil },
		Commit: func(c service.Commit) service.Commit {
			c.Author = "someone else"
			return c
		},
		Snapshot: func(s service.Snapshot) (service.Snapshot, error) {
			return service.SnapshotOf(next.book, s.At, "relabelled")
		},
	}
	a, err := r.Apply(m.archive())
	f.ok(err)
	commits, commitsErr := collect(a.Commits)
	snapshots, snapshotsErr := collect(a.Snapshots)
	f.ok(errors.Join(commitsErr, snapshotsErr))
	return r, model{a.Book, commits, snapshots}
}

func rewrittenBookIsStoredWhole(f rewriteFixture) {
	other, large := f.lived("other"), f.largeLife("notes")
	m := f.snapshot(f.snapshot(large[len(large)-1], "first"), "")
	vectors, keepsVectors := service.Ability[service.Vectors](f.Context(), f.store, "notes")
	if keepsVectors {
		f.ok(vectors.SaveVectors(f.Context(), "notes", "small", someVectors(3, 1)))
	}
	r, want := f.rewriteOf(m)
	f.ok(f.Rewrite(f.Context(), "notes", r))
	f.ok(f.Scrub(f.Context()))
	f.holds(want, other)
	if keepsVectors {
		vectorFixture{f.fixture, vectors}.has("notes", "small", nil, someVectors(3, 1))
	}
	for _, earlier := range large {
		caughtUp, _ := f.caughtUp(f.store, "notes", earlier.book)
		f.equalBooks("caught up", caughtUp, want.book)
	}
	f.fails("a commit on the old head", f.send(f.store, m, f.next(m, retitle(m.top(0), "late"))), service.ErrStale)
	f.holds(f.commit(want, retitle(want.top(0), "later")), other)
	f.fails("an unknown book", f.Rewrite(f.Context(), "absent", r), fault.NotFound)
}

func failedRewriteChangesNothing(f rewriteFixture) {
	m, failure := f.lived("notes"), errors.New("the last step failed")
	r, _ := f.rewriteOf(m)
	r.Snapshot = func(service.Snapshot) (service.Snapshot, error) { return service.Snapshot{}, failure }
	f.fails("Rewrite", f.Rewrite(f.Context(), "notes", r), failure)
	f.holds(m)
}

// leaky stores a book whose first note holds the words "secret-0." to "secret-9.".
func (f rewriteFixture) leaky() model {
	f.Helper()
	m, body := f.install(f.draft("notes", notes(1)...)), longText(100)
	for i := range 10 {
		body += fmt.Sprintf("secret-%d.", i)
	}
	return f.commit(m, rewrite(m.top(0), func(string) string { return body }))
}

func (f rewriteFixture) purge(text string) error {
	results, err := service.New(f.store, service.Options{}).Purge(f.Context(), service.PurgeRequest{Text: text, Slugs: []string{"notes"}})
	if err != nil {
		return err
	}
	return results[0].Err
}

func writesThatRaceAPurgeAllLand(f rewriteFixture) {
	const rounds = 10
	id := f.leaky().top(0)
	errs := race(func(racer int) (err error) {
		books := service.New(f.store, service.Options{})
		for round := 0; round < rounds && err == nil; round++ {
			if racer == 0 {
				err = f.purge(fmt.Sprintf("secret-%d.", round))
				continue
			}
			_, err = books.Write(f.Context(), service.Write{Slug: "notes"}, func(tx *service.Tx) error {
				return errorOf(tx.Update(id, book.Patch{Append: "§"}))
			})
		}
		return err
	})
	f.ok(errors.Join(errs...))
	b, _ := f.caughtUp(f.store, "notes", nil)
	equal(f.fixture, "appends", strings.Count(b.Node(id).Body, "§"), (len(errs)-1)*rounds)
	equal(f.fixture, "marks", strings.Count(b.Node(id).Body, "[purged]"), rounds)
	page, err := f.store.History(f.Context(), "notes", service.HistoryQuery{})
	f.ok(err)
	for _, e := range page.Entries {
		if strings.Contains(e.Before.Body+e.After.Body, "secret-") {
			f.Fatalf("version %d holds a purged text", e.Version)
		}
	}
}

func snapshotFromBeforeAPurgeIsNotSaved(f rewriteFixture) {
	m, books := f.leaky(), service.New(f.store, service.Options{})
	f.ok(f.purge("secret-1."))
	f.fails("CreateSnapshot", errorOf(books.CreateSnapshot(f.Context(), m.book, "")), fault.Conflict)
	snapshots, err := books.Snapshots(f.Context(), "notes")
	f.ok(err)
	equal(f.fixture, "snapshots", len(snapshots), 0)
}
