package stores

import "github.com/outlinemcp/outline-mcp/adapters/postgres"

// PublicURL returns a --database-url with no secret by which another process
// opens this store, or "" if none can.
func (l Location) PublicURL() string {
	switch l.Kind {
	case Embedded:
		return "sqlite:" + l.Path
	case Postgres:
		url, _ := postgres.WithoutPassword(l.URL) // Open has refused a bad one
		return url
	default:
		return ""
	}
}
