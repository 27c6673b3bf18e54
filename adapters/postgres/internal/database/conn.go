package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"

	"github.com/uptrace/bun/driver/pgdriver"
)

// conn adds three things to the driver's connection. Each transaction gets our
// settings, a context can end a statement, and errors have the kinds of package fault.
type conn struct {
	*pgdriver.Conn
	// settings start each transaction, and isolation each that is one statement.
	settings, isolation string

	inTransaction bool
	// failure is the first in this transaction.
	failure error
}

// withSettings relies on the statements of one request forming one transaction.
func (c *conn) withSettings(query string) string {
	if c.inTransaction {
		return query
	}
	return c.isolation + c.settings + query
}

// closeOnCancel closes the connection if ctx ends before done is called. The
// driver itself ignores a cancelled context.
func (c *conn) closeOnCancel(ctx context.Context) (done func()) {
	stop := context.AfterFunc(ctx, func() { _ = c.Close() })
	return func() {
		if !stop() {
			_ = c.Close() // before anyone else takes it
		}
	}
}

// fail explains an error of the driver, and remembers it for Commit.
func (c *conn) fail(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if Refused(err) {
		err = explainRefusal(err)
	} else {
		_ = c.Close()
		err = explainCut(ctx, err)
	}
	if c.failure == nil {
		c.failure = err
	}
	return err
}

func (c *conn) exec(ctx context.Context, script string) error {
	defer c.closeOnCancel(ctx)()
	_, err := c.Conn.ExecContext(context.WithoutCancel(ctx), script, nil)
	return c.fail(ctx, err)
}

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	defer c.closeOnCancel(ctx)()
	result, err := c.Conn.ExecContext(context.WithoutCancel(ctx), c.withSettings(query), args)
	return result, c.fail(ctx, err)
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	done := c.closeOnCancel(ctx)
	result, err := c.Conn.QueryContext(context.WithoutCancel(ctx), c.withSettings(query), args)
	if err != nil {
		done()
		return nil, c.fail(ctx, err)
	}
	return &rows{result, ctx, c, done}, nil
}

type rows struct {
	driver.Rows
	ctx  context.Context
	conn *conn
	done func()
}

func (r *rows) Next(values []driver.Value) error {
	err := r.Rows.Next(values)
	if errors.Is(err, io.EOF) {
		return io.EOF
	}
	return r.conn.fail(r.ctx, err)
}

func (r *rows) Close() error {
	defer r.done()
	return r.conn.fail(r.ctx, r.Rows.Close())
}

const (
	beginView = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"
	// A process that freezes while it holds a lock must not hold up the others for ever.
	beginUpdate = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '1min';"
)

func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	begin := beginUpdate
	if options.ReadOnly {
		begin = beginView
	}
	if err := c.exec(ctx, begin+c.settings); err != nil {
		_ = c.Close() // the transaction may have begun
		if errors.Is(err, errLost) {
			err = fmt.Errorf("%w (%w)", err, driver.ErrBadConn) // so database/sql tries another connection
		}
		return nil, err
	}
	c.inTransaction, c.failure = true, nil
	return transaction{ctx, c}, nil
}

type transaction struct {
	ctx  context.Context
	conn *conn
}

// Commit reports a failure that was ignored, after which the server would roll back in silence.
func (t transaction) Commit() error {
	if failure := t.conn.failure; failure != nil {
		_ = t.Rollback()
		return failure
	}
	t.conn.inTransaction = false
	return t.conn.exec(t.ctx, "COMMIT")
}

// Rollback closes a connection that cannot roll back, to the same effect.
func (t transaction) Rollback() error {
	t.conn.inTransaction = false
	if t.conn.exec(t.ctx, "ROLLBACK") != nil {
		_ = t.conn.Close()
	}
	return nil
}
