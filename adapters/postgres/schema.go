package postgres

import (
	"context"
	"fmt"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/migrate"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/migrations"
)

// MigrateResult is what Migrate did and saw.
type MigrateResult struct {
	// Applied is 0 for a database that was up to date.
	Applied int
	// OriginalTables says that the database also holds the original's books.
	OriginalTables bool
}

// lockMigrations makes other runs wait until this one has committed or died.
// The key spells "outline".
const lockMigrations = `SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0;
	DO 'BEGIN PERFORM pg_advisory_xact_lock(x''6f75746c696e65''::bigint); END'`

// Migrate brings a database to this program's schema. All pending migrations
// and the record of them are one transaction, so it can be interrupted, repeated
// and run several times at once. A newer schema is refused, untouched.
func Migrate(ctx context.Context, url string) (MigrateResult, error) {
	known, err := knownMigrations()
	if err != nil {
		return MigrateResult{}, err
	}
	connections, err := pool.New(url, 0)
	if err != nil {
		return MigrateResult{}, err
	}
	defer connections.Close()

	var result MigrateResult
	err = connections.Update(ctx, func(c *pool.Conn) (err error) {
		if err := c.Script(ctx, lockMigrations); err != nil {
			return err
		}
		if result.OriginalTables, err = hasOriginalTables(ctx, c); err != nil {
			return err
		}
		if result.Applied, err = pendingMigrations(ctx, c, known); err != nil || result.Applied == 0 {
			return err
		}
		return c.Run(ctx, func(ctx context.Context, db *bun.DB) error {
			migrator := migrate.NewMigrator(db, known, migrate.WithMarkAppliedOnSuccess(true),
				migrate.WithTableName("outline_migrations"), migrate.WithLocksTableName("outline_migration_locks"))
			if err := migrator.Init(ctx); err != nil {
				return err
			}
			_, err := migrator.Migrate(ctx)
			return err
		})
	})
	if err != nil {
		return MigrateResult{}, err
	}
	return result, nil
}

func knownMigrations() (*migrate.Migrations, error) {
	known := migrate.NewMigrations()
	if err := known.Discover(migrations.Postgres); err != nil {
		return nil, fmt.Errorf("read the embedded migrations: %w", err)
	}
	return known, nil
}

// Schema returns the number of the latest migration that the database has.
func (s *Store) Schema(ctx context.Context) (int, error) {
	return read(ctx, s, func(c *pool.Conn) (int, error) { return schemaOf(ctx, c) })
}

func schemaOf(ctx context.Context, c *pool.Conn) (schema int, err error) {
	err = c.Run(ctx, func(ctx context.Context, db *bun.DB) error {
		var migrated bool
		if err := db.NewRaw("SELECT to_regclass('outline_migrations') IS NOT NULL").Scan(ctx, &migrated); err != nil || !migrated {
			return err
		}
		return db.NewRaw("SELECT coalesce(max(name::integer), 0) FROM outline_migrations").Scan(ctx, &schema)
	})
	return schema, err
}

// pendingMigrations refuses a database that no migration can make usable. It
// relies on their numbers running from 1 without a gap.
func pendingMigrations(ctx context.Context, c *pool.Conn, known *migrate.Migrations) (int, error) {
	encoding, err := pool.Select[string](ctx, c, "SHOW server_encoding")
	if err != nil {
		return 0, err
	}
	if encoding[0] != "UTF8" {
		return 0, fault.Unavailable.Errorf("the PostgreSQL database has the encoding %s, but outline-mcp needs UTF8: make one with `createdb --encoding=UTF8 --template=template0`", encoding[0])
	}
	schema, err := schemaOf(ctx, c)
	latest := len(known.Sorted())
	if err == nil && schema > latest {
		err = fault.Unavailable.Errorf("the PostgreSQL database has schema %d, which is newer than the %d that this outline-mcp knows: upgrade outline-mcp. The database was not changed", schema, latest)
	}
	return latest - schema, err
}

func (s *Store) checkSchema(ctx context.Context) error {
	known, err := knownMigrations()
	if err != nil {
		return err
	}
	pending, err := read(ctx, s, func(c *pool.Conn) (int, error) { return pendingMigrations(ctx, c, known) })
	if err != nil || pending == 0 {
		return err
	}
	count := fmt.Sprintf("%d migrations are", pending)
	if pending == 1 {
		count = "1 migration is"
	}
	return fault.Unavailable.Errorf("%s is not migrated: %s pending. Run `outline-mcp migrate`", s.Describe(), count)
}
