// Package postgres is the shared store: any number of processes may use one
// database. It also reads the tables of the original outline-mcp.
package postgres

import (
	"context"
	"sync"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/database"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Store keeps books in PostgreSQL.
type Store struct {
	db *database.DB
	// schema is the number of the last migration that this program knows.
	schema int
	// vacuuming is held while a vacuum runs in the background.
	vacuuming sync.Mutex
}

var _ service.Store = (*Store)(nil)

// Open connects to a database that Migrate has brought to this program's
// schema, and changes nothing in it. No error holds the URL or its password.
func Open(ctx context.Context, url string) (*Store, error) {
	known, err := knownMigrations()
	if err != nil {
		return nil, err
	}
	db, err := database.Open(url, database.ServerTimeout)
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, schema: len(known.Sorted())}
	if err := s.checkMigrated(ctx); err != nil {
		_ = db.Close()
		return nil, err
	}
	return s, nil
}

// Close closes the store's connections. Calls in progress run to their end.
func (s *Store) Close() error {
	s.awaitVacuum()
	return s.db.Close()
}

// Describe names the database and its server, and nothing secret.
func (s *Store) Describe() string { return "PostgreSQL " + s.db.String() }

// read runs queries that are safe to repeat.
func read[T any](s *Store, queries func(bun.IDB) (T, error)) (result T, err error) {
	err = s.db.Read(func(db bun.IDB) (err error) {
		result, err = queries(db)
		return err
	})
	return result, err
}

// readBook is read on one state of a book.
func readBook[T any](ctx context.Context, s *Store, slug string, queries func(db bun.IDB, bookID int64) (T, error)) (T, error) {
	return read(s, func(db bun.IDB) (result T, err error) {
		err = database.View(ctx, db, func(tx bun.IDB) error {
			row, err := findBook(ctx, tx, slug, unlocked)
			if err != nil {
				return err
			}
			result, err = queries(tx, row.ID)
			return err
		})
		return result, err
	})
}

// update runs fn in a transaction, unless a newer program has migrated the database.
func (s *Store) update(ctx context.Context, fn func(bun.IDB) error) error {
	return s.db.Update(ctx, func(tx bun.IDB) error {
		if err := checkNotNewer(ctx, tx, s.schema); err != nil {
			return err
		}
		return fn(tx)
	})
}

// updateBook is update with a lock on a book.
func (s *Store) updateBook(ctx context.Context, slug string, held lock, fn func(tx bun.IDB, bookID int64) error) error {
	return s.update(ctx, func(tx bun.IDB) error {
		row, err := findBook(ctx, tx, slug, held)
		if err != nil {
			return err
		}
		return fn(tx, row.ID)
	})
}

// selectValue returns the one value that a query gives.
func selectValue[T any](ctx context.Context, db bun.IDB, query string, args ...any) (value T, err error) {
	err = db.QueryRowContext(ctx, query, args...).Scan(&value)
	return value, err
}

func errNoBook(slug string) error { return fault.NotFound.Errorf("book '%s' not found", slug) }

func errDamaged(cause error) error {
	return fault.Unavailable.Errorf("the PostgreSQL database is damaged; restore it from a backup: %w", cause)
}
