package sqlite

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// shelved is a row of books.
type shelved struct {
	service.BookInfo
	key     int64
	entries int
}

const (
	headColumns = "b.title, b.max_depth, b.archived, b.version, b.commit_id, b.review_rules"
	selectBooks = "SELECT " + headColumns + ", b.slug, b.book, b.nodes, b.active, b.entries, b.updated_at FROM books b"
)

// headOf reads a row that starts with headColumns.
func headOf(slug string, r row) book.Head {
	return book.Head{
		Slug:     slug,
		Settings: book.Settings{Title: r.text(0), MaxDepth: r.int(1), Archived: r.int(2) != 0, ReviewRules: r.int(5) != 0},
		Version:  book.Version{Number: r.int64(3), Commit: r.id(4)},
	}
}

func shelvedOf(r row) shelved {
	info := service.BookInfo{Head: headOf(r.text(6), r), Nodes: r.int(8), Active: r.int(9), UpdatedAt: r.time(11)}
	return shelved{BookInfo: info, key: r.int64(7), entries: r.int(10)}
}

func (c *conn) book(ctx context.Context, slug string) (shelved, error) {
	r, err := c.one(ctx, selectBooks+" WHERE slug = ?", slug)
	if err != nil {
		return shelved{}, err
	}
	if r == nil {
		return shelved{}, errNoBook(slug)
	}
	return shelvedOf(r), nil
}

// onBook narrows a visit of the database to one book.
func onBook(ctx context.Context, slug string, fn func(*conn, shelved) error) func(*conn) error {
	return func(c *conn) error {
		b, err := c.book(ctx, slug)
		if err != nil {
			return err
		}
		return fn(c, b)
	}
}

// Books implements service.Shelf.
func (s *Store) Books(ctx context.Context) (books []service.BookInfo, err error) {
	err = s.latest().query(ctx, func(r row) error {
		books = append(books, shelvedOf(r).BookInfo)
		return nil
	}, selectBooks)
	return books, err
}

// Usage implements service.Shelf.
func (s *Store) Usage(ctx context.Context, slug string) (usage service.Usage, err error) {
	err = s.read(ctx, onBook(ctx, slug, func(c *conn, b shelved) error {
		usage, err = c.usage(ctx, b)
		return err
	}))
	return usage, err
}

func (c *conn) usage(ctx context.Context, b shelved) (service.Usage, error) {
	r, err := c.one(ctx, "SELECT count(*) FROM snapshots WHERE book = ?", b.key)
	if err != nil {
		return service.Usage{}, err
	}
	return service.Usage{Version: b.Version, Nodes: b.Nodes, Entries: b.entries, Snapshots: r.int(0)}, nil
}

// Delete implements service.Shelf. It gives the book's space back to the disk.
func (s *Store) Delete(ctx context.Context, slug string, seen service.Usage) error {
	err := s.write(ctx, onBook(ctx, slug, func(c *conn, b shelved) error {
		usage, err := c.usage(ctx, b)
		if err != nil {
			return err
		}
		if usage != seen {
			return service.ErrStale
		}
		return c.inBulk(ctx, func() error { return c.remove(ctx, b) })
	}))
	if err == nil {
		s.shrink(ctx)
	}
	return err
}

// remove deletes a book, and by cascade all that belongs to it.
func (c *conn) remove(ctx context.Context, b shelved) error {
	return c.script(ctx, "DELETE FROM books WHERE book = ?", b.key)
}

// Locate implements service.Shelf.
func (s *Store) Locate(ctx context.Context, first, last book.ID) (slugs []string, err error) {
	err = s.latest().query(ctx, func(r row) error {
		slugs = append(slugs, r.text(0))
		return nil
	}, "SELECT slug FROM books WHERE book IN (SELECT book FROM nodes INDEXED BY nodes_by_id WHERE id BETWEEN ? AND ?)", first, last)
	return slugs, err
}
