package speed

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/jackc/pgx/v5"
	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
	_ "modernc.org/sqlite"             // the driver "sqlite", as the product's
)

// newDatabase creates an empty database on the test server.
func newDatabase(ctx context.Context) (address string, drop func(), err error) {
	server, err := url.Parse(os.Getenv("OUTLINE_MCP_TEST_DATABASE_URL"))
	if err != nil || server.Scheme == "" {
		return "", nil, errors.New("set OUTLINE_MCP_TEST_DATABASE_URL to a PostgreSQL server, or run this through scripts/bench")
	}
	admin, err := pgx.Connect(ctx, server.String())
	if err != nil {
		return "", nil, err
	}
	name := fmt.Sprint("outline_bench_", rand.Uint32())
	drop = func() {
		_, _ = admin.Exec(context.WithoutCancel(ctx), "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
		_ = admin.Close(ctx)
	}
	if _, err := admin.Exec(ctx, "CREATE DATABASE "+name); err != nil {
		drop()
		return "", nil, err
	}
	server.Path = "/" + name
	return server.String(), drop, nil
}

// settle does now the vacuuming and flushing that bulk writes leave behind, which
// would otherwise run beside the next measurements.
func (r *run) settle() error {
	db, err := pgx.Connect(r.ctx, r.urls[postgres])
	if err != nil {
		return err
	}
	defer db.Close(r.ctx)
	if _, err := db.Exec(r.ctx, "VACUUM ANALYZE"); err != nil {
		return err
	}
	_, _ = db.Exec(r.ctx, "CHECKPOINT") // only a privileged role may
	return exec.CommandContext(r.ctx, "sync").Run()
}

// floor is the least that a durable write costs on a store: one prepared update of one row.
type floor struct {
	*sql.DB
	update *sql.Stmt
}

func (r *run) openFloor(store string) (*floor, error) {
	driver, source := "pgx", r.urls[postgres]
	if store == embedded {
		driver, source = "sqlite", "file:"+filepath.Join(r.binary.Scratch, "floor.db")+"?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"
	}
	db, err := sql.Open(driver, source)
	if err != nil {
		return nil, err
	}
	f := &floor{DB: db}
	if _, err = db.ExecContext(r.ctx, "CREATE TABLE floor (n integer); INSERT INTO floor VALUES (0)"); err == nil {
		f.update, err = db.PrepareContext(r.ctx, "UPDATE floor SET n = n + 1")
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return f, nil
}

func (f *floor) commit() error {
	_, err := f.update.Exec()
	return err
}
