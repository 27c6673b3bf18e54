package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	engine "modernc.org/sqlite"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// conn is one connection with its prepared statements. It speaks to the driver
// directly: for a context that can end, database/sql starts a goroutine a query,
// which costs as much as the warm read itself.
type conn struct {
	path       string
	raw        driver.Conn
	statements map[string]statement
	// failed is set by any error from SQLite. Such a connection is not used again.
	failed bool
}

type statement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// The modes of dial. Neither creates the file.
const (
	readWrite = "rw"
	readOnly  = "ro"
)

func dial(ctx context.Context, path, mode string) (*conn, error) {
	c := &conn{path: path, statements: map[string]statement{}}
	// A URL, because # or ? in a plain name would open another file.
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=" + mode}
	connector, err := engine.NewConnector(name.String())
	if err == nil {
		c.raw, err = connector.Connect(ctx)
	}
	if err != nil {
		return nil, c.fail(ctx, err)
	}
	// fullfsync is for macOS, whose fsync leaves data in the drive's cache.
	err = c.script(ctx, `PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
		PRAGMA journal_size_limit = 8388608; `+smallCache)
	if err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}

func (c *conn) close() error {
	for _, s := range c.statements {
		_ = s.Close() // it can only repeat the statement's last error
	}
	return c.raw.Close()
}

func (c *conn) fail(ctx context.Context, err error) error {
	c.failed = true
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return explain(c.path, err)
}

// patiently repeats try for as long as another connection's lock is in its way
// and ctx allows. SQLite's own waiting gives up, is skipped when switching to
// WAL, and naps for so long that a steady writer starves the others.
func (c *conn) patiently(ctx context.Context, try func() error) error {
	const shortest, longest = 200 * time.Microsecond, 20 * time.Millisecond
	for waited := time.Duration(0); ctx.Err() == nil; {
		err := try()
		if err == nil {
			return nil
		}
		if !isBusy(err) {
			return c.fail(ctx, err)
		}
		pause := shortest + rand.N(min(shortest+waited/16, longest))
		time.Sleep(pause)
		waited += pause
	}
	return context.Cause(ctx)
}

func (c *conn) prepared(query string) (statement, error) {
	if s, found := c.statements[query]; found {
		return s, nil
	}
	raw, err := c.raw.Prepare(query)
	if err != nil {
		return nil, err
	}
	s, ok := raw.(statement)
	if !ok {
		return nil, errors.ErrUnsupported
	}
	c.statements[query] = s
	return s, nil
}

// script runs statements that are not worth keeping prepared. ctx interrupts them.
func (c *conn) script(ctx context.Context, statements string, args ...any) error {
	return c.patiently(ctx, func() error {
		execer, ok := c.raw.(driver.ExecerContext)
		if !ok {
			return errors.ErrUnsupported
		}
		_, err := execer.ExecContext(ctx, statements, bind(args))
		return err
	})
}

func (c *conn) exec(ctx context.Context, query string, args ...any) error {
	return c.patiently(ctx, func() error {
		s, err := c.prepared(query)
		if err == nil {
			_, err = s.ExecContext(context.Background(), bind(args))
		}
		return err
	})
}

// errEnough ends a query early without failing it.
var errEnough = errors.New("enough rows")

// query calls each for every row. each may run other statements, but not this one.
func (c *conn) query(ctx context.Context, each func(row) error, query string, args ...any) error {
	var rows driver.Rows
	err := c.patiently(ctx, func() error {
		s, err := c.prepared(query)
		if err == nil {
			rows, err = s.QueryContext(context.Background(), bind(args))
		}
		return err
	})
	if err != nil {
		return err
	}
	defer func() { c.failed = rows.Close() != nil || c.failed }()
	for r := make(row, len(rows.Columns())); ctx.Err() == nil; {
		if err := rows.Next(r); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return c.fail(ctx, err)
		}
		if err := each(r); errors.Is(err, errEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// one returns the row of a query that has at most one, or nil.
func (c *conn) one(ctx context.Context, query string, args ...any) (found row, err error) {
	err = c.query(ctx, func(r row) error {
		found = r
		return nil
	}, query, args...)
	return found, err
}

// The ways to begin a transaction. A deferred one that went on to write would
// fail at once if another writer had come between.
const (
	beginRead  = "BEGIN"
	beginWrite = "BEGIN IMMEDIATE"
)

func (c *conn) transact(ctx context.Context, begin string, fn func() error) error {
	if err := c.exec(ctx, begin); err != nil {
		return err
	}
	committed := false
	defer func() {
		if !committed {
			_ = c.exec(context.WithoutCancel(ctx), "ROLLBACK") // if it fails, closing the connection does it
		}
	}()
	if err := fn(); err != nil {
		return err
	}
	err := c.exec(ctx, "COMMIT")
	committed = err == nil
	return err
}

func bind(args []any) []driver.NamedValue {
	values := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		switch v := arg.(type) {
		case int:
			arg = int64(v)
		case book.Time:
			arg = int64(v)
		case book.ID:
			arg = v[:]
		}
		values[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
	}
	return values
}

// row is one result. The tables are STRICT, so a value has its column's type or
// is NULL, which reads as the zero value.
type row []driver.Value

func column[T any](r row, i int) T {
	value, _ := r[i].(T)
	return value
}

func (r row) text(i int) string    { return column[string](r, i) }
func (r row) int64(i int) int64    { return column[int64](r, i) }
func (r row) int(i int) int        { return int(r.int64(i)) }
func (r row) time(i int) book.Time { return book.Time(r.int64(i)) }

func (r row) id(i int) (id book.ID) {
	copy(id[:], column[[]byte](r, i))
	return id
}
