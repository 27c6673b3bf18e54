package postgres

import (
	"context"
	"fmt"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/migrate"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/database"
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
SET LOCAL enable_seqscan = on;
	DO 'BEGIN PERFORM pg_advisory_xact_lock(x''6f75746c696e65''::bigint); END'`

// Migrate brings a database to this program's schema. All pending migrations
// and the record of them are one transaction, so it can be interrupted, repeated
// and run several times at once. A newer schema is refused, untouched.
func Migrate(ctx context.Context, url string) (MigrateResult, error) {
	known, err := knownMigrations()
	if err != nil {
		return MigrateResult{}, err
	}
	db, err := database.Open(url, 0)
	if err != nil {
		return MigrateResult{}, err
	}
	defer db.Close()

	var result MigrateResult
	err = db.UpdateAsDB(ctx, func(tx *bun.DB) (err error) {
		if _, err := tx.ExecContext(ctx, lockMigrations); err != nil {
			return err
		}
		if result.OriginalTables, err = hasOriginalTables(ctx, tx); err != nil {
			return err
		}
		result.Applied, err = pendingMigrations(ctx, tx, len(known.Sorted()))
		if err != nil || result.Applied == 0 {
			return err
		}
		migrator := migrate.NewMigrator(tx, known, migrate.WithMarkAppliedOnSuccess(true),
			migrate.WithTableName("outline_migrations"), migrate.WithLocksTableName("outline_migration_locks"))
		if err := migrator.Init(ctx); err != nil {
			return err
		}
		_, err = migrator.Migrate(ctx)
		return err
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
	return read(s, func(db bun.IDB) (int, error) { return selectValue[int](ctx, db, selectSchema) })
}

const selectSchema = "SELECT coalesce(max(name::integer), 0) FROM outline_migrations"

func checkNotNewer(ctx context.Context, db bun.IDB, known int) error {
	schema, err := selectValue[int](ctx, db, selectSchema)
	if err == nil && schema > known {
		return errNewer(schema, known)
	}
	return err
}

func errNewer(schema, known int) error {
	return fault.Unavailable.Errorf("the PostgreSQL database has schema %d, which is newer than the %d that this outline-mcp knows: upgrade outline-mcp and restart it. The database was not changed", schema, known)
}

// pendingMigrations refuses a database that no migration can make usable. It
// relies on their numbers running from 1 without a gap.
func pendingMigrations(ctx context.Context, db bun.IDB, known int) (int, error) {
	var encoding string
	var migrated bool
	err := db.QueryRowContext(ctx, "SELECT current_setting('server_encoding'), to_regclass('outline_migrations') IS NOT NULL").Scan(&encoding, &migrated)
	switch {
	case err != nil:
		return 0, err
	case encoding != "UTF8":
		return 0, fault.Unavailable.Errorf("the PostgreSQL database has the encoding %s, but outline-mcp needs UTF8: make one with `createdb --encoding=UTF8 --template=template0`", encoding)
	case !migrated:
		return known, nil
	}
	schema, err := selectValue[int](ctx, db, selectSchema)
	if schema > known {
		return 0, errNewer(schema, known)
	}
	return known - schema, err
}

func (s *Store) checkMigrated(ctx context.Context) error {
	// One round trip tells that all is well. Telling what is not takes two.
	const selectReady = "SELECT current_setting('server_encoding') = 'UTF8' AND (" + selectSchema + ") = ?"
	ready, err := read(s, func(db bun.IDB) (bool, error) { return selectValue[bool](ctx, db, selectReady, s.schema) })
	if ready || err != nil && !database.Refused(err) {
		return err
	}
	pending, err := read(s, func(db bun.IDB) (int, error) { return pendingMigrations(ctx, db, s.schema) })
	if err != nil || pending == 0 {
		return err
	}
	count := fmt.Sprintf("%d migrations are", pending)
	if pending == 1 {
		count = "1 migration is"
	}
	return fault.Unavailable.Errorf("%s is not migrated: %s pending. Run `outline-mcp migrate`", s.Describe(), count)
}
