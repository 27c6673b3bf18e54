package postgres

import (
	"context"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/movein"
)

// Original reads the tables of the original outline-mcp, and never writes.
type Original struct {
	pool *pool.Pool
}

var _ movein.Source = (*Original)(nil)

// The original's migrations after which its tables can be read.
const oldestOriginal, newestOriginal = 5, 6

// OpenOriginal connects to a database that holds the original's tables. Ours
// need not be there.
func OpenOriginal(ctx context.Context, url string) (*Original, error) {
	connections, err := pool.New(url, pool.Patience)
	if err != nil {
		return nil, err
	}
	o := &Original{pool: connections}
	if err := connections.Read(ctx, func(c *pool.Conn) error { return o.check(ctx, c) }); err != nil {
		connections.Close()
		return nil, err
	}
	return o, nil
}

// Close closes the connections.
func (o *Original) Close() error {
	o.pool.Close()
	return nil
}

func (o *Original) check(ctx context.Context, c *pool.Conn) error {
	found, err := hasOriginalTables(ctx, c)
	if err != nil {
		return err
	}
	if !found {
		return fault.NotFound.Errorf("PostgreSQL %s has no tables of the original outline-mcp: give the original's database URL, with search_path if they are in another schema", o.pool)
	}
	switch level, err := originalLevel(ctx, c); {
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
func originalLevel(ctx context.Context, c *pool.Conn) (int, error) {
	recorded, err := hasColumn(ctx, c, "_sqlx_migrations", "success")
	if err != nil {
		return 0, err
	}
	if !recorded {
		if found, err := hasColumn(ctx, c, "nodes", "proposal"); !found {
			return 0, err
		}
		return oldestOriginal, nil
	}
	levels, err := pool.Select[int](ctx, c, "SELECT coalesce(max(version), 0) FROM _sqlx_migrations WHERE success")
	if err != nil {
		return 0, err
	}
	return levels[0], nil
}

// HasOriginalTables reports whether the database also holds the tables that OpenOriginal reads.
func (s *Store) HasOriginalTables(ctx context.Context) (bool, error) {
	return read(ctx, s, func(c *pool.Conn) (bool, error) { return hasOriginalTables(ctx, c) })
}

// Many programs have tables of these names, so their columns decide.
func hasOriginalTables(ctx context.Context, c *pool.Conn) (bool, error) {
	for table, column := range map[string]string{"books": "book_id", "nodes": "node_type", "events": "node_id"} {
		if found, err := hasColumn(ctx, c, table, column); !found {
			return false, err
		}
	}
	return true, nil
}

func hasColumn(ctx context.Context, c *pool.Conn, table, column string) (bool, error) {
	found, err := pool.Select[bool](ctx, c, "SELECT true FROM pg_attribute WHERE attrelid = to_regclass($1) AND attname = $2", table, column)
	return len(found) > 0, err
}
