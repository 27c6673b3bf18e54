package memory_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/movein"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// originals is a source of books by name.
type originals map[string]movein.Original

func (o originals) Names(context.Context) ([]string, error) { return slices.Collect(maps.Keys(o)), nil }

func (o originals) Read(_ context.Context, name string, fn func(movein.Original) error) error {
	if original, found := o[name]; found {
		return fn(original)
	}
	return fault.NotFound.Errorf("no\t%s\nhere", name)
}

// originalBook has one node, two history entries and a snapshot for each JSON text.
func originalBook(title string, snapshots ...string) movein.Original {
	o := movein.Original{Book: movein.StoredBook{Title: title, MaxDepth: 4}}
	id := book.ID{1}
	o.Book.SetRows([]movein.StoredNode{{ID: id, Title: "note", Type: "Content"}})
	o.History = service.Each([]movein.Event{
		{Action: book.ActionCreate, At: 5, Node: &id, Before: []byte("null"), After: []byte(`{"id":"` + id.String() + `","title":"note","node_type":"Content"}`)},
		{Action: book.ActionBook, At: 6, Before: []byte(`{"title":"old","max_depth":3}`), After: []byte(`{"title":"new","max_depth":4,"archived":true}`)},
	})
	var stored []movein.StoredSnapshot
	for _, text := range snapshots {
		stored = append(stored, movein.StoredSnapshot{At: 7, Label: "label", JSON: []byte(text)})
	}
	o.Snapshots = service.Each(stored)
	return o
}

const emptyOriginal = `{"title":"then","max_depth":4,"nodes":{},"root_nodes":[]}`

func importOriginals(t *testing.T, from originals, to service.Transfer, options movein.Options) []movein.Result {
	t.Helper()
	results, err := movein.Import(t.Context(), from, to, options)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(results)
}

func TestMoveInReportsEachBook(t *testing.T) {
	store := memory.New()
	importOriginals(t, originals{"team": originalBook("Team")}, store, movein.Options{})
	from := originals{
		"go": originalBook("Go", emptyOriginal, emptyOriginal), "ops": originalBook("Ops", "{", emptyOriginal),
		"team": originalBook("Team"), "my notes": originalBook("Mine"),
	}
	results := append(importOriginals(t, from, store, movein.Options{}), importOriginals(t, from, store, movein.Options{Slug: "absent"})...)
	var report strings.Builder
	unmatched, err := movein.Report(&report, slices.Values(results))
	want := strings.ReplaceAll(`slug→result→nodes(src/db)→hash→history(src/db)→snapshots(src/db)
go→ok→1/1→same→2/2→2/2
  repaired: snapshot 7: its time was taken; now 8
my-notes→ok→1/1→same→2/2→0/0
  repaired: "my notes" is not a valid slug; now my-notes
ops→MISMATCH→1/1→same→2/2→2/1
  unreadable snapshot 7: line 1 is not valid JSON: unexpected end of JSON input
team→FAILED→book 'team' already exists: pass --replace to replace it with its history and snapshots
absent→FAILED→no absent here
5 book(s): 2 matched, 3 failed or differ
`, "→", "\t")
	if err != nil || unmatched != 3 || report.String() != want {
		t.Errorf("got %d unmatched, %v, and:\n%s\nwant:\n%s", unmatched, err, &report, want)
	}
}

func TestMoveInTakesOneBookByNameOrSlug(t *testing.T) {
	from := originals{"my notes": originalBook("Mine"), "other": originalBook("Other")}
	for _, name := range []string{"my notes", "my-notes"} {
		var steps []string
		results := importOriginals(t, from, memory.New(), movein.Options{Slug: name, Progress: func(step string) { steps = append(steps, step) }})
		if len(results) != 1 || !results[0].Matched() || len(steps) != 3 || steps[2] != "my-notes (1 of 1): reading back" {
			t.Errorf("%s: got %+v after %q", name, results, steps)
		}
	}
	if _, err := movein.Import(t.Context(), originals{}, memory.New(), movein.Options{}); !errors.Is(err, fault.NotFound) {
		t.Errorf("a source with no books: got %v", err)
	}
}

func TestFailedReplaceKeepsTheOldBook(t *testing.T) {
	store := memory.New()
	importOriginals(t, originals{"go": originalBook("Old")}, store, movein.Options{})
	books := service.New(store, service.Options{})
	broken := originalBook("Broken")
	broken.Snapshots = func(yield func(movein.StoredSnapshot, error) bool) {
		yield(movein.StoredSnapshot{}, errors.New("lost"))
	}
	for _, step := range []struct {
		original movein.Original
		want     string
	}{{broken, "Old"}, {originalBook("New"), "New"}} {
		results := importOriginals(t, originals{"go": step.original}, store, movein.Options{Replace: true})
		if b, err := books.Open(t.Context(), "go"); err != nil || b.Title() != step.want || results[0].Matched() != (step.want == "New") {
			t.Errorf("want %s: got %+v, %v", step.want, results, err)
		}
	}
}

func TestCopiedCommitsCanBeUndoneButNotTheBaseline(t *testing.T) {
	from, to := memory.New(), memory.New()
	importOriginals(t, originals{"go": originalBook("Go", emptyOriginal)}, from, movein.Options{Tool: "import-shelf", Author: "owner"})
	write := func(store service.Store, edit func(*service.Tx) error) (service.Written, error) {
		return service.New(store, service.Options{}).Write(t.Context(), service.Write{Slug: "go"}, edit)
	}
	undo := func(number int64) func(*service.Tx) error {
		return func(tx *service.Tx) error {
			_, err := tx.Undo(number)
			return err
		}
	}
	if _, err := write(from, func(tx *service.Tx) error {
		_, err := tx.Remove(book.ID{1})
		return err
	}); err != nil {
		t.Fatal(err)
	}
	copies, err := movein.Copy(t.Context(), from, to, movein.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if results := slices.Collect(copies); !results[0].Matched() || results[0].Stored != (movein.Counts{Entries: 3, Snapshots: 1}) {
		t.Errorf("got %+v", results)
	}
	if first, err := to.CommitAt(t.Context(), "go", 1); err != nil || first.Tool != "import-shelf" || first.Author != "owner" {
		t.Errorf("version 1: got %+v, %v", first, err)
	}
	if written, err := write(to, undo(2)); err != nil || written.Version != 3 || written.After.Len() != 1 {
		t.Errorf("undo of a copied commit: got %+v, %v", written, err)
	}
	if _, err := write(to, undo(1)); !errors.Is(err, fault.Invalid) {
		t.Errorf("undo of the baseline: got %v", err)
	}
}

// arriving is a book on its way into a store.
type arriving struct {
	head      book.Head
	node      book.Node
	commit    service.Commit
	snapshots []service.Snapshot
}

// lossyStore stores what spoil leaves of a book, and then returns err.
type lossyStore struct {
	*memory.Store
	spoil func(*arriving)
	err   error
}

func (s lossyStore) Install(ctx context.Context, a service.Archive, replace bool) error {
	got := arriving{head: a.Book.Head(), node: *a.Book.Child(book.Root, 0)}
	for c := range a.Commits {
		got.commit = c
	}
	for snapshot := range a.Snapshots {
		got.snapshots = append(got.snapshots, snapshot)
	}
	s.spoil(&got)
	b, err := book.Build(got.head, []*book.Node{&got.node})
	if err != nil {
		return err
	}
	a = service.Archive{Book: b, Commits: service.Each([]service.Commit{got.commit}), Snapshots: service.Each(got.snapshots)}
	return errors.Join(s.Store.Install(ctx, a, replace), s.err)
}

func TestReadBackSeesAnyLoss(t *testing.T) {
	for name, spoil := range map[string]func(*arriving){
		"book title":       func(a *arriving) { a.head.Title = "" },
		"type":             func(a *arriving) { a.node.Type = book.Section },
		"placeholder":      func(a *arriving) { a.node.Placeholder = " " },
		"time":             func(a *arriving) { a.node.UpdatedAt++ },
		"order":            func(a *arriving) { a.node.Order = book.OrderAt(1) },
		"author":           func(a *arriving) { a.commit.Author = "other" },
		"entry":            func(a *arriving) { a.commit.Changes = a.commit.Changes[1:] },
		"order of entries": func(a *arriving) { slices.Reverse(a.commit.Changes) },
		"entry's state":    func(a *arriving) { a.commit.Changes[0].After.Body = " " },
		"entry's settings": func(a *arriving) { a.commit.Changes[1].SettingsAfter.Archived = false },
		"snapshot":         func(a *arriving) { a.snapshots = nil },
		"label":            func(a *arriving) { a.snapshots[0].Label = "" },
		"snapshot's bytes": func(a *arriving) { a.snapshots[0].Chunks[0][3]++ },
	} {
		results := importOriginals(t, originals{"go": originalBook("Go", emptyOriginal)}, lossyStore{memory.New(), spoil, nil}, movein.Options{})
		if r := results[0]; r.Err != nil || r.SameHash || r.Matched() {
			t.Errorf("%s: got %+v, want a different hash", name, r)
		}
	}
}

func TestReadBackSettlesAWriteInDoubt(t *testing.T) {
	from := originals{"go": originalBook("Go", emptyOriginal)}
	landed := lossyStore{memory.New(), func(*arriving) {}, service.ErrInDoubt}
	if results := importOriginals(t, from, landed, movein.Options{}); !results[0].Matched() {
		t.Errorf("a write that landed: got %+v", results)
	}
	lost := lossyStore{memory.New(), func(a *arriving) { a.head.Slug = "elsewhere" }, service.ErrInDoubt}
	if results := importOriginals(t, from, lost, movein.Options{}); !errors.Is(results[0].Err, service.ErrInDoubt) {
		t.Errorf("a write that did not land: got %+v", results)
	}
}
