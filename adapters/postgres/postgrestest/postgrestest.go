// Package postgrestest gives tests a real PostgreSQL database of their own.
// scripts/test provides the server.
package postgrestest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/database"
)

const urlVariable = "OUTLINE_MCP_TEST_DATABASE_URL"

// URL returns the address of a new, empty database on the server that
// OUTLINE_MCP_TEST_DATABASE_URL names. It is dropped when the test ends.
// Without that variable the test is skipped, or fails if CI is set.
func URL(t testing.TB) string {
	t.Helper()
	server := require(t, urlVariable)
	address, err := url.Parse(server)
	if err != nil {
		t.Fatalf("%s is not a URL", urlVariable)
	}
	name := "outline_test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE DATABASE "+name+" TEMPLATE template0 ENCODING 'UTF8'")
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}

// Programs returns the folder of initdb, pg_ctl and pg_dump. It skips or fails as URL does.
func Programs(t testing.TB) string {
	t.Helper()
	return require(t, "OUTLINE_MCP_TEST_POSTGRES_BIN")
}

func require(t testing.TB, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	switch {
	case value != "":
	case os.Getenv("CI") != "":
		t.Fatalf("%s is not set, and CI may skip nothing; run the tests through scripts/test", variable)
	default:
		t.Skipf("SKIPPED: this test needs PostgreSQL and %s is not set; run it through scripts/test", variable)
	}
	return value
}

// Exec runs SQL that has no result on the database at url.
func Exec(t testing.TB, url, script string) {
	t.Helper()
	db, err := database.Open(url, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	ctx := context.Background() // a test's own has ended by its clean-up
	if err := db.Script(ctx, script); err != nil {
		t.Fatalf("%.200s: %v", script, err)
	}
}
