package postgres

import "github.com/outlinemcp/outline-mcp/adapters/postgres/internal/dsn"

// WithoutPassword returns a URL of the same database that may be shown. Whoever
// uses it gives the password in PGPASSWORD.
func WithoutPassword(url string) (string, error) { return dsn.WithoutPassword(url) }
