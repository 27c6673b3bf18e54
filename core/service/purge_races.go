package service

import (
	"context"
	"errors"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// checkNoPurge refuses to store what was read at one version, if a purge came after that.
func checkNoPurge(ctx context.Context, log Log, slug string, read book.Version) error {
	for number := read.Number + 1; ; number++ {
		commit, err := log.CommitAt(ctx, slug, number)
		switch {
		case errors.Is(err, fault.NotFound):
			return nil
		case err != nil:
			return err
		case commit.Tool == purgeTool:
			return fault.Conflict.Errorf("a text was purged from book '%s' just now, so this was not stored. Try again.", slug)
		}
	}
}

// dropUnpurgedVectors removes the vectors of b that were saved after a purge of their text.
func (s *Service) dropUnpurgedVectors(ctx context.Context, b *book.Book) error {
	if !errors.Is(checkNoPurge(ctx, s.store, b.Slug(), b.Version()), fault.Conflict) {
		return nil
	}
	current, err := s.Open(ctx, b.Slug())
	if err != nil {
		return err
	}
	if err := s.pruneVectors(ctx, current); err != nil {
		return err
	}
	return s.scrub(ctx, b.Slug())
}

// dropUnpurgedSnapshot removes a snapshot that was taken before a purge and saved after it.
func (s *Service) dropUnpurgedSnapshot(ctx context.Context, slug string, at book.Time) error {
	ctx = context.WithoutCancel(ctx)
	if err := s.store.DeleteSnapshot(ctx, slug, at); err != nil {
		return err
	}
	return s.scrub(ctx, slug)
}

func (s *Service) scrub(ctx context.Context, slug string) error {
	if store, found := Ability[Rewriter](ctx, s.store, slug); found {
		return store.Scrub(ctx)
	}
	return nil
}
