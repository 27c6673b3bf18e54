package property

import (
	"flag"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/adapters/postgres"
	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
	"github.com/outlinemcp/outline-mcp/adapters/sqlite"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func TestMain(m *testing.M) {
	// Flags on the command line are parsed later, and so override these.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "50", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// agree runs random edit sequences on the memory store and another.
func agree(t *testing.T, store service.Store) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMachine(t, must(book.New(slug, "Notes", book.DefaultDepth)), memory.New(), store)
		m.plant(t)
		t.Repeat(m.actions())
		m.checkFollowers(t)
		m.checkHistories(t)
		m.checkUndoingAll(t)
	})
}

func TestRandomEditsOnSQLite(t *testing.T) {
	store := must(sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "outline.db")))
	defer store.Close()
	agree(t, store)
}

func TestRandomEditsOnPostgres(t *testing.T) {
	url := postgrestest.URL(t)
	must(postgres.Migrate(t.Context(), url))
	store := must(postgres.Open(t.Context(), url))
	defer store.Close()
	agree(t, store)
}
