package service

import (
	"iter"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// BookInfo is a book's row on the shelf.
type BookInfo struct {
	book.Head
	Nodes int
	// Active counts the nodes with status active that are not retired.
	Active int
	// UpdatedAt is the newest stamp of any node.
	UpdatedAt book.Time
}

// InfoOf returns the shelf row of a book.
func InfoOf(b *book.Book) BookInfo {
	totals := b.Totals(book.Root)
	return BookInfo{Head: b.Head(), Nodes: totals.Nodes, Active: totals.Active, UpdatedAt: totals.UpdatedAt}
}

// Delta brings a caller's copy of a book up to Head.
type Delta struct {
	Head book.Head
	// Whole is set, and Nodes holds every node, when the caller's version
	// (number and commit id) is not in the book's past. A store may also choose
	// it when that is cheaper than the changes.
	Whole bool
	Nodes []*book.Node
	// Changes are those after the caller's version, oldest first. Only their
	// Node and After need be set, and only each node's last need be there.
	Changes []book.Change
}

// Commit is one version of a book: who made it, and what changed.
//
// Version 1 is the book's beginning. Its changes, if it has any, are history
// that was moved in from another program: for display only, each with a time of
// its own, and Before and After may both be nil.
type Commit struct {
	Version book.Version
	At      book.Time
	Tool    string
	Author  string
	Changes []book.Change
}

// HistoryQuery selects changes. Bounds are inclusive, and zero is no bound.
type HistoryQuery struct {
	// Node is book.Root for the changes of all nodes and of the settings.
	Node                   book.ID
	Since, Until           book.Time
	FromVersion, ToVersion int64
	// NewestFirst sorts by version and then time, both descending; changes of
	// equal version and time stay in recorded order. Otherwise all do.
	NewestFirst   bool
	Offset, Limit int

	// The rest are hints, which a store may ignore.

	// MaxBytes, unless 0, lets the page end before its Limit, after the entry
	// that brings its states to about that size.
	MaxBytes int
	// PlacesOnly lets a node's states end after the title, and lets both be nil
	// if the node stayed in its place.
	PlacesOnly bool
}

// HistoryPage is part of a book's history.
type HistoryPage struct {
	Entries []Entry
	// Total counts the changes that match, whatever Offset and Limit.
	Total int
}

// Entry is a change together with the facts of its commit.
type Entry struct {
	book.Change
	Version int64
	Tool    string
	Author  string
}

// Usage is what a book holds at one version.
type Usage struct {
	Version                   book.Version
	Nodes, Entries, Snapshots int
}

// SnapshotInfo describes a snapshot. At is its key within the book.
type SnapshotInfo struct {
	At    book.Time
	Label string
	Bytes int64
}

// Snapshot is a snapshot with its content, in chunks small enough for one row each.
type Snapshot struct {
	SnapshotInfo
	Chunks [][]byte
}

// Archive is a whole book with its past. Both sequences are oldest first and
// never nil, and the last commit has the book's version.
type Archive struct {
	Book      *book.Book
	Commits   iter.Seq2[Commit, error]
	Snapshots iter.Seq2[Snapshot, error]
}

// Each adapts a slice to a sequence of an Archive.
func Each[T any](items []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}
