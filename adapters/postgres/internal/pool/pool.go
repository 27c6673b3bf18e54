// Package pool holds the connections to one PostgreSQL database, and says what
// each failure means. database/sql's pool will not do: it cannot keep prepared
// statements across transactions that use COPY, and with this driver it hands
// out broken connections again.
package pool

import (
	"context"
	"database/sql"
	"slices"
	"sync"
	"time"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/dsn"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

const (
	// Patience suits a server process: how long PostgreSQL may stay silent.
	Patience = 2 * time.Minute
	// longestWait is for a free connection.
	longestWait = 30 * time.Second
	// longestIdle is below the time after which gateways forget a connection.
	longestIdle = 3 * time.Minute
)

// Pool opens connections as they are needed. It is safe for concurrent use.
type Pool struct {
	config   dsn.Config
	patience time.Duration
	inUse    chan struct{}

	mu     sync.Mutex
	idle   []*Conn // longest idle first
	closed bool
}

// New returns a pool for a URL. Its statements fail once the server has been
// silent for as long as patience, where 0 is never.
func New(url string, patience time.Duration) (*Pool, error) {
	config, err := dsn.Parse(url)
	if err != nil {
		return nil, err
	}
	return &Pool{config: config, patience: patience, inUse: make(chan struct{}, config.PoolSize)}, nil
}

// String names the database and its server, and nothing secret.
func (p *Pool) String() string { return p.config.String() }

// Close closes the idle connections now, and the others when they come back.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	p.dropIdle(len(p.idle))
}

func (p *Pool) dropIdle(oldest int) {
	for _, c := range p.idle[:oldest] {
		c.close()
	}
	p.idle = slices.Delete(p.idle, 0, oldest)
}

func (p *Pool) acquire(ctx context.Context) (*Conn, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	select {
	case p.inUse <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-time.After(longestWait):
		return nil, fault.Unavailable.Errorf("all %d connections to PostgreSQL stayed busy for %s: try again, or raise pool_max_conns in the database URL", cap(p.inUse), longestWait)
	}
	c, err := p.takeIdle()
	if c == nil && err == nil {
		c = &Conn{prepared: map[string]*sql.Stmt{}}
		c.session, err = connect(ctx, p.config, p.patience)
	}
	if err != nil {
		<-p.inUse
		return nil, err
	}
	return c, nil
}

func (p *Pool) takeIdle() (c *Conn, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, fault.Unavailable.Errorf("the PostgreSQL store is closed")
	}
	for len(p.idle) > 0 && time.Since(p.idle[0].idleSince) > longestIdle {
		p.dropIdle(1)
	}
	if last := len(p.idle) - 1; last >= 0 {
		c, p.idle = p.idle[last], p.idle[:last]
	}
	return c, nil
}

func (p *Pool) release(c *Conn) {
	defer func() { <-p.inUse }()
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.lost {
		// What took this one has most likely taken the others.
		p.dropIdle(len(p.idle))
	}
	if c.failure != nil || c.inTransaction || p.closed {
		c.close()
		return
	}
	// By the wall clock, which also runs while a laptop sleeps.
	c.writing, c.idleSince = false, time.Now().Round(0)
	p.idle = append(p.idle, c)
}
