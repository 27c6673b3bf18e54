package service

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// BookChoice holds all that may say which book a call means, strongest first.
type BookChoice struct {
	// Named is a slug, outline:SLUG or a shelf number.
	Named string
	// Refs are the call's node references, of which outline:SLUG/UUID names a book.
	Refs []string
	// Selected is a slug that was chosen earlier.
	Selected string
	// Default, unless nil, gives a name like Named, or "".
	Default func() (string, error)
	// Also, unless nil, names the further layers: books that are read with the default one.
	Also func() ([]string, error)
}

// Name returns the name that the choice comes to, or "". It needs no store.
func (c BookChoice) Name() (string, error) {
	if name := cmp.Or(c.given(), c.Selected); name != "" || c.Default == nil {
		return name, nil
	}
	return c.Default()
}

func (c BookChoice) given() string {
	name := c.Named
	for _, ref := range c.Refs {
		if name == "" && strings.Contains(ref, "outline:") {
			name = book.ParseReference(ref).Slug
		}
	}
	return name
}

// ImpliedBook returns the slug that a choice comes to, or "" if it names no book.
func (s *Service) ImpliedBook(ctx context.Context, c BookChoice) (string, error) {
	if c.given() == "" && c.Selected != "" {
		return c.Selected, nil // never a shelf number, even if that book is gone
	}
	name, err := c.Name()
	if name == "" || err != nil {
		return "", err
	}
	return s.SlugOf(ctx, name)
}

// ChooseBook is ImpliedBook for a call that needs a book. Ids may lead it to a further layer.
func (s *Service) ChooseBook(ctx context.Context, c BookChoice) (string, error) {
	slug, err := s.layerOfIDs(ctx, c)
	if slug == "" && err == nil {
		slug, err = s.ImpliedBook(ctx, c)
	}
	if slug != "" || err != nil {
		return slug, err
	}
	books, err := s.Shelf(ctx)
	if err != nil {
		return "", err
	}
	err = fault.Invalid.Errorf("No book selected. %s", ListSlugs(books))
	if len(books) == 0 {
		return "", fault.CreateBook.After(err)
	}
	return "", fault.NameBook.After(err)
}

// OpenChosen opens the book that ChooseBook names.
func (s *Service) OpenChosen(ctx context.Context, c BookChoice) (*book.Book, error) {
	slug, err := s.ChooseBook(ctx, c)
	if err != nil {
		return nil, err
	}
	return s.Open(ctx, slug)
}

// BooksToWorkOn yields the book that a choice names or, if it names none, each
// book of the shelf. Archived ones are then left out unless asked for.
func (s *Service) BooksToWorkOn(ctx context.Context, c BookChoice, archived bool) iter.Seq2[*book.Book, error] {
	return s.booksInOrder(ctx, c, archived, slices.Clone)
}

func (s *Service) booksInOrder(ctx context.Context, c BookChoice, archived bool, order func([]BookInfo) []BookInfo) iter.Seq2[*book.Book, error] {
	return func(yield func(*book.Book, error) bool) {
		slug, err := s.ImpliedBook(ctx, c)
		if err == nil && slug != "" {
			yield(s.Open(ctx, slug))
			return
		}
		var shelf []BookInfo
		if err == nil {
			shelf, err = s.Shelf(ctx)
		}
		if err != nil {
			yield(nil, err)
			return
		}
		shelf = order(slices.DeleteFunc(shelf, func(info BookInfo) bool { return info.Archived && !archived }))
		var ahead map[string]*book.Book
		for i, info := range shelf {
			if ahead == nil && !s.isCached(info) {
				ahead = s.openTogether(ctx, s.notCached(shelf[i:]))
			}
			b, err := s.openListed(ctx, info, ahead[info.Slug])
			if errors.Is(err, fault.NotFound) {
				continue // deleted meanwhile
			}
			if !yield(b, err) || err != nil {
				return
			}
		}
	}
}

// openListed saves a book its query if it was just opened, or is warm at the version that the shelf named.
func (s *Service) openListed(ctx context.Context, info BookInfo, opened *book.Book) (*book.Book, error) {
	warm := s.cache.acquire(info.Slug)
	defer s.cache.release(warm)
	if opened != nil {
		warm.publish(nil, opened) // it may have been evicted since
		return opened, nil
	}
	if b := warm.book.Load(); b != nil && b.Version() == info.Version {
		return b, nil
	}
	return warm.current(ctx, s.store)
}
