package pool

import (
	"context"
	"database/sql"
	"time"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Conn is one connection. Its methods obey their context and fail with the
// kinds of package fault. After one failure all of them fail.
type Conn struct {
	*session
	prepared map[string]*sql.Stmt

	writing       bool // so losing the connection leaves a write in doubt
	inTransaction bool
	failure       error
	lost          bool // the failure was not the server's answer
	idleSince     time.Time
}

// Run calls fn, which may send any queries through bun. bun writes their
// arguments into the SQL, where the server's log can show them, so notes go
// through Select, Each, Exec or a Copier instead.
func (c *Conn) Run(ctx context.Context, fn func(context.Context, *bun.DB) error) error {
	if c.failure == nil {
		c.failure = context.Cause(ctx)
	}
	if c.failure != nil {
		return c.failure
	}
	stop := context.AfterFunc(ctx, func() { _ = c.socket.Close() })
	err := fn(context.WithoutCancel(ctx), c.db)
	interrupted := !stop()
	switch {
	case err == nil && !interrupted:
		return nil
	case err == nil: // only what comes after it is cut off
		c.failure = context.Cause(ctx)
		return nil
	case fault.KindOf(err) != "":
		c.failure = err
	case refused(err):
		c.failure = explainRefusal(err)
	case interrupted && c.writing:
		c.failure = errInDoubt(context.Cause(ctx))
	case interrupted:
		c.failure = context.Cause(ctx)
	case c.writing:
		c.failure, c.lost = errInDoubt(err), true
	default:
		c.failure, c.lost = fault.Unavailable.Errorf("the connection to PostgreSQL was lost, so try again: %w", err), true
	}
	return c.failure
}

func errInDoubt(cause error) error {
	return fault.Unavailable.Errorf("%w, which may or may not have been stored: %w", service.ErrInDoubt, cause)
}

// prepare has the server parse and plan a statement once for this connection.
func (c *Conn) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement := c.prepared[query]; statement != nil {
		return statement, nil
	}
	statement, err := c.db.DB.PrepareContext(ctx, query)
	if err == nil {
		c.prepared[query] = statement
	}
	return statement, err
}

func (c *Conn) query(ctx context.Context, query string, args []any, read func(context.Context, *sql.Rows) error) error {
	return c.Run(ctx, func(ctx context.Context, _ *bun.DB) error {
		statement, err := c.prepare(ctx, query) //nolint:sqlclosecheck // It ends with the connection.
		if err != nil {
			return err
		}
		rows, err := statement.QueryContext(ctx, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		if err := read(ctx, rows); err != nil {
			return err
		}
		return rows.Err()
	})
}

// Select scans the result of a statement with $1 parameters into a slice of
// bun models or of plain values.
func Select[T any](ctx context.Context, c *Conn, query string, args ...any) (result []T, err error) {
	err = c.query(ctx, query, args, func(ctx context.Context, rows *sql.Rows) error { return c.db.ScanRows(ctx, rows, &result) })
	return result, err
}

// Each scans one row after another into the same targets, and calls visit for
// it. visit may not use the connection, and its errors must have a fault kind.
func (c *Conn) Each(ctx context.Context, query string, args, targets []any, visit func() error) error {
	return c.query(ctx, query, args, func(_ context.Context, rows *sql.Rows) error {
		for rows.Next() {
			if err := rows.Scan(targets...); err != nil {
				return fault.Unavailable.Errorf("PostgreSQL holds a row that cannot be read: %w", err)
			}
			if err := visit(); err != nil {
				return err
			}
		}
		return nil
	})
}

// Exec runs a statement with $1 parameters.
func (c *Conn) Exec(ctx context.Context, query string, args ...any) error {
	return c.Each(ctx, query, args, nil, nil)
}

// Script runs statements that have no parameters and no result.
func (c *Conn) Script(ctx context.Context, script string) error {
	return c.Run(ctx, func(ctx context.Context, db *bun.DB) error {
		_, err := db.DB.ExecContext(ctx, script)
		return err
	})
}
