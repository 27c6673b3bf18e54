package database

import (
	"context"
	"errors"
	"strings"

	"github.com/uptrace/bun/driver/pgdriver"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/dsn"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// SQLSTATE codes.
const (
	codePooler        = "08P01" // how PgBouncer reports every refusal of its own
	codeBadValue      = "22023"
	codeReadOnly      = "25006"
	codeNotAuthorized = "28000"
	codeBadPassword   = "28P01"
	codeNoDatabase    = "3D000"
	codeNoSchema      = "3F000"
	codeNoPrivilege   = "42501"
	codeNoTable       = "42P01"
	codeDiskFull      = "53100"
	codeTooMany       = "53300"
	codeLockTimeout   = "55P03"
	codeCancelled     = "57014"
	codeNotReady      = "57P03"
)

// tlsRefused is all that tells this error of the driver from others.
const tlsRefused = "SSL is not enabled on the server"

// sqlState returns "" for an error that does not come from the server.
func sqlState(err error) string {
	reported, _ := errors.AsType[pgdriver.Error](err)
	return reported.Field('C')
}

// Refused reports whether the server turned a statement down and stayed on the
// line. After any other failure the statement may have run.
func Refused(err error) bool {
	reported, _ := errors.AsType[pgdriver.Error](err)
	return reported.Field('V') == "ERROR" && !strings.HasPrefix(reported.Field('C'), "08")
}

func explainConnect(config dsn.Config, err error) error {
	code := sqlState(err)
	switch {
	case fault.KindOf(err) != "":
		return err
	case code == codeBadPassword:
		return fault.Unavailable.Errorf("PostgreSQL at %s rejected the login: check the user and password in the database URL, or PGPASSWORD", config.Address)
	case code == codeNotAuthorized || code == codeNoPrivilege:
		return fault.Unavailable.Errorf("PostgreSQL at %s rejected the login: check the user, its right to connect, sslmode and pg_hba.conf: %w", config.Address, err)
	case code == codePooler:
		return fault.Unavailable.Errorf("the pooler at %s rejected the login: check the user, password and database in the database URL, and the pooler's limits: %w", config.Address, err)
	case code == codeNoDatabase:
		return fault.Unavailable.Errorf("PostgreSQL %s does not exist: create it with createdb, then run `outline-mcp migrate`", config)
	case code == codeTooMany:
		return fault.Unavailable.Errorf("PostgreSQL at %s has no connection to spare: lower pool_max_conns in the database URL, or raise its max_connections: %w", config.Address, err)
	case code == codeNotReady:
		return fault.Unavailable.Errorf("PostgreSQL at %s is starting or stopping, so try again shortly: %w", config.Address, err)
	case code == codeBadValue:
		return fault.Invalid.Errorf("PostgreSQL refused a setting in the database URL: %w", err)
	case strings.Contains(err.Error(), tlsRefused):
		return fault.Unavailable.Errorf("PostgreSQL at %s is unreachable over TLS, which the parameter %s demands: turn on ssl in the server, or leave that parameter out", config.Address, config.TLSParameter)
	case strings.Contains(err.Error(), "TLS handshake"):
		return fault.Unavailable.Errorf("PostgreSQL at %s is unreachable over TLS: check the host, sslmode and sslrootcert: %w", config.Address, err)
	}
	return fault.Unavailable.Errorf("PostgreSQL at %s is unreachable: check the host and port, and that the server is running: %w", config.Address, err)
}

var advice = map[string]string{
	codeReadOnly:    "the database is read-only; use the primary server",
	codeNoSchema:    "create the schema that search_path names",
	codeNoPrivilege: "grant this user the right, or connect as the owner",
	codeNoTable:     "check the database URL, and run `outline-mcp migrate`",
	codeDiskFull:    "free some space on its disk",
	codeLockTimeout: "try again, or raise lock_timeout",
	codeCancelled:   "try again, or raise statement_timeout",
}

func explainRefusal(err error) error {
	next, known := advice[sqlState(err)]
	if !known {
		next = "see the server's log"
	}
	return fault.Unavailable.Errorf("PostgreSQL refused the request and nothing was changed (%s): %w", next, err)
}

var errLost = errors.New("the connection to PostgreSQL was lost, so try again")

// cutError is a statement without an answer. The server may have carried it out.
type cutError struct {
	error
	cause error
}

func (c *cutError) Unwrap() error { return c.error }

func explainCut(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); cause != nil {
		return &cutError{cause, cause}
	}
	return &cutError{fault.Unavailable.Errorf("%w: %w", errLost, err), err}
}
