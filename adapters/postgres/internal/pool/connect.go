package pool

import (
	"context"
	"crypto/tls"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
	"github.com/uptrace/bun/driver/pgdriver"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/dsn"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// The driver would print, past the program's logger, failures that it also returns.
func init() { pgdriver.Logger = silent{} }

type silent struct{}

func (silent) Printf(context.Context, string, ...any) {}

// sessionSettings override whatever the server, the database or the role has.
var sessionSettings = map[string]string{
	"default_transaction_isolation": "read committed",
	"datestyle":                     "ISO",
	"bytea_output":                  "hex",
	// Each statement is written for one index, and its plan is kept. A plan made
	// while a table was small, or before ANALYZE, must still serve once it is large.
	"plan_cache_mode":                 "force_generic_plan",
	"enable_seqscan":                  "off",
	"enable_bitmapscan":               "off",
	"jit":                             "off",
	"max_parallel_workers_per_gather": "0",
	// A client that vanishes gives up its locks within a minute.
	"tcp_keepalives_idle":     "30",
	"tcp_keepalives_interval": "10",
	"tcp_keepalives_count":    "3",
}

// Every level of synchronous_commit but off is durable, and stays as the operator chose it.
const setUpSession = `SELECT current_setting('transaction_read_only'),
	set_config('synchronous_commit', coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'), false)`

// session is a database with exactly one connection, which is never replaced.
type session struct {
	db *bun.DB
	// socket is closed to interrupt a statement, since the driver ignores contexts.
	socket net.Conn
}

func (s *session) close() {
	if s.db != nil {
		_ = s.db.Close()
	}
	if s.socket != nil {
		_ = s.socket.Close()
	}
}

// connect opens a session that gives up on a server silent for longer than
// patience, where 0 is never.
func connect(ctx context.Context, config dsn.Config, patience time.Duration) (*session, error) {
	limited, cancel := context.WithTimeout(ctx, config.ConnectTimeout)
	defer cancel()
	s, err := dial(limited, config, config.TLS, patience)
	if err != nil && config.TLSOptional {
		switch {
		case strings.Contains(err.Error(), tlsRefused):
			s, err = dial(limited, config, nil, patience)
		case sqlState(err) == codeNotAuthorized: // pg_hba.conf may admit only plain connections
			if plain, plainErr := dial(limited, config, nil, patience); plainErr == nil {
				return plain, nil
			}
		}
	}
	switch {
	case err == nil:
		return s, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case limited.Err() != nil:
		err = fmt.Errorf("no answer within %s", config.ConnectTimeout)
	}
	return nil, explainConnect(config, err)
}

func dial(ctx context.Context, config dsn.Config, encryption *tls.Config, patience time.Duration) (_ *session, err error) {
	dialer := net.Dialer{KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 15 * time.Second, Interval: 5 * time.Second, Count: 3}}
	socket, err := dialer.DialContext(ctx, config.Network, config.Address)
	if err != nil {
		return nil, err
	}
	s := &session{socket: socket}
	stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
	defer func() {
		if !stop() {
			err = ctx.Err()
		}
		if err != nil {
			s.close()
		}
	}()
	connector := pgdriver.NewConnector(pgdriver.WithConfig(&pgdriver.Config{
		Network: config.Network, Addr: config.Address, TLSConfig: encryption,
		Dialer: func(context.Context, string, string) (net.Conn, error) { return socket, nil },
		User:   config.User, Password: config.Password, Database: config.Database, AppName: config.Application,
		ConnParams:  map[string]any{"client_encoding": "UTF8", "standard_conforming_strings": "on"},
		ReadTimeout: patience, WriteTimeout: patience, BufferSize: 64 << 10,
	}))
	db := sql.OpenDB(&connectOnce{Connector: connector})
	db.SetMaxOpenConns(1)
	s.db = bun.NewDB(db, dialect)
	return s, s.setUp(context.WithoutCancel(ctx), config)
}

// dialect is shared because it caches what it learns of the models.
var dialect = pgdialect.New()

func (s *session) setUp(ctx context.Context, config dsn.Config) error {
	settings := maps.Clone(sessionSettings)
	maps.Copy(settings, config.Settings)
	query, args := setUpSession, []any{}
	var readOnly, ignored string
	results := []any{&readOnly, &ignored}
	for name, value := range settings {
		query, args, results = query+", set_config(?, ?, false)", append(args, name, value), append(results, &ignored)
	}
	if err := s.db.QueryRowContext(ctx, query, args...).Scan(results...); err != nil {
		return err
	}
	if config.Writable && readOnly == "on" {
		return fault.Unavailable.Errorf("PostgreSQL %s is read-only, but target_session_attrs asks for a writable one: use the primary server", config)
	}
	return nil
}

// connectOnce keeps database/sql from carrying on, unnoticed, on a new
// connection that lacks the old one's transaction.
type connectOnce struct {
	driver.Connector
	used atomic.Bool
}

func (c *connectOnce) Connect(ctx context.Context) (driver.Conn, error) {
	if c.used.Swap(true) {
		return nil, errors.New("the connection was closed")
	}
	return c.Connector.Connect(ctx)
}
