package postgres

import (
	"context"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// lock is held on a book's row until the transaction ends. Readers never wait for one.
type lock string

const (
	unlocked       lock = ""
	againstRemoval lock = " FOR KEY SHARE"
	againstWriters lock = " FOR NO KEY UPDATE" // as a commit takes it
	againstAll     lock = " FOR UPDATE"
)

const selectBooks = "SELECT " + bookColumns + " FROM outline_books b"

func findBook(ctx context.Context, c *pool.Conn, slug string, held lock) (*bookRow, error) {
	rows, err := selectOfBook[bookRow](ctx, c, selectBooks+" WHERE slug = $1"+string(held), slug)
	if err != nil {
		return nil, err
	}
	return &rows[0], nil
}

// Books implements service.Shelf.
func (s *Store) Books(ctx context.Context) ([]service.BookInfo, error) {
	rows, err := read(ctx, s, func(c *pool.Conn) ([]bookRow, error) { return pool.Select[bookRow](ctx, c, selectBooks) })
	if err != nil {
		return nil, err
	}
	var books []service.BookInfo
	for _, row := range rows {
		books = append(books, row.info())
	}
	return books, nil
}

const selectUsage = `
	SELECT ` + bookColumns + `, (SELECT count(*) FROM outline_snapshots WHERE book = b.id) AS snapshots
	FROM outline_books b WHERE slug = $1`

type usageRow struct {
	bookRow
	Snapshots int
}

// Usage implements service.Shelf.
func (s *Store) Usage(ctx context.Context, slug string) (service.Usage, error) {
	return read(ctx, s, func(c *pool.Conn) (service.Usage, error) { return usageOf(ctx, c, slug) })
}

func usageOf(ctx context.Context, c *pool.Conn, slug string) (service.Usage, error) {
	rows, err := selectOfBook[usageRow](ctx, c, selectUsage, slug)
	if err != nil {
		return service.Usage{}, err
	}
	r := rows[0]
	return service.Usage{Version: r.head().Version, Nodes: r.NodeCount, Entries: int(r.ChangeCount), Snapshots: r.Snapshots}, nil
}

// Delete implements service.Shelf.
func (s *Store) Delete(ctx context.Context, slug string, seen service.Usage) error {
	return s.pool.Update(ctx, func(c *pool.Conn) error {
		row, err := findBook(ctx, c, slug, againstAll)
		if err != nil {
			return err
		}
		// Counted in a statement of its own, which sees what the lock waited for.
		usage, err := usageOf(ctx, c, slug)
		if err != nil {
			return err
		}
		if usage != seen {
			return service.ErrStale
		}
		if err := c.Exec(ctx, emptyBook, row.ID); err != nil {
			return err
		}
		return c.Exec(ctx, "DELETE FROM outline_books WHERE id = $1", row.ID)
	})
}

const emptyBook = `
	WITH nodes AS (DELETE FROM outline_nodes WHERE book = $1),
		commits AS (DELETE FROM outline_commits WHERE book = $1),
		changes AS (DELETE FROM outline_changes WHERE book = $1)
	DELETE FROM outline_snapshots WHERE book = $1`

// One probe of the primary key for each book spares the nodes a second index.
const selectHolders = `
	SELECT slug FROM outline_books b,
	LATERAL (SELECT FROM outline_nodes WHERE book = b.id AND id BETWEEN $1 AND $2 ORDER BY id LIMIT 1) held`

// Locate implements service.Shelf.
func (s *Store) Locate(ctx context.Context, first, last book.ID) ([]string, error) {
	return read(ctx, s, func(c *pool.Conn) ([]string, error) {
		return pool.Select[string](ctx, c, selectHolders, first.String(), last.String())
	})
}
