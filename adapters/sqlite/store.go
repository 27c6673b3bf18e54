// Package sqlite is the embedded store: one SQLite file, which any number of
// processes on one machine may share.
package sqlite

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// maxReaders bounds the reads that run at once, and the connections kept idle.
const maxReaders = 16

// Store keeps books in a SQLite database.
type Store struct {
	path   string
	file   fs.FileInfo // the file that path named at Open
	schema int

	readers chan struct{}
	writer  chan struct{} // writers of this process queue here rather than poll the file

	mu sync.Mutex
	// idle is a stack: the connection that wrote last is the one whose page
	// cache is still good.
	idle   []*conn
	closed bool
}

var _ service.Store = (*Store)(nil)

// Close releases the database. Calls under way run to their end.
func (s *Store) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.idle {
		err = errors.Join(err, c.close())
	}
	s.idle, s.closed = nil, true
	return err
}

func (s *Store) acquire(ctx context.Context) (*conn, error) {
	s.mu.Lock()
	if last := len(s.idle) - 1; last >= 0 {
		c := s.idle[last]
		s.idle = s.idle[:last]
		s.mu.Unlock()
		return c, nil
	}
	closed := s.closed
	s.mu.Unlock()
	if closed {
		return nil, fault.Unavailable.Errorf("the database %s is closed", s.path)
	}
	if err := s.checkFile(); err != nil {
		return nil, err
	}
	return dial(ctx, s.path, readWrite)
}

func (s *Store) release(c *conn) {
	s.mu.Lock()
	keep := !c.failed && !s.closed && len(s.idle) < maxReaders
	if keep {
		s.idle = append(s.idle, c)
	}
	s.mu.Unlock()
	if !keep {
		_ = c.close() // its work is already committed or reported as failed
	}
}

// checkFile keeps writes from going to a file that no longer has a name, where
// SQLite would acknowledge them and they would vanish with the process.
func (s *Store) checkFile() error {
	now, err := os.Stat(s.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault.Unavailable.Errorf("cannot reach the database: %w", err)
	}
	if err != nil || !os.SameFile(s.file, now) {
		return fault.Unavailable.Errorf("the database %s was removed or replaced while in use. Restart outline-mcp.", s.path)
	}
	return nil
}

// connected runs fn on a connection of its own.
func (s *Store) connected(ctx context.Context, fn func(*conn) error) error {
	c, err := s.acquire(ctx)
	if err != nil {
		return err
	}
	defer s.release(c)
	return fn(c)
}

func (s *Store) inTurn(ctx context.Context, turns chan struct{}, fn func(*conn) error) error {
	select {
	case turns <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	defer func() { <-turns }()
	return s.connected(ctx, fn)
}

// glance runs fn, whose every statement sees the latest commit.
func (s *Store) glance(ctx context.Context, fn func(*conn) error) error {
	return s.inTurn(ctx, s.readers, fn)
}

// read runs fn on one consistent view.
func (s *Store) read(ctx context.Context, fn func(*conn) error) error {
	return s.glance(ctx, func(c *conn) error {
		return c.transact(ctx, beginRead, func() error { return fn(c) })
	})
}

// write runs fn in one durable transaction, once all other writers are done.
func (s *Store) write(ctx context.Context, fn func(*conn) error) error {
	return s.inTurn(ctx, s.writer, func(c *conn) error {
		return c.transact(ctx, beginWrite, func() error {
			if err := s.checkFile(); err != nil {
				return err
			}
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
	})
}

// smallCache is enough for the pages that one call touches, as the books are in memory anyway.
const smallCache = "PRAGMA cache_size = -400"

// inBulk runs fn with a page cache that holds the indexes of the largest book.
// With the usual one, writing random ids would spill each page many times.
func (c *conn) inBulk(ctx context.Context, fn func() error) error {
	if err := c.script(ctx, "PRAGMA cache_size = -12288"); err != nil {
		return err
	}
	return cmp.Or(fn(), c.script(context.WithoutCancel(ctx), smallCache))
}
