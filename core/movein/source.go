// Package movein brings whole books into a store, with their history and
// snapshots: from another store, or from the formats of the Rust outline-mcp,
// called the original here. Each book is written in one transaction, read back
// and compared.
package movein

import (
	"context"
	"iter"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Source reads books that the original stored. It only reads: it neither checks
// nor repairs what it finds.
type Source interface {
	// Names lists the books in any order. A name need not be a valid slug.
	Names(ctx context.Context) ([]string, error)

	// Read calls fn with one book, whose sequences can be read, one at a time,
	// until fn returns. It returns fn's error, or NotFound for an unknown name.
	Read(ctx context.Context, name string, fn func(Original) error) error
}

// Original is a book as the original stored it. An error in a sequence fails the book.
type Original struct {
	Book StoredBook
	// History is in recorded order.
	History iter.Seq2[Event, error]
	// Snapshots are oldest first.
	Snapshots iter.Seq2[StoredSnapshot, error]
}

// Event is an entry of the original's history.
type Event struct {
	// Node is nil for a book_update, and where the original recorded none.
	Node   *book.ID
	Action book.Action
	At     book.Time
	// Before and After are the JSON of a StoredNode or, for a book_update, of the
	// book's settings. Empty or null means none.
	Before, After []byte
}

// StoredSnapshot is a snapshot of the original. One that cannot be read is
// reported and left out.
type StoredSnapshot struct {
	At    book.Time
	Label string
	// Where names it in a report, by default by its time.
	Where string
	// JSON is that of a StoredBook, unless Err says why it could not be had.
	JSON []byte
	Err  error
}
