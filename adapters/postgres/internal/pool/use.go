package pool

import (
	"context"
	"time"
)

// use lends fn a connection, and reports whether it was lost.
func (p *Pool) use(ctx context.Context, fn func(*Conn) error) (lost bool, err error) {
	c, err := p.acquire(ctx)
	if err != nil {
		return false, err
	}
	defer p.release(c)
	err = fn(c)
	return err != nil && c.lost, err
}

// Read lends fn a connection. If that turns out to be dead, as all are after a
// restart of the server, fn runs once more on a new one.
func (p *Pool) Read(ctx context.Context, fn func(*Conn) error) error {
	lost, err := p.use(ctx, fn)
	if lost {
		_, err = p.use(ctx, fn)
	}
	return err
}

// Write lends fn a connection for one statement that commits by itself.
func (p *Pool) Write(ctx context.Context, fn func(*Conn) error) error {
	_, err := p.use(ctx, func(c *Conn) error {
		c.writing = true
		return fn(c)
	})
	return err
}

// View runs fn once, in a transaction that sees one state of the database and
// cannot change it. fn's error is returned as it is.
func (p *Pool) View(ctx context.Context, fn func(*Conn) error) error {
	return p.transact(ctx, beginView, fn)
}

// Update runs fn once, in a transaction that is committed if it returns nil.
// fn's error is returned as it is.
func (p *Pool) Update(ctx context.Context, fn func(*Conn) error) error {
	return p.transact(ctx, beginUpdate, fn)
}

// View is as Pool.View. Within a transaction it only calls fn.
func (c *Conn) View(ctx context.Context, fn func(*Conn) error) error {
	if c.inTransaction {
		return fn(c)
	}
	return c.transact(ctx, beginView, fn)
}

const (
	beginView = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	// A process that freezes while it holds a lock must not hold up the others for ever.
	beginUpdate = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '1min'"
)

func (p *Pool) transact(ctx context.Context, begin string, fn func(*Conn) error) error {
	begun := false
	attempt := func(c *Conn) error {
		return c.transact(ctx, begin, func(c *Conn) error {
			begun = true
			return fn(c)
		})
	}
	lost, err := p.use(ctx, attempt)
	if lost && !begun {
		_, err = p.use(ctx, attempt)
	}
	return err
}

func (c *Conn) transact(ctx context.Context, begin string, fn func(*Conn) error) error {
	if err := c.Script(ctx, begin); err != nil {
		return err
	}
	c.inTransaction, c.writing = true, begin == beginUpdate
	err := fn(c)
	if err == nil && c.writing {
		// This fails if fn swallowed a failure, where the server would roll back in silence.
		err = c.Script(ctx, "COMMIT")
		c.inTransaction = err != nil
		return err
	}
	// A connection that cannot roll back is closed, to the same effect.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	c.inTransaction = c.Script(ctx, "ROLLBACK") != nil
	return err
}
