package movein

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Options say what to move, and how. The zero value moves every book.
type Options struct {
	// Slug names the one book to move, as the source does or by the slug it gets.
	Slug string
	// Replace lets a book take the place of one with its slug.
	Replace bool
	// Tool and Author are recorded as the makers of an imported book's version 1.
	Tool, Author string
	// Progress, if set, is told each step as it begins, such as "notes (2 of 5): writing".
	Progress func(step string)
}

// Import returns the books of the original as a sequence that moves one at each
// step, in the order of their names. One that fails does not stop the rest.
func Import(ctx context.Context, from Source, to service.Transfer, options Options) (iter.Seq[Result], error) {
	if err := service.CheckWritable(ctx); err != nil {
		return nil, err
	}
	if err := book.CheckText("author", options.Author); err != nil {
		return nil, err
	}
	names, err := from.Names(ctx)
	if err != nil {
		return nil, err
	}
	read := func(name string, r *Result, fn func(service.Archive) error) error {
		return from.Read(ctx, name, func(o Original) error {
			version := book.Version{Number: 1, Commit: book.NewID()}
			a, err := archiveOf(o, service.Commit{Version: version, At: book.TimeOf(time.Now()), Tool: options.Tool, Author: options.Author}, r)
			if err != nil {
				return err
			}
			return fn(a)
		})
	}
	return mover{options, read, to}.all(ctx, names)
}

// Copy is Import for the books of another store. They keep their versions, so
// their commits can still be undone.
func Copy(ctx context.Context, from service.Store, to service.Transfer, options Options) (iter.Seq[Result], error) {
	if err := service.CheckWritable(ctx); err != nil {
		return nil, err
	}
	books, err := from.Books(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, b := range books {
		names = append(names, b.Slug)
	}
	read := func(name string, _ *Result, fn func(service.Archive) error) error { return from.Export(ctx, name, fn) }
	return mover{options, read, to}.all(ctx, names)
}

type mover struct {
	Options
	read func(name string, r *Result, fn func(service.Archive) error) error
	to   service.Transfer
}

func (m mover) all(ctx context.Context, names []string) (iter.Seq[Result], error) {
	names, slugs := m.choose(names)
	if len(names) == 0 {
		return nil, fault.NotFound.Errorf("the source holds no books: check that it is the right one")
	}
	return func(yield func(Result) bool) {
		for i, name := range names {
			r := Result{Slug: slugs[name]}
			if r.Slug != name {
				r.Repairs = []string{fmt.Sprintf("%s is not a valid slug; now %s", book.Quote(name), r.Slug)}
			}
			r.Err = m.one(ctx, name, &r, func(step string) {
				if m.Progress != nil {
					m.Progress(fmt.Sprintf("%s (%d of %d): %s", r.Slug, i+1, len(names), step))
				}
			})
			if !yield(r) {
				return
			}
		}
	}, nil
}

// choose returns the names to move. Slugs are dealt among all the names, so a
// book gets the same one when it is moved alone.
func (m mover) choose(names []string) (chosen []string, slugs map[string]string) {
	slugs = slugsFor(names)
	if m.Slug == "" {
		return slices.Sorted(slices.Values(names)), slugs
	}
	for name, slug := range slugs {
		if name == m.Slug || slug == m.Slug {
			return []string{name}, slugs
		}
	}
	// The source may be able to read a book that it does not list.
	return []string{m.Slug}, slugsFor(append(names, m.Slug))
}

func (m mover) one(ctx context.Context, name string, r *Result, begin func(step string)) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	begin("reading")
	var sent *digest
	var version book.Version
	err := m.read(name, r, func(a service.Archive) (err error) {
		if a, sent, err = watch(a); err != nil {
			return err
		}
		begin("writing " + report.Count(sent.Nodes, "node"))
		version = a.Book.Version()
		if err = m.to.Install(ctx, a, m.Replace); fault.KindOf(err) == fault.Conflict {
			return fault.Conflict.Errorf("book '%s' already exists: pass --replace to replace it with its history and snapshots", r.Slug)
		}
		return err
	})
	// Reading back tells whether a write in doubt has landed.
	doubt := errors.Is(err, service.ErrInDoubt) && sent != nil
	if err != nil && !doubt {
		return err
	}

	begin("reading back")
	stored, head, readErr := m.readBack(ctx, r.Slug)
	switch {
	case doubt && (readErr != nil || head != version):
		return fmt.Errorf("the book is either stored whole or not at all; run this again: %w", err)
	case readErr != nil:
		return fmt.Errorf("the book was stored, but could not be read back: %w", readErr)
	case head != version:
		return fault.Conflict.Errorf("the book was stored, but changed by another writer before it could be compared")
	}
	r.Source, r.Stored, r.SameHash = sent.Counts, stored.Counts, sent.hash() == stored.hash()
	r.Source.Snapshots += len(r.Unreadable)
	return nil
}

func (m mover) readBack(ctx context.Context, slug string) (d *digest, head book.Version, err error) {
	err = m.to.Export(ctx, slug, func(a service.Archive) (err error) {
		if a, d, err = watch(a); err != nil {
			return err
		}
		head = a.Book.Version()
		if err := drain(a.Commits); err != nil {
			return err
		}
		return drain(a.Snapshots)
	})
	return d, head, err
}
