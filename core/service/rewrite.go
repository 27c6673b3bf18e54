package service

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Rewriter is the optional ability to change a book's past, which Purge needs.
// Its values must be comparable, as pointers are. storetest.RunRewriter checks it.
type Rewriter interface {
	// Rewrite stores r.Apply of a book in its place, in one durable transaction.
	// Writers, and those who save a snapshot, wait and then find the new book.
	Rewrite(ctx context.Context, slug string, r Rewrite) error

	// Scrub clears what the store's files keep of replaced data, as far as it can.
	Scrub(ctx context.Context) error
}

// Rewrite says what becomes of a book. Versions and the keys of snapshots stay as they are.
type Rewrite struct {
	// Next returns the book's successor, and the commit that leads there. It is called once.
	Next     func(*book.Book) (*book.Book, Commit, error)
	Commit   func(Commit) Commit
	Snapshot func(Snapshot) (Snapshot, error)
}

// Apply returns the rewritten archive, which reads old as it is read.
func (r Rewrite) Apply(old Archive) (Archive, error) {
	next, last, err := r.Next(old.Book)
	if err != nil {
		return Archive{}, err
	}
	commits := func(yield func(Commit, error) bool) {
		for commit, err := range old.Commits {
			if !yield(r.Commit(commit), err) || err != nil {
				return
			}
		}
		yield(last, nil)
	}
	snapshots := func(yield func(Snapshot, error) bool) {
		for snapshot, err := range old.Snapshots {
			if err == nil {
				snapshot, err = r.Snapshot(snapshot)
			}
			if !yield(snapshot, err) || err != nil {
				return
			}
		}
	}
	return Archive{Book: next, Commits: commits, Snapshots: snapshots}, nil
}

// FileSearcher is the ability of a store that keeps a book as files, to look into
// all of them. They may hold more than the book's nodes do.
type FileSearcher interface {
	// SearchFiles returns PATH:LINE for each file in which index finds something, or PATH if that is in its name.
	SearchFiles(ctx context.Context, index func(text string) int) ([]string, error)
}
