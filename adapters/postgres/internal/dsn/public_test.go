package dsn_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/dsn"
)

func TestWithoutPasswordNamesTheSameDatabaseInAnotherShell(t *testing.T) {
	for _, url := range []string{
		"postgres://kim:hunter2@db.example:6543/notes?sslmode=disable&schema=team",
		"postgres://[::1]/a%20b%40c?sslmode=disable&user=me@x.com&password=hunter2",
		"postgres:///outline?host=/run/postgresql&port=5433&options=-c%20lock_timeout=1s",
		"postgres://?sslmode=disable",
	} {
		server := map[string]string{"PGHOST": "from.env", "PGDATABASE": "env", "PGPASSWORD": "hunter2", "PGOPTIONS": "-c search_path=s -c work_mem=1MB"}
		for name, value := range server {
			t.Setenv(name, value)
		}
		want, err := dsn.Parse(url)
		if err != nil {
			t.Fatal(err)
		}
		public, err := dsn.WithoutPassword(url)
		if err != nil || strings.Contains(public, "hunter2") {
			t.Fatalf("%s gives %s, %v", url, public, err)
		}
		for name := range server {
			t.Setenv(name, "")
		}
		got, err := dsn.Parse(public)
		want.Password, want.Notices = "", nil
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s is\n%#v (%v), want\n%#v", public, got, err, want)
		}
	}
}
