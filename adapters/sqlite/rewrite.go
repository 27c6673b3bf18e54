package sqlite

import (
	"context"
	"time"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

var _ service.Rewriter = (*Store)(nil)

// Rewrite implements service.Rewriter. It writes the book anew under another key,
// while it reads the old one.
func (s *Store) Rewrite(ctx context.Context, slug string, r service.Rewrite) error {
	return s.write(ctx, onBook(ctx, slug, func(c *conn, b shelved) error {
		return c.inBulk(ctx, func() error { return c.rewrite(ctx, b, r) })
	}))
}

func (c *conn) rewrite(ctx context.Context, b shelved, r service.Rewrite) error {
	old, err := c.archive(ctx, b)
	if err != nil {
		return err
	}
	rewritten, err := r.Apply(old)
	if err != nil {
		return err
	}
	// No book has an empty slug.
	if err := c.exec(ctx, "UPDATE books SET slug = '' WHERE book = ?", b.key); err != nil {
		return err
	}
	if err := c.install(ctx, rewritten); err != nil {
		return err
	}
	err = c.exec(ctx, "UPDATE vector_sets SET book = (SELECT book FROM books WHERE slug = ?) WHERE book = ?", b.Slug, b.key)
	if err != nil {
		return err
	}
	return c.remove(ctx, b)
}

// Scrub implements service.Rewriter. Afterwards neither the file nor its log holds
// anything that was deleted.
func (s *Store) Scrub(ctx context.Context) error {
	const longestWait = time.Minute
	if err := s.rebuild(ctx, longestWait); err != nil {
		return fault.Unavailable.Errorf("the text is served no more, but may be left in the unused parts of %s or its log. Purge again: %w", s.path, err)
	}
	return nil
}
