package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// conn runs statements: in its transaction if it has one, else each by itself.
type conn struct {
	*database
	tx *sql.Tx
	// failed is set by any error from SQLite.
	failed bool
}

func (c *conn) fail(ctx context.Context, err error) error {
	c.failed = true
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case fault.KindOf(err) != "":
		return err
	case c.closed.Load():
		return fault.Unavailable.Errorf("the database %s is closed", c.path)
	}
	return explain(c.path, err)
}

// retryWhileBusy repeats try for as long as another connection's lock is in its way
// and ctx allows. SQLite's own waiting gives up, is skipped when switching to
// WAL, and sleeps for so long that a steady writer starves the others.
func (c *conn) retryWhileBusy(ctx context.Context, try func() error) error {
	const shortest, longest = 200 * time.Microsecond, 20 * time.Millisecond
	for waited := time.Duration(0); ctx.Err() == nil; {
		// Writes always look afresh. Calls that follow one another this closely share a look.
		if err := c.watch.check(time.Millisecond); err != nil {
			return err
		}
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

// statement returns a query, ready to run here. Such statements are short, so no context ends them.
func (c *conn) statement(query string) (*sql.Stmt, error) {
	statement, err := c.prepare(query)
	if err != nil || c.tx == nil {
		return statement, err
	}
	return c.tx.Stmt(statement), nil
}

// script runs statements that are not worth keeping prepared. ctx interrupts them.
func (c *conn) script(ctx context.Context, statements string, args ...any) error {
	exec := c.db.ExecContext
	if c.tx != nil {
		exec = c.tx.ExecContext
	}
	return c.retryWhileBusy(ctx, func() error {
		_, err := exec(ctx, statements, args...)
		return err
	})
}

func (c *conn) exec(ctx context.Context, query string, args ...any) error {
	return c.retryWhileBusy(ctx, func() error {
		statement, err := c.statement(query) //nolint:sqlclosecheck // It ends with its transaction or database.
		if err != nil {
			return err
		}
		_, err = statement.Exec(bind(args)...)
		return err
	})
}

// errEnough ends a query early without failing it.
var errEnough = errors.New("enough rows")

// query calls each for every row. each may run other statements, but not this one.
func (c *conn) query(ctx context.Context, each func(row) error, query string, args ...any) error {
	var rows *sql.Rows
	err := c.retryWhileBusy(ctx, func() error {
		statement, err := c.statement(query) //nolint:sqlclosecheck // It ends with its transaction or database.
		if err != nil {
			return err
		}
		rows, err = statement.Query(bind(args)...) //nolint:rowserrcheck,sqlclosecheck // See below.
		return err
	})
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return c.fail(ctx, err)
	}
	r, targets := make(row, len(columns)), make([]any, len(columns))
	for i := range r {
		targets[i] = &r[i]
	}
	for ctx.Err() == nil && rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return c.fail(ctx, err)
		}
		err := each(r)
		if errors.Is(err, errEnough) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return c.fail(ctx, err)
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

// bind turns ids into the bytes that columns hold.
func bind(args []any) []any {
	for i, arg := range args {
		if id, isID := arg.(book.ID); isID {
			args[i] = id[:]
		}
	}
	return args
}

// row is one result. The tables are STRICT, so a value has its column's type or
// is NULL, which reads as the zero value.
type row []any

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
