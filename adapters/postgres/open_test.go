package postgres

import (
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

func latestSchema(t *testing.T) int { return len(get(knownMigrations())(t).Sorted()) }

func TestEachReasonNotToStartHasItsMessage(t *testing.T) {
	const secret = "hunter2-secret"
	silent := get(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer silent.Close()
	closed := get(net.Listen("tcp", "127.0.0.1:0"))(t)
	closed.Close()

	empty, newer := postgrestest.URL(t), newDatabase(t)
	postgrestest.Exec(t, newer, "INSERT INTO outline_migrations (name, group_id) VALUES ('9999', 2)")
	latin := databaseOf(t, empty) + "_latin"
	postgrestest.Exec(t, empty, "CREATE DATABASE "+latin+" TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'")
	defer postgrestest.Exec(t, empty, "DROP DATABASE "+latin+" WITH (FORCE)")

	for _, test := range []struct {
		name, url string
		kind      fault.Kind
		words     []string
	}{
		{"bad URL", "postgres://ann:" + secret + "%zz@localhost/db", fault.Invalid, []string{"not a valid Postgres URL"}},
		{"parameter", with(t, empty, "gssencmode", "require"), fault.Invalid, []string{"gssencmode", "cannot honour"}},
		{"setting", with(t, empty, "statement_timeout", "soon"), fault.Invalid, []string{"statement_timeout"}},
		{"port closed", "postgres://ann:" + secret + "@" + closed.Addr().String() + "/db", fault.Unavailable, []string{"unreachable", "host and port"}},
		{"server silent", "postgres://ann:" + secret + "@" + silent.Addr().String() + "/db?connect_timeout=1", fault.Unavailable, []string{"unreachable", "no answer within 1s"}},
		{"unknown user", with(t, empty, "user", "nobody_here", "password", secret), fault.Unavailable, []string{"rejected the login"}},
		{"no database", with(t, empty, "dbname", "not_here"), fault.Unavailable, []string{`"not_here"`, "does not exist"}},
		{"encoding", with(t, empty, "dbname", latin), fault.Unavailable, []string{"LATIN1", "UTF8"}},
		{"newer schema", newer, fault.Unavailable, []string{"schema 9999", "newer", "upgrade"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, openErr := Open(t.Context(), test.url)
			_, migrateErr := Migrate(t.Context(), test.url)
			for _, err := range []error{openErr, migrateErr} {
				wantError(t, err, test.kind, test.words...)
				if strings.Contains(err.Error(), secret) || strings.Contains(err.Error(), test.url) {
					t.Errorf("the error holds a secret: %v", err)
				}
			}
		})
	}
}

func TestOpenNeverMigrates(t *testing.T) {
	url := postgrestest.URL(t)
	_, err := Open(t.Context(), url)
	wantError(t, err, fault.Unavailable, "not migrated", "2 migrations are pending", "outline-mcp migrate")
	postgrestest.Exec(t, url, `DO 'BEGIN ASSERT NOT EXISTS (SELECT FROM pg_class WHERE relname LIKE ''outline%''); END'`)

	for _, want := range []int{latestSchema(t), 0} {
		if got := get(Migrate(t.Context(), url))(t); got != (MigrateResult{Applied: want}) {
			t.Errorf("got %+v, want %d applied", got, want)
		}
	}
	store := open(t, url)
	if got := get(store.Schema(t.Context()))(t); got != latestSchema(t) {
		t.Errorf("schema is %d, but there are %d migrations", got, latestSchema(t))
	}
	if got := store.Describe(); !strings.Contains(got, databaseOf(t, url)) || strings.Contains(got, "@") {
		t.Errorf("described as %s", got)
	}
	if others := selectOne[int](t, store, "SELECT count(*) FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relname NOT LIKE 'outline\\_%'"); others > 0 {
		t.Errorf("%d relations lack the prefix", others)
	}
}

func TestSearchPathChoosesTheSchema(t *testing.T) {
	url := postgrestest.URL(t)
	own := with(t, url, "options", "-c search_path=team")
	_, err := Migrate(t.Context(), own)
	wantError(t, err, fault.Unavailable, "search_path")

	postgrestest.Exec(t, url, "CREATE SCHEMA team")
	store := open(t, migrated(t, own))
	must(t, addNotes(t.Context(), serve(t, store), "note"))
	if got := selectOne[string](t, store, "SELECT title FROM team.outline_nodes"); got != "note" {
		t.Errorf("got %q", got)
	}
	_, err = Open(t.Context(), url)
	wantError(t, err, fault.Unavailable, "not migrated")
}

const emptyDatabase = "DROP SCHEMA public CASCADE; CREATE SCHEMA public"

func TestMigrationsAtOnceApplyOnce(t *testing.T) {
	url := postgrestest.URL(t)
	for range rounds(t, 3) {
		var (
			runs    sync.WaitGroup
			results [4]MigrateResult
			errs    [4]error
		)
		for i := range results {
			runs.Go(func() { results[i], errs[i] = Migrate(t.Context(), url) })
		}
		runs.Wait()
		applied := 0
		for i, result := range results {
			must(t, errs[i])
			applied += result.Applied
		}
		if applied != latestSchema(t) {
			t.Fatalf("applied %v", results)
		}
		postgrestest.Exec(t, url, emptyDatabase)
	}
}

// To the server, a killed process is a connection that ends.
func TestMigrationKilledAtAnyStepCanBeRunAgain(t *testing.T) {
	url := postgrestest.URL(t)
	proxy := newProxy(t, url)
	for _, how := range []cut{cutAfter, cutOvertaken} {
		for request := 1; ; request++ {
			proxy.plan(request, how)
			_, err := Migrate(t.Context(), proxy.url)
			if !proxy.disarm() {
				must(t, err)
				break
			}
			store := get(Open(t.Context(), migrated(t, url)))(t)
			must(t, addNotes(t.Context(), serve(t, store), "note"))
			if marks := selectOne[int](t, store, "SELECT count(*) FROM outline_migrations"); marks != latestSchema(t) {
				t.Fatalf("%s request %d: %d migrations are recorded", how, request, marks)
			}
			store.Close()
			postgrestest.Exec(t, url, emptyDatabase)
		}
		postgrestest.Exec(t, url, emptyDatabase)
	}
}

func TestFailedMigrationLeavesNothing(t *testing.T) {
	url := postgrestest.URL(t)
	postgrestest.Exec(t, url, "CREATE TABLE outline_snapshots ()")
	_, err := Migrate(t.Context(), url)
	wantError(t, err, fault.Unavailable, "outline_snapshots", "nothing was changed")
	postgrestest.Exec(t, url, "DROP TABLE outline_snapshots")
	if got := get(Migrate(t.Context(), url))(t); got.Applied != latestSchema(t) {
		t.Errorf("got %+v", got)
	}
}
