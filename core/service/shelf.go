package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Shelf lists the caller's books, sorted bytewise by slug. A book's shelf number is its
// index plus one.
func (s *Service) Shelf(ctx context.Context) ([]BookInfo, error) {
	books, err := s.store.Books(ctx)
	books = slices.DeleteFunc(books, func(b BookInfo) bool { return !Sees(ctx, b.Slug) })
	slices.SortFunc(books, func(a, b BookInfo) int { return strings.Compare(a.Slug, b.Slug) })
	return books, err
}

// SlugOf reads a book's name: a slug, outline:SLUG or a shelf number. An existing
// slug beats a number. Only a number is checked against the store.
func (s *Service) SlugOf(ctx context.Context, name string) (string, error) {
	name = strings.TrimPrefix(strings.TrimSpace(name), "outline:")
	number, err := strconv.ParseUint(name, 10, 31)
	if err != nil {
		return name, book.CheckSlug(name)
	}
	books, err := s.Shelf(ctx)
	switch {
	case err != nil:
		return "", err
	case slices.ContainsFunc(books, func(b BookInfo) bool { return b.Slug == name }):
		return name, nil
	case number < 1 || int(number) > len(books):
		return "", fault.NotFound.Errorf("Shelf number %d is out of range. %s", number, ListSlugs(books))
	}
	return books[number-1].Slug, nil
}

// ListSlugs names the books in one sentence, for a refusal.
func ListSlugs(books []BookInfo) string {
	const most = 50
	if len(books) == 0 {
		return "The shelf is empty."
	}
	var slugs []string
	for _, b := range books[:min(most, len(books))] {
		slugs = append(slugs, b.Slug)
	}
	if len(books) > most {
		slugs = append(slugs, fmt.Sprintf("and %d more (see shelf)", len(books)-most))
	}
	return "Books: " + strings.Join(slugs, ", ") + "."
}

// explainMissing rewords a store's NotFound for a slug, so that all stores answer alike.
func (s *Service) explainMissing(ctx context.Context, slug string, err error) error {
	if fault.KindOf(err) != fault.NotFound {
		return err
	}
	books, listErr := s.Shelf(ctx)
	if listErr != nil {
		return err
	}
	if !Sees(ctx, slug) {
		// Unnamed, since the slug may come from the server's settings rather than from the caller.
		return fault.NotFound.Errorf("Book not found. %s", ListSlugs(books))
	}
	err = fault.NotFound.Errorf("Book '%s' not found: it was never created or no longer exists. %s", slug, ListSlugs(books))
	if len(books) == 0 {
		return fault.CreateBook.After(err)
	}
	return err
}

// Create shelves b, with the nodes it has, as version 1 of a new book. Of w it
// reads Tool and Actor.
func (s *Service) Create(ctx context.Context, w Write, b *book.Book) error {
	if b.Version().Number != 1 {
		return fault.Invalid.Errorf("a new book must be at version 1: make it with book.New, then edit it with Write")
	}
	if caller, _ := CallerOf(ctx); !Sees(ctx, b.Slug()) {
		return fault.Forbidden.Errorf("this caller may create only these books: %s", strings.Join(caller.Books, ", "))
	}
	if err := cmp.Or(CheckWritable(ctx), checkWritableBook(ctx, b.Slug()), completeActor(ctx, b.Slug(), &w.Actor)); err != nil {
		return err
	}
	first := Commit{Version: b.Version(), At: s.Now(), Tool: w.Tool, Author: w.Actor.Name}
	archive := Archive{Book: b, Commits: Each([]Commit{first}), Snapshots: Each[Snapshot](nil)}
	err := s.store.Install(ctx, archive, false)
	if errors.Is(err, ErrInDoubt) {
		err = retryWhileDown(ctx, err, func() error {
			err := s.store.Install(ctx, archive, false)
			if !errors.Is(err, fault.Conflict) {
				return err
			}
			if landed, lookErr := s.store.CommitAt(ctx, b.Slug(), 1); lookErr != nil || landed.Version == b.Version() {
				return lookErr
			}
			return err
		})
	}
	if errors.Is(err, fault.Conflict) {
		return fault.Advice{Step: fault.UseOtherBook, Book: b.Slug()}.After(fault.Conflict.Errorf("Book '%s' already exists. Choose another slug, or use that book.", b.Slug()))
	}
	return err
}

// Delete removes a book with its history and snapshots, and returns what it
// held. Unless it is empty that needs force. Of w it reads Slug, Actor and DryRun.
func (s *Service) Delete(ctx context.Context, w Write, force bool) (Usage, error) {
	if err := s.admit(ctx, &w); err != nil {
		return Usage{}, err
	}
	usage, err := s.store.Usage(ctx, w.Slug)
	if err != nil {
		return Usage{}, s.explainMissing(ctx, w.Slug, err)
	}
	if w.Actor.Guarded {
		// Opened after the count, so that a later write fails the delete below.
		b, err := s.Open(ctx, w.Slug)
		if err == nil {
			err = b.CheckDeletable(w.Actor)
		}
		if err != nil {
			return Usage{}, err
		}
	}
	if w.DryRun {
		return usage, nil
	}
	if !force && usage.Nodes+usage.Entries+usage.Snapshots > 0 {
		return Usage{}, fault.ChangeBook.After(fault.Conflict.Errorf("Book '%s' is not empty: %s. Pass force: true to delete it for good, or archive it.", w.Slug, usage))
	}
	err = s.store.Delete(ctx, w.Slug, usage)
	if errors.Is(err, ErrStale) {
		return Usage{}, fault.Conflict.Errorf("Book '%s' was written to just now, so it was not deleted. Look at it again first.", w.Slug)
	}
	warm := s.cache.acquire(w.Slug)
	warm.book.Store(nil)
	s.cache.release(warm)
	return usage, s.explainMissing(ctx, w.Slug, err)
}

func (u Usage) String() string {
	return fmt.Sprintf("%d nodes, %d history entries, %d snapshots", u.Nodes, u.Entries, u.Snapshots)
}
