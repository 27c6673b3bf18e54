package postgres

import (
	"net/url"
	"os"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/storetest"
)

// pooled returns the address of the same database behind PgBouncer in transaction mode.
func pooled(t *testing.T, direct string) string {
	t.Helper()
	port := os.Getenv("OUTLINE_MCP_TEST_POOLER_PORT")
	if port == "" && os.Getenv("CI") != "" {
		t.Fatal("CI may skip nothing, but there is no PgBouncer; run the tests through scripts/test")
	}
	if port == "" {
		t.Skip("SKIPPED: this test needs PgBouncer; run it through scripts/test")
	}
	address := get(url.Parse(direct))(t)
	address.Host = "127.0.0.1:" + port
	return address.String()
}

func TestConformanceThroughAPooler(t *testing.T) {
	storetest.Run(t, func(t *testing.T) service.Store { return open(t, migrated(t, pooled(t, postgrestest.URL(t)))) })
}

func TestOthersOnThePoolInheritNothing(t *testing.T) {
	direct := postgrestest.URL(t)
	postgrestest.Exec(t, direct, "CREATE SCHEMA team")
	ours := with(t, pooled(t, direct), "search_path", "team", "lock_timeout", "7s")
	store := open(t, migrated(t, ours))
	must(t, addNotes(t.Context(), serve(t, store), "note"))
	wantNotes(t, store, "note")

	// The pooler hands out the connection that was used last.
	postgrestest.Exec(t, pooled(t, direct), `DO $$BEGIN
		ASSERT current_setting('enable_seqscan') = 'on' AND current_setting('lock_timeout') = '0';
		ASSERT current_setting('search_path') NOT LIKE '%team%';
		ASSERT NOT EXISTS (SELECT FROM pg_prepared_statements);
	END$$`)
}

func TestAPoolersRefusalOfALoginIsNamed(t *testing.T) {
	_, err := Open(t.Context(), with(t, pooled(t, postgrestest.URL(t)), "password", "wrong"))
	wantError(t, err, fault.Unavailable, "rejected the login", "authentication failed")
}
