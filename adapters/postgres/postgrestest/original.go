package postgrestest

import (
	_ "embed" // for the SQL
	"testing"
)

//go:embed original.sql
var originalSQL string

// AddOriginal gives a database the tables of the original outline-mcp at its
// migration 6, with two books: "go", which uses every column, and "old notes",
// which has each kind of damage that the original can cause.
func AddOriginal(t testing.TB, url string) {
	t.Helper()
	Exec(t, url, originalSQL)
}
