// Package postgres is the shared store: any number of processes may use one
// database. It also reads the tables of the original outline-mcp.
package postgres

import (
	"context"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Store keeps books in PostgreSQL.
type Store struct {
	pool *pool.Pool
}

var _ service.Store = (*Store)(nil)

// Open connects to a database that Migrate has brought to this program's
// schema, and changes nothing in it. No error holds the URL or its password.
func Open(ctx context.Context, url string) (*Store, error) {
	connections, err := pool.New(url, pool.Patience)
	if err != nil {
		return nil, err
	}
	s := &Store{pool: connections}
	if err := s.checkSchema(ctx); err != nil {
		connections.Close()
		return nil, err
	}
	return s, nil
}

// Close closes the store's connections. Calls in progress run to their end.
func (s *Store) Close() error {
	s.pool.Close()
	return nil
}

// Describe names the database and its server, and nothing secret.
func (s *Store) Describe() string { return "PostgreSQL " + s.pool.String() }

// read runs a query that is safe to repeat.
func read[T any](ctx context.Context, s *Store, query func(*pool.Conn) (T, error)) (result T, err error) {
	err = s.pool.Read(ctx, func(c *pool.Conn) (err error) {
		result, err = query(c)
		return err
	})
	return result, err
}

// selectOfBook runs a statement whose $1 is a slug, and which has a result if that book exists.
func selectOfBook[T any](ctx context.Context, c *pool.Conn, query, slug string, args ...any) ([]T, error) {
	rows, err := pool.Select[T](ctx, c, query, append([]any{slug}, args...)...)
	if err == nil && len(rows) == 0 {
		err = errNoBook(slug)
	}
	return rows, err
}

func errNoBook(slug string) error { return fault.NotFound.Errorf("book '%s' not found", slug) }
