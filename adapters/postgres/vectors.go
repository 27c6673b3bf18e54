package postgres

import (
	"bytes"
	"context"
	"slices"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/core/meaning"
	"github.com/outlinemcp/outline-mcp/core/service"
)

var _ service.Vectors = (*Store)(nil)

type vectorRow struct {
	bun.BaseModel `bun:"table:outline_vectors"`

	Book         int64
	Model        string
	Hash, Vector []byte
}

func (r vectorRow) key() (key meaning.Key) {
	copy(key[:], r.Hash)
	return key
}

// vectorsAtOnce bounds the size of a statement.
const vectorsAtOnce = 500

// LoadVectors implements service.Vectors.
func (s *Store) LoadVectors(ctx context.Context, slug, model string, keys []meaning.Key) (map[meaning.Key]meaning.Vector, error) {
	return readBook(ctx, s, slug, func(db bun.IDB, bookID int64) (map[meaning.Key]meaning.Vector, error) {
		vectors := map[meaning.Key]meaning.Vector{}
		var rows []vectorRow
		query := db.NewSelect().Model(&rows).Column("hash", "vector").Where("book = ? AND model = ?", bookID, model)
		if keys != nil {
			hashes := [][]byte{{}} // an empty list would be no SQL
			for _, key := range keys {
				hashes = append(hashes, key[:])
			}
			query = query.Where("hash IN (?)", bun.List(hashes))
		}
		err := query.Scan(ctx)
		for _, row := range rows {
			vectors[row.key()] = row.Vector
		}
		return vectors, err
	})
}

// SaveVectors implements service.Vectors. The book's writers do not wait for it.
func (s *Store) SaveVectors(ctx context.Context, slug, model string, vectors map[meaning.Key]meaning.Vector) error {
	return s.updateBook(ctx, slug, againstRemoval, func(tx bun.IDB, bookID int64) error {
		var rows []vectorRow
		for key, vector := range vectors {
			rows = append(rows, vectorRow{Book: bookID, Model: model, Hash: key[:], Vector: append([]byte{}, vector...)}) // nil would be NULL
		}
		// Two processes that insert in one order cannot deadlock.
		slices.SortFunc(rows, func(a, b vectorRow) int { return bytes.Compare(a.Hash, b.Hash) })
		for some := range slices.Chunk(rows, vectorsAtOnce) {
			if _, err := tx.NewInsert().Model(&some).On("CONFLICT DO NOTHING").Returning("NULL").Exec(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// PruneVectors implements service.Vectors.
func (s *Store) PruneVectors(ctx context.Context, slug string, keep map[meaning.Key]bool) error {
	return s.updateBook(ctx, slug, againstRemoval, func(tx bun.IDB, bookID int64) error {
		var rows []vectorRow
		if err := tx.NewSelect().Model(&rows).Distinct().Column("hash").Where("book = ?", bookID).Order("hash").Scan(ctx); err != nil {
			return err
		}
		var unwanted [][]byte
		for _, row := range rows {
			if !keep[row.key()] {
				unwanted = append(unwanted, row.Hash)
			}
		}
		for some := range slices.Chunk(unwanted, vectorsAtOnce) {
			if _, err := tx.NewDelete().Model((*vectorRow)(nil)).Where("book = ? AND hash IN (?)", bookID, bun.List(some)).Exec(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}
