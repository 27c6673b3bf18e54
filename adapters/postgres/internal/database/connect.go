package database

import (
	"context"
	"crypto/tls"
	"database/sql/driver"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/uptrace/bun/driver/pgdriver"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/dsn"
)

// The driver would print, past the program's logger, failures that it also returns.
func init() { pgdriver.Logger = silent{} }

type silent struct{}

func (silent) Printf(context.Context, string, ...any) {}

// connector makes the connections of database/sql's pool.
type connector struct {
	config  dsn.Config
	timeout time.Duration
}

func (connector) Driver() driver.Driver { return pgdriver.NewDriver() }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	connected, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	return connected, nil
}

func (c connector) connect(ctx context.Context) (*conn, error) {
	limited, cancel := context.WithTimeout(ctx, c.config.ConnectTimeout)
	defer cancel()
	connected, err := c.dial(limited, c.config.TLS)
	if err != nil && c.config.TLSOptional {
		switch {
		case strings.Contains(err.Error(), tlsRefused):
			connected, err = c.dial(limited, nil)
		case sqlState(err) == codeNotAuthorized: // pg_hba.conf may admit only plain connections
			if plain, plainErr := c.dial(limited, nil); plainErr == nil {
				return plain, nil
			}
		}
	}
	switch {
	case err == nil:
		return connected, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case limited.Err() != nil:
		err = fmt.Errorf("no answer within %s", c.config.ConnectTimeout)
	}
	return nil, explainConnect(c.config, err)
}

// dial opens the socket itself, since the driver leaves it open after a failed login.
func (c connector) dial(ctx context.Context, encryption *tls.Config) (*conn, error) {
	dialer := net.Dialer{KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 15 * time.Second, Interval: 5 * time.Second, Count: 3}}
	socket, err := dialer.DialContext(ctx, c.config.Network, c.config.Address)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
	connected, err := c.logIn(context.WithoutCancel(ctx), socket, encryption)
	if !stop() {
		return nil, ctx.Err()
	}
	if err != nil {
		_ = socket.Close()
		return nil, err
	}
	return connected, nil
}

func (c connector) logIn(ctx context.Context, socket net.Conn, encryption *tls.Config) (*conn, error) {
	config := c.config
	plain, err := pgdriver.NewConnector(pgdriver.WithConfig(&pgdriver.Config{
		Network: config.Network, Addr: config.Address, TLSConfig: encryption,
		Dialer: func(context.Context, string, string) (net.Conn, error) { return socket, nil },
		User:   config.User, Password: config.Password, Database: config.Database, AppName: config.Application,
		// The driver would refuse a server's defaults, or mend them in two round trips. quotingSettings take none.
		UnsafeStrings: true,
		ReadTimeout:   c.timeout, WriteTimeout: c.timeout, BufferSize: 64 << 10,
	})).Connect(ctx)
	if err != nil {
		return nil, err
	}
	connected := &conn{Conn: plain.(*pgdriver.Conn)}
	return connected, connected.chooseSettings(ctx, config)
}
