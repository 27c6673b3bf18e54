package memory

import (
	"context"
	"maps"

	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/service"
)

var _ service.Vectors = (*Store)(nil)

// vectorSets holds a book's vectors by model.
type vectorSets map[string]map[meaning.Key]meaning.Vector

// LoadVectors implements service.Vectors.
func (s *Store) LoadVectors(ctx context.Context, slug, model string, keys []meaning.Key) (map[meaning.Key]meaning.Vector, error) {
	vectors := map[meaning.Key]meaning.Vector{}
	err := s.read(ctx, slug, func(b *shelved) error {
		if keys == nil {
			maps.Copy(vectors, b.vectors[model])
		}
		for _, key := range keys {
			if vector, found := b.vectors[model][key]; found {
				vectors[key] = vector
			}
		}
		return nil
	})
	return vectors, err
}

// SaveVectors implements service.Vectors.
func (s *Store) SaveVectors(ctx context.Context, slug, model string, vectors map[meaning.Key]meaning.Vector) error {
	return s.write(ctx, slug, func(b *shelved) error {
		if b.vectors == nil {
			b.vectors = vectorSets{}
		}
		if b.vectors[model] == nil {
			b.vectors[model] = map[meaning.Key]meaning.Vector{}
		}
		for key, vector := range vectors {
			if _, found := b.vectors[model][key]; !found {
				b.vectors[model][key] = vector
			}
		}
		return nil
	})
}

// PruneVectors implements service.Vectors.
func (s *Store) PruneVectors(ctx context.Context, slug string, keep map[meaning.Key]bool) error {
	return s.write(ctx, slug, func(b *shelved) error {
		for _, vectors := range b.vectors {
			maps.DeleteFunc(vectors, func(key meaning.Key, _ meaning.Vector) bool { return !keep[key] })
		}
		return nil
	})
}
