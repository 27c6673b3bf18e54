package postgres

import (
	"context"
	"database/sql"
	"errors"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// lock is held on a book's row until the transaction ends. Readers never wait for one.
type lock string

const (
	unlocked       lock = ""
	againstRemoval lock = "KEY SHARE"
	againstWriters lock = "NO KEY UPDATE" // as a commit takes it
	againstAll     lock = "UPDATE"
)

func findBook(ctx context.Context, db bun.IDB, slug string, held lock) (*bookRow, error) {
	row := new(bookRow)
	query := db.NewSelect().Model(row).Where("slug = ?", slug)
	if held != unlocked {
		query.For(string(held))
	}
	err := query.Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, errNoBook(slug)
	}
	return row, err
}

// Books implements service.Shelf.
func (s *Store) Books(ctx context.Context) ([]service.BookInfo, error) {
	return read(s, func(db bun.IDB) (books []service.BookInfo, err error) {
		var rows []bookRow
		err = db.NewSelect().Model(&rows).Scan(ctx)
		for _, row := range rows {
			books = append(books, row.info())
		}
		return books, err
	})
}

// Usage implements service.Shelf.
func (s *Store) Usage(ctx context.Context, slug string) (service.Usage, error) {
	return readBook(ctx, s, slug, func(db bun.IDB, _ int64) (service.Usage, error) { return usageOf(ctx, db, slug) })
}

func usageOf(ctx context.Context, db bun.IDB, slug string) (service.Usage, error) {
	row, err := findBook(ctx, db, slug, unlocked)
	if err != nil {
		return service.Usage{}, err
	}
	snapshots, err := db.NewSelect().Model((*snapshotRow)(nil)).Where("book = ?", row.ID).Count(ctx)
	return service.Usage{Version: row.head().Version, Nodes: row.NodeCount, Entries: int(row.EntryCount), Snapshots: int(snapshots)}, err
}

// Delete implements service.Shelf. It frees the book's space.
func (s *Store) Delete(ctx context.Context, slug string, seen service.Usage) error {
	err := s.updateBook(ctx, slug, againstAll, func(tx bun.IDB, bookID int64) error {
		usage, err := usageOf(ctx, tx, slug)
		if err != nil {
			return err
		}
		if usage != seen {
			return service.ErrStale
		}
		if err := emptyBook(ctx, tx, bookID); err != nil {
			return err
		}
		_, err = tx.NewDelete().Model(&bookRow{ID: bookID}).WherePK().Exec(ctx)
		return err
	})
	if err == nil && seen.Nodes+seen.Entries+seen.Snapshots > 0 {
		s.vacuumBooks(ctx)
	}
	return err
}

func emptyBook(ctx context.Context, tx bun.IDB, bookID int64) error {
	return deleteRows(ctx, tx, bookID, (*nodeRow)(nil), (*commitRow)(nil), (*changeRow)(nil), (*snapshotRow)(nil))
}

func deleteRows(ctx context.Context, tx bun.IDB, bookID int64, models ...any) error {
	for _, model := range models {
		if _, err := tx.NewDelete().Model(model).Where("book = ?", bookID).Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Locate implements service.Shelf.
func (s *Store) Locate(ctx context.Context, first, last book.ID) ([]string, error) {
	return read(s, func(db bun.IDB) ([]string, error) { return locate(ctx, db, first, last) })
}

// locate probes the primary key once for each book, which spares the nodes a second index.
func locate(ctx context.Context, db bun.IDB, first, last book.ID) (slugs []string, err error) {
	held := db.NewSelect().Model((*nodeRow)(nil)).Column("id").
		Where("book = b.id AND id BETWEEN ? AND ?", uuid{first}, uuid{last}).Order("id").Limit(1)
	err = db.NewSelect().Model((*bookRow)(nil)).Column("slug").Join("CROSS JOIN LATERAL (?) held", held).Scan(ctx, &slugs)
	return slugs, err
}
