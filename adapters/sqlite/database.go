package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	engine "modernc.org/sqlite"
)

// database is database/sql's pool of connections to one file.
type database struct {
	path  string
	watch *watch
	db    *sql.DB

	statements sync.Map // of *sql.Stmt, by query
	closed     atomic.Bool
}

// The options of connect. None creates the file.
const (
	readWrite = "mode=rw&_pragma=foreign_keys(1)"
	readOnly  = "mode=ro"
	// A migration that rebuilds a table must not set off the cascades of its DROP.
	withoutCascades = "mode=rw"
)

// A deferred transaction that went on to write would fail at once if another writer
// had come between. fullfsync is for macOS, whose fsync leaves data in the drive's cache.
const everyConnection = "&_txlock=immediate&_pragma=synchronous(FULL)&_pragma=fullfsync(1)" +
	"&_pragma=journal_size_limit(8388608)&_pragma=" + smallCache

func connect(path string, watch *watch, options string) (*database, error) {
	const mostIdle = 16
	// A URL, because # or ? in a plain name would open another file.
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options + everyConnection}
	connector, err := engine.NewConnector(name.String())
	if err != nil {
		return nil, explain(path, err)
	}
	d := &database{path: path, watch: watch}
	d.db = sql.OpenDB(sameFile{connector, d})
	d.db.SetMaxIdleConns(mostIdle)
	return d, nil
}

// sameFile keeps a new connection from opening another file of the same name.
type sameFile struct {
	driver.Connector
	database *database
}

func (s sameFile) Connect(ctx context.Context) (driver.Conn, error) {
	if err := s.database.watch.check(0); err != nil {
		return nil, err
	}
	return s.Connector.Connect(ctx)
}

// close leaves the connections of a replaced database open: the last to close
// would write the old log into the new file.
func (d *database) close() error {
	if d.closed.Swap(true) || d.watch.isReplaced() {
		return nil
	}
	return d.db.Close()
}

func (d *database) prepare(query string) (*sql.Stmt, error) {
	statement, found := d.statements.Load(query)
	if !found {
		prepared, err := d.db.Prepare(query) // it ends with the database
		if err != nil {
			return nil, err
		}
		statement, _ = d.statements.LoadOrStore(query, prepared)
	}
	return statement.(*sql.Stmt), nil
}

// latest returns a conn whose every statement sees the latest commit.
func (d *database) latest() *conn { return &conn{database: d} }

// read runs fn on one consistent view.
func (d *database) read(ctx context.Context, fn func(*conn) error) error {
	return d.transact(ctx, &sql.TxOptions{ReadOnly: true}, fn)
}

// transact commits what fn did, unless it fails. Without options it takes the write lock.
func (d *database) transact(ctx context.Context, options *sql.TxOptions, fn func(*conn) error) error {
	c := &conn{database: d}
	var held *sql.Conn
	err := c.retryWhileBusy(ctx, func() (err error) {
		held, err = d.db.Conn(ctx)
		return err
	})
	if err != nil {
		return err
	}
	defer func() {
		if c.failed { // it may still be in the transaction, so it is not used again
			_ = held.Raw(func(any) error { return driver.ErrBadConn })
		}
		_ = held.Close()
	}()
	err = c.retryWhileBusy(ctx, func() (err error) {
		c.tx, err = held.BeginTx(context.Background(), options)
		return err
	})
	if err != nil {
		return err
	}
	defer c.rollBack()
	if err := fn(c); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := c.tx.Commit(); err != nil {
		return c.fail(context.Background(), err)
	}
	return nil
}

func (c *conn) rollBack() {
	if err := c.tx.Rollback(); err != nil && !errors.Is(err, sql.ErrTxDone) {
		c.failed = true
	}
}
