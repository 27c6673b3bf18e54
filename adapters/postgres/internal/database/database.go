// Package database opens one PostgreSQL database for bun, over pgdriver and
// database/sql's pool, and says what each failure means. Its connections keep no
// state between transactions, so a transaction pooler may stand in between.
package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"log/slog"
	"time"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/dsn"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	// ServerTimeout is how long PostgreSQL may stay silent before a server's call fails.
	ServerTimeout = 2 * time.Minute
	// longestIdle is below the time after which gateways forget a connection.
	longestIdle = 3 * time.Minute
)

// dialect is shared because it caches what it learns of the models.
var dialect = pgdialect.New()

// DB is a database. It is safe for concurrent use.
type DB struct {
	bun *bun.DB
	connector
}

// Open reads a URL, and connects when first used. Statements fail once the
// server has been silent for as long as timeout, where 0 is never.
func Open(url string, timeout time.Duration) (*DB, error) {
	config, err := dsn.Parse(url)
	if err != nil {
		return nil, err
	}
	for _, notice := range config.Notices {
		slog.Warn(notice)
	}
	c := connector{config, timeout}
	pool := sql.OpenDB(c)
	pool.SetMaxOpenConns(config.PoolSize)
	pool.SetMaxIdleConns(config.PoolSize)
	pool.SetConnMaxIdleTime(longestIdle)
	return &DB{bun.NewDB(pool, dialect), c}, nil
}

// String names the database and its server, and nothing secret.
func (db *DB) String() string { return db.config.String() }

// Close closes the connections.
func (db *DB) Close() error { return db.bun.Close() }

// Read runs queries that are safe to repeat. If the connection turns out to be
// dead, as all are after a restart of the server, fn runs once more.
func (db *DB) Read(fn func(bun.IDB) error) error {
	err := fn(db.bun)
	if errors.Is(err, errLost) {
		db.closeIdle()
		err = fn(db.bun)
	}
	return err
}

// closeIdle follows a lost connection. What took that one has most likely taken the others.
func (db *DB) closeIdle() {
	db.bun.SetMaxIdleConns(0)
	db.bun.SetMaxIdleConns(db.config.PoolSize)
}

// Write runs one statement that commits by itself.
func (db *DB) Write(fn func(bun.IDB) error) error {
	err := fn(db.bun)
	cut, wasCut := errors.AsType[*cutError](err)
	if !wasCut {
		return err
	}
	db.closeIdle()
	return fault.Unavailable.Errorf("%w, which may or may not have been stored: %w", service.ErrInDoubt, cut.cause)
}

// Update runs fn once, in a transaction that is committed if it returns nil.
func (db *DB) Update(ctx context.Context, fn func(bun.IDB) error) error {
	return db.Write(func(pool bun.IDB) error {
		return transact(ctx, pool, nil, fn)
	})
}

// View runs fn once, in a transaction that sees one state of the database and cannot change it.
func (db *DB) View(ctx context.Context, fn func(bun.IDB) error) error { return View(ctx, db.bun, fn) }

// View is as DB.View. Within a transaction it only calls fn.
func View(ctx context.Context, db bun.IDB, fn func(bun.IDB) error) error {
	if _, inTransaction := db.(bun.Tx); inTransaction {
		return fn(db)
	}
	return transact(ctx, db, &sql.TxOptions{ReadOnly: true}, fn)
}

// transact runs fn in a transaction. When ctx ends, database/sql rolls it back
// and may then say only that it is over, so the cause takes that error's place.
func transact(ctx context.Context, db bun.IDB, options *sql.TxOptions, fn func(bun.IDB) error) error {
	err := db.RunInTx(ctx, options, func(_ context.Context, tx bun.Tx) error { return fn(tx) })
	if errors.Is(err, sql.ErrTxDone) && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// UpdateAsDB is Update for bun's migrator, which takes no transaction.
func (db *DB) UpdateAsDB(ctx context.Context, fn func(*bun.DB) error) error {
	return db.Write(func(bun.IDB) error {
		c, err := db.connect(ctx)
		if err != nil {
			return err
		}
		defer c.Close() // the server rolls back what was not committed
		tx, err := c.BeginTx(ctx, driver.TxOptions{})
		if err != nil {
			return err
		}
		pool := sql.OpenDB(oneConnection{db.connector, c})
		defer pool.Close()
		pool.SetMaxOpenConns(1)
		if err := fn(bun.NewDB(pool, dialect)); err != nil {
			return err
		}
		return tx.Commit()
	})
}

// oneConnection keeps database/sql from going on with a new connection, which
// would lack the transaction.
type oneConnection struct {
	driver.Connector
	conn driver.Conn
}

func (o oneConnection) Connect(context.Context) (driver.Conn, error) { return o.conn, nil }

// Script runs SQL with the URL's settings alone. Unless the URL has any, that may
// be a statement which no transaction allows, such as CREATE DATABASE.
func (db *DB) Script(ctx context.Context, script string) error {
	return db.Alone(ctx, setLocal(db.config.Settings)+script)
}

// Alone runs SQL with no settings, not even the search path, and outside any transaction.
func (db *DB) Alone(ctx context.Context, script string) error {
	c, err := db.connect(ctx)
	if err != nil {
		return err
	}
	defer c.Close()
	return c.exec(ctx, script)
}
