package sqlite

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/service"
)

var _ service.Vectors = (*Store)(nil)

const selectVectors = `
SELECT hash, vector FROM vectors
WHERE vector_set = (SELECT vector_set FROM vector_sets WHERE book = ? AND model = ?)`

func keyOf(r row) meaning.Key { return meaning.Key(r.id(0)) }

// LoadVectors implements service.Vectors.
func (s *Store) LoadVectors(ctx context.Context, slug, model string, keys []meaning.Key) (map[meaning.Key]meaning.Vector, error) {
	vectors := map[meaning.Key]meaning.Vector{}
	take := func(r row) error { //nolint:unparam // query takes this type.
		vectors[keyOf(r)] = column[[]byte](r, 1)
		return nil
	}
	err := s.read(ctx, onBook(ctx, slug, func(c *conn, b shelved) error {
		if keys == nil {
			return c.query(ctx, take, selectVectors, b.key, model)
		}
		for _, key := range keys {
			if err := c.query(ctx, take, selectVectors+" AND hash = ?", b.key, model, key[:]); err != nil {
				return err
			}
		}
		return nil
	}))
	return vectors, err
}

// SaveVectors implements service.Vectors.
func (s *Store) SaveVectors(ctx context.Context, slug, model string, vectors map[meaning.Key]meaning.Vector) error {
	const insert = `
INSERT OR IGNORE INTO vectors (vector_set, hash, vector)
SELECT vector_set, ?, coalesce(?, x'') FROM vector_sets WHERE book = ? AND model = ?`
	return s.write(ctx, onBook(ctx, slug, func(c *conn, b shelved) error {
		if err := c.exec(ctx, "INSERT OR IGNORE INTO vector_sets (book, model) VALUES (?, ?)", b.key, model); err != nil {
			return err
		}
		for key, vector := range vectors {
			if err := c.exec(ctx, insert, key[:], []byte(vector), b.key, model); err != nil {
				return err
			}
		}
		return nil
	}))
}

// PruneVectors implements service.Vectors.
func (s *Store) PruneVectors(ctx context.Context, slug string, keep map[meaning.Key]bool) error {
	return s.write(ctx, onBook(ctx, slug, func(c *conn, b shelved) error {
		var unwanted []int64
		err := c.query(ctx, func(r row) error {
			if !keep[keyOf(r)] {
				unwanted = append(unwanted, r.int64(1))
			}
			return nil
		}, "SELECT hash, vectors.rowid FROM vector_sets JOIN vectors USING (vector_set) WHERE book = ?", b.key)
		if err != nil {
			return err
		}
		for _, rowID := range unwanted {
			if err := c.exec(ctx, "DELETE FROM vectors WHERE rowid = ?", rowID); err != nil {
				return err
			}
		}
		return nil
	}))
}
