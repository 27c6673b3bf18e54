// Package postgrestest gives tests a real PostgreSQL database of their own.
// scripts/test provides the server.
package postgrestest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/uptrace/bun/driver/pgdriver"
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
	execute(t, server, "CREATE DATABASE "+name+" TEMPLATE template0 ENCODING 'UTF8'")
	t.Cleanup(func() { execute(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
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

func execute(t testing.TB, server, statement string) {
	t.Helper()
	db := sql.OpenDB(pgdriver.NewConnector(pgdriver.WithDSN(server), pgdriver.WithReadTimeout(0)))
	defer db.Close()
	if _, err := db.ExecContext(context.Background(), statement); err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
}
