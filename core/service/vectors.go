package service

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/meaning"
)

// Vectors is the optional ability to keep what a model made of a book's passages.
// They are derived data: saving them makes no version, no export holds them, and
// they go with their book. Without it, each process computes its own.
// storetest.RunVectors checks it.
type Vectors interface {
	// LoadVectors returns those of the keys that the model has a vector for, or with nil keys all.
	LoadVectors(ctx context.Context, slug, model string, keys []meaning.Key) (map[meaning.Key]meaning.Vector, error)

	// SaveVectors adds vectors, and keeps those that are there already.
	SaveVectors(ctx context.Context, slug, model string, vectors map[meaning.Key]meaning.Vector) error

	// PruneVectors removes the vectors, of every model, whose keys are not in keep.
	PruneVectors(ctx context.Context, slug string, keep map[meaning.Key]bool) error
}

// DeleteVectors removes all of a book's vectors from the store.
func (s *Service) DeleteVectors(ctx context.Context, slug string) error {
	if err := s.checkWrite(ctx, slug); err != nil {
		return err
	}
	store, keeps := Ability[Vectors](ctx, s.store, slug)
	if !keeps {
		return nil
	}
	return store.PruneVectors(ctx, slug, nil)
}

// pruneVectors removes from the store the vectors of text that b does not hold.
func (s *Service) pruneVectors(ctx context.Context, b *book.Book) error {
	store, keeps := Ability[Vectors](ctx, s.store, b.Slug())
	if !keeps {
		return nil
	}
	keep := make(map[meaning.Key]bool, b.Len())
	for n := range b.Nodes() {
		for _, passage := range meaning.Passages(n) {
			keep[passage.Key()] = true
		}
	}
	return store.PruneVectors(ctx, b.Slug(), keep)
}
