// Package sqlite is the embedded store: one SQLite file, which any number of
// processes on one machine may share.
package sqlite

import (
	"cmp"
	"context"
	"sync"

	"github.com/outlinemcp/outline-mcp/core/service"
)

// Store keeps books in a SQLite database.
type Store struct {
	*database
	schema  int
	writer  chan struct{} // writers of this process queue here rather than poll the file
	leaving sync.Once
}

var _ service.Store = (*Store)(nil)

// Close releases the database. Calls under way run to their end.
func (s *Store) Close() error {
	err := s.close()
	if !s.watch.isReplaced() {
		s.leaving.Do(s.watch.leave)
	}
	return err
}

func (s *Store) takeTurn(ctx context.Context) error {
	select {
	case s.writer <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *Store) giveTurn() { <-s.writer }

// write runs fn in one durable transaction, once all other writers are done.
func (s *Store) write(ctx context.Context, fn func(*conn) error) error {
	if err := s.takeTurn(ctx); err != nil {
		return err
	}
	defer s.giveTurn()
	if err := s.watch.check(0); err != nil {
		return err
	}
	defer s.watch.noteWrite()
	return s.transact(ctx, nil, func(c *conn) error {
		// A newer program may have migrated the file under this one.
		found, err := c.schema(ctx)
		if err != nil {
			return err
		}
		if found > s.schema {
			return errNewer(s.path, found, s.schema)
		}
		return fn(c)
	})
}

// smallCache is enough for the pages that one call touches, as the books are in memory anyway.
const smallCache = "cache_size(-400)"

// inBulk runs fn with a page cache that holds the indexes of the largest book.
// With the usual one, writing random ids would spill each page many times.
func (c *conn) inBulk(ctx context.Context, fn func() error) error {
	if err := c.script(ctx, "PRAGMA cache_size(-12288)"); err != nil {
		return err
	}
	return cmp.Or(fn(), c.script(context.WithoutCancel(ctx), "PRAGMA "+smallCache))
}
