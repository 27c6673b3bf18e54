package postgres

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/database"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/movein"
)

// Original reads the tables of the original outline-mcp, and never writes.
type Original struct {
	db *database.DB
}

var _ movein.Source = (*Original)(nil)

// The original's migrations after which its tables can be read.
const oldestOriginal, newestOriginal = 5, 6

// OpenOriginal connects to a database that holds the original's tables. Ours
// need not be there.
func OpenOriginal(ctx context.Context, url string) (*Original, error) {
	db, err := database.Open(url, database.ServerTimeout)
	if err != nil {
		return nil, err
	}
	o := &Original{db: db}
	if err := db.View(ctx, func(tx bun.IDB) error { return o.check(ctx, tx) }); err != nil {
		_ = db.Close()
		return nil, err
	}
	return o, nil
}

// Close closes the connections.
func (o *Original) Close() error { return o.db.Close() }

func (o *Original) check(ctx context.Context, tx bun.IDB) error {
	found, err := hasOriginalTables(ctx, tx)
	if err != nil {
		return err
	}
	if !found {
		return fault.NotFound.Errorf("PostgreSQL %s has no tables of the original outline-mcp: give the original's database URL, with search_path if they are in another schema", o.db)
	}
	switch level, err := originalLevel(ctx, tx); {
	case err != nil:
		return err
	case level < oldestOriginal:
		return fault.Conflict.Errorf("the original's tables are older than its migration %d: run `migrate` of its release 0.15 first", oldestOriginal)
	case level > newestOriginal:
		return fault.Conflict.Errorf("the original's tables are at its migration %d, and what came after %d would be lost: upgrade outline-mcp, or move each book with the dump and import tools", level, newestOriginal)
	}
	return nil
}

// originalLevel goes by the columns where the record of migrations was not restored with the tables.
func originalLevel(ctx context.Context, tx bun.IDB) (int, error) {
	recorded, err := hasColumn(ctx, tx, "_sqlx_migrations", "success")
	if err != nil {
		return 0, err
	}
	if !recorded {
		if found, err := hasColumn(ctx, tx, "nodes", "proposal"); !found {
			return 0, err
		}
		return oldestOriginal, nil
	}
	return selectValue[int](ctx, tx, "SELECT coalesce(max(version), 0) FROM _sqlx_migrations WHERE success")
}

// HasOriginalTables reports whether the database also holds the tables that OpenOriginal reads.
func (s *Store) HasOriginalTables(ctx context.Context) (bool, error) {
	return read(s, func(tx bun.IDB) (bool, error) { return hasOriginalTables(ctx, tx) })
}

// Many programs have tables of these names, so their columns decide.
func hasOriginalTables(ctx context.Context, tx bun.IDB) (bool, error) {
	for table, column := range map[string]string{"books": "book_id", "nodes": "node_type", "events": "node_id"} {
		if found, err := hasColumn(ctx, tx, table, column); !found {
			return false, err
		}
	}
	return true, nil
}

func hasColumn(ctx context.Context, tx bun.IDB, table, column string) (bool, error) {
	return selectValue[bool](ctx, tx, "SELECT EXISTS (SELECT FROM pg_attribute WHERE attrelid = to_regclass(?) AND attname = ?)", table, column)
}
