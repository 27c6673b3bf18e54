package storetest

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// sameNode does not tell an empty map or slice from none.
func sameNode(a, b *book.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.ID == b.ID && a.Version == b.Version && book.Differing(a, b) == 0
}

func sameChange(a, b book.Change) bool {
	return a.Action == b.Action && a.At == b.At && a.Node == b.Node && sameNode(a.Before, b.Before) && sameNode(a.After, b.After) &&
		reflect.DeepEqual(a.SettingsBefore, b.SettingsBefore) && reflect.DeepEqual(a.SettingsAfter, b.SettingsAfter)
}

func sameEntry(a, b service.Entry) bool {
	return a.Version == b.Version && a.Tool == b.Tool && a.Author == b.Author && sameChange(a.Change, b.Change)
}

func sameCommit(a, b service.Commit) bool {
	return a.Version == b.Version && a.At == b.At && a.Tool == b.Tool && a.Author == b.Author && slices.EqualFunc(a.Changes, b.Changes, sameChange)
}

func sameSnapshot(a, b service.Snapshot) bool {
	return a.SnapshotInfo == b.SnapshotInfo && slices.EqualFunc(a.Chunks, b.Chunks, bytes.Equal)
}

func show(value any) string {
	const most = 1500
	text, err := json.Marshal(value)
	if err != nil {
		return err.Error()
	}
	return string(text[:min(len(text), most)])
}

func equal[T comparable](f fixture, what string, got, want T) {
	f.Helper()
	if got != want {
		f.Errorf("%s:\n got %s\nwant %s", what, show(got), show(want))
	}
}

func equalLists[T any](f fixture, what string, got, want []T, same func(a, b T) bool) {
	f.Helper()
	if len(got) != len(want) {
		f.Errorf("%s: got %d, want %d", what, len(got), len(want))
	}
	for i := range min(len(got), len(want)) {
		if !same(got[i], want[i]) {
			f.Errorf("%s, at %d:\n got %s\nwant %s", what, i, show(got[i]), show(want[i]))
			return
		}
	}
}

func (f fixture) equalBooks(what string, got, want *book.Book) {
	f.Helper()
	equal(f, what+": head", got.Head(), want.Head())
	equalLists(f, what+": nodes", slices.Collect(got.Nodes()), slices.Collect(want.Nodes()), sameNode)
}

// caughtUp returns what a holder of have, which may be nil, makes of the log's answer.
func (f fixture) caughtUp(log service.Log, slug string, have *book.Book) (b *book.Book, delta service.Delta) {
	f.Helper()
	var version book.Version
	if have != nil {
		version = have.Version()
	}
	delta, err := log.CatchUp(f.Context(), slug, version)
	f.ok(err)
	switch {
	case delta.Whole:
		b, err = book.Build(delta.Head, delta.Nodes)
	case have == nil:
		f.Fatal("a caller with no copy was not sent the whole book")
	default:
		b, err = have.Advance(delta.Head, delta.Changes)
	}
	f.ok(err)
	return b, delta
}

func (f fixture) equalArchive(got service.Archive, want model) {
	f.Helper()
	f.equalBooks("exported book", got.Book, want.book)
	commits, err := collect(got.Commits)
	f.ok(err)
	equalLists(f, "exported commits", commits, want.commits, sameCommit)
	snapshots, err := collect(got.Snapshots)
	f.ok(err)
	equalLists(f, "exported snapshots", snapshots, want.snapshots, sameSnapshot)
}

// logHolds checks a book through every way that a log has to read it.
func (f fixture) logHolds(log service.Log, want model) {
	f.Helper()
	slug := want.book.Slug()
	loaded, _ := f.caughtUp(log, slug, nil)
	f.equalBooks("loaded book", loaded, want.book)

	page, err := log.History(f.Context(), slug, service.HistoryQuery{})
	f.ok(err)
	equalLists(f, "history", page.Entries, want.entries(), sameEntry)
	equal(f, "history total", page.Total, len(want.entries()))

	for _, c := range want.commits {
		got, err := log.CommitAt(f.Context(), slug, c.Version.Number)
		f.ok(err)
		if c.Changes = nil; !sameCommit(got, c) {
			f.Errorf("CommitAt:\n got %s\nwant %s", show(got), show(c))
		}
	}
	for _, number := range []int64{-1, 0, want.book.Version().Number + 1} {
		f.fails("CommitAt of no version", errorOf(log.CommitAt(f.Context(), slug, number)), fault.NotFound)
	}
}

// holds checks that the store has exactly these books, through every way to read them.
func (f fixture) holds(models ...model) {
	f.Helper()
	shelf, err := f.store.Books(f.Context())
	f.ok(err)
	equal(f, "books on the shelf", len(shelf), len(models))
	for _, want := range models {
		slug := want.book.Slug()
		if info := service.InfoOf(want.book); !slices.Contains(shelf, info) {
			f.Errorf("shelf:\n got %s\nwant it to hold %s", show(shelf), show(info))
		}
		usage, err := f.store.Usage(f.Context(), slug)
		f.ok(err)
		equal(f, "usage", usage, want.usage())
		f.logHolds(f.store, want)

		infos, err := f.store.Snapshots(f.Context(), slug)
		f.ok(err)
		var snapshots []service.Snapshot
		for _, info := range infos {
			s, err := f.store.LoadSnapshot(f.Context(), slug, info.At)
			f.ok(err)
			equal(f, "listed snapshot", info, s.SnapshotInfo)
			snapshots = append(snapshots, s)
		}
		equalLists(f, "snapshots", snapshots, want.snapshots, sameSnapshot)

		f.ok(f.store.Export(f.Context(), slug, func(a service.Archive) error {
			f.equalArchive(a, want)
			return nil
		}))
	}
}
