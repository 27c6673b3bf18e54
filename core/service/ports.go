package service

import (
	"context"
	"errors"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Store is all that the service needs from storage. A store holds no rules. Its
// methods are safe for concurrent use, within and across processes, and report
// failures with the kinds of package fault: NotFound for an unknown slug,
// Unavailable for a failing database or disk. Package storetest checks a store.
//
// A later ability will be a new interface beside these, never a new method.
type Store interface {
	Log
	Locker
	Shelf
	Snapshots
	Transfer
}

var (
	// ErrStale says that a book has left the version that a write expected.
	ErrStale = errors.New("the book has changed")
	// ErrInDoubt says that a connection was lost during a write, which may or
	// may not have landed.
	ErrInDoubt = errors.New("the connection to the database was lost during a write")
)

// Log is the sequence of commits that makes up each book.
type Log interface {
	// CatchUp returns what lies between have and the book's head, which includes
	// every commit acknowledged to anyone. When have is the head it costs one
	// small query.
	CatchUp(ctx context.Context, slug string, have book.Version) (Delta, error)

	// Commit stores c as the successor of base, or fails with ErrStale. In one
	// durable transaction it sets the book's row to head, writes each change's
	// After (removing the node where that is nil) and appends the history.
	Commit(ctx context.Context, base book.Version, head BookInfo, c Commit) error

	// CommitAt returns the commit that made a version, without its changes.
	// It fails with NotFound if there is none.
	CommitAt(ctx context.Context, slug string, number int64) (Commit, error)

	// History returns one page of a book's changes.
	History(ctx context.Context, slug string, q HistoryQuery) (HistoryPage, error)
}

// Locker lets a writer that lost a race take its turn.
type Locker interface {
	// Exclusively waits for the book's other writers, then keeps them waiting
	// while fn runs. fn uses only the given Log, and commits at most once. That
	// commit is durable when Exclusively returns nil. fn's error is returned as it is.
	Exclusively(ctx context.Context, slug string, fn func(Log) error) error
}

// Shelf is the set of books. None of its methods loads one.
type Shelf interface {
	// Books lists all books in any order.
	Books(ctx context.Context) ([]BookInfo, error)

	// Usage counts what deleting a book would remove.
	Usage(ctx context.Context, slug string) (Usage, error)

	// Delete removes a book with its history and snapshots. It fails with
	// ErrStale if the book's usage is no longer the one seen.
	Delete(ctx context.Context, slug string, seen Usage) error

	// Locate returns, in any order and once each, the slugs of the books that
	// hold a node whose id lies between first and last, inclusive.
	Locate(ctx context.Context, first, last book.ID) ([]string, error)
}

// Snapshots keeps whole copies of books, as bytes that the store does not read.
type Snapshots interface {
	// SaveSnapshot stores s under s.At, or under one millisecond after the
	// book's latest snapshot if that is later, and returns the key it used.
	SaveSnapshot(ctx context.Context, slug string, s Snapshot) (book.Time, error)

	// Snapshots lists a book's snapshots, oldest first.
	Snapshots(ctx context.Context, slug string) ([]SnapshotInfo, error)

	// LoadSnapshot, LabelSnapshot and DeleteSnapshot fail with NotFound for an unknown key.
	LoadSnapshot(ctx context.Context, slug string, at book.Time) (Snapshot, error)
	LabelSnapshot(ctx context.Context, slug string, at book.Time, label string) error
	DeleteSnapshot(ctx context.Context, slug string, at book.Time) error
}

// Transfer moves whole books in and out.
type Transfer interface {
	// Export calls fn with one consistent view of a book. The archive's
	// sequences can be read, one at a time, until fn returns.
	Export(ctx context.Context, slug string, fn func(Archive) error) error

	// Install stores a whole book in one durable transaction; it is also how a
	// book is created. If the slug exists it fails with Conflict, or with replace
	// deletes the old book in that same transaction.
	Install(ctx context.Context, a Archive, replace bool) error
}
