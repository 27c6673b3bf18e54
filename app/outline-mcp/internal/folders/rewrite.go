package folders

import (
	"context"
	"errors"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

var (
	_ service.Rewriter     = (*Store)(nil)
	_ service.FileSearcher = (*Store)(nil)
)

// Rewrite implements service.Rewriter. It changes the notes' files and the mirror
// together. Like any write, it is refused if a document would have to change.
func (s *Store) Rewrite(ctx context.Context, slug string, r service.Rewrite) error {
	if slug != s.files.Slug {
		return errNoBook(slug)
	}
	return s.locked(ctx, func(l *lockedLog) error {
		contents, err := l.follow(ctx)
		if err != nil {
			return err
		}
		mirror, err := s.mirror.onDisk(ctx)
		if err != nil {
			return err
		}
		before := s.book
		after, commit, err := r.Next(before)
		if err != nil {
			return err
		}
		r.Next = func(*book.Book) (*book.Book, service.Commit, error) { return after, commit, nil }
		rewrite := func() error { return mirror.Rewrite(ctx, slug, r) }
		if err := s.files.Write(contents, before, after, asTheFilesSee(before, commit.Changes), rewrite); err != nil {
			return err
		}
		s.book = after
		_, _ = l.follow(ctx) // the write stands; this only spares the next call the work
		return nil
	})
}

// asTheFilesSee returns the changes from what the files hold. Those of a rewrite start from the rewritten past.
func asTheFilesSee(before *book.Book, changes []book.Change) []book.Change {
	changes = slices.Clone(changes)
	for i, c := range changes {
		changes[i].Before = before.Node(c.Node)
	}
	return slices.DeleteFunc(changes, func(c book.Change) bool {
		return c.Node == book.Root && *c.SettingsAfter == before.Head().Settings
	})
}

// Scrub implements service.Rewriter. It also removes the copies of the files that save parsing.
func (s *Store) Scrub(ctx context.Context) error {
	return s.locked(ctx, func(*lockedLog) error {
		mirror, err := s.mirror.onDisk(ctx)
		if err != nil {
			return err
		}
		return errors.Join(s.files.Forget(), mirror.Scrub(ctx))
	})
}

// SearchFiles implements service.FileSearcher.
func (s *Store) SearchFiles(ctx context.Context, index func(string) int) (places []string, err error) {
	err = s.inTurn(ctx, func() (err error) {
		places, err = s.files.Search(ctx, index)
		return err
	})
	return places, err
}

// Namesakes returns the mirror and its other books: this folder as it was opened under other slugs.
func (s *Store) Namesakes(ctx context.Context) (mirror service.Store, slugs []string, err error) {
	if mirror, err = s.current(ctx); err != nil {
		return nil, nil, err
	}
	books, err := mirror.Books(ctx)
	for _, b := range books {
		if b.Slug != s.files.Slug {
			slugs = append(slugs, b.Slug)
		}
	}
	return mirror, slugs, err
}
