package postgres

import (
	"context"
	"log/slog"
	"math"
	"time"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"github.com/outlinemcp/outline-mcp/core/service"
)

// selectQualified names tables with their schema, for a statement that has no search path.
const selectQualified = `SELECT string_agg(format('%s.%I', relnamespace::regnamespace, relname), ', ') FROM pg_class WHERE oid = ANY (?::regclass[])`

// vacuum holds up no reader or writer. If it fails, or the role does not own the
// tables, autovacuum does the same later.
func (s *Store) vacuum(ctx context.Context, options string, tables ...string) {
	qualified, err := read(s, func(db bun.IDB) (string, error) {
		return selectValue[string](ctx, db, selectQualified, pgdialect.Array(tables))
	})
	if err == nil {
		err = s.db.Alone(ctx, "VACUUM ("+options+") "+qualified)
	}
	if err != nil {
		slog.WarnContext(ctx, "the space of old rows was not freed yet", "error", err)
	}
}

// vacuumBooks frees the space of deleted rows. What lies at the end of a table goes back to the disk.
func (s *Store) vacuumBooks(ctx context.Context) {
	s.vacuum(ctx, "ANALYZE", "outline_books", "outline_nodes", "outline_commits", "outline_changes",
		"outline_snapshots", "outline_snapshot_chunks", "outline_vectors")
}

// vacuumAfter frees, in the background, the copies that edits of large nodes leave.
// Autovacuum comes only once a minute, by when a run of appends has left hundreds of MiB.
func (s *Store) vacuumAfter(c service.Commit) {
	const longest = 30 * time.Second
	if !dueForVacuum(c) || !s.vacuuming.TryLock() {
		return
	}
	go func() {
		defer s.vacuuming.Unlock()
		ctx, cancel := context.WithTimeout(context.Background(), longest)
		defer cancel()
		s.vacuum(ctx, "SKIP_LOCKED, TRUNCATE false", "outline_nodes")
	}()
}

func (s *Store) awaitVacuum() {
	s.vacuuming.Lock()
	defer s.vacuuming.Unlock()
}

// dueForVacuum picks one commit for about every 4 MiB of large bodies replaced. No
// process need count: multiples of the golden ratio spread any versions evenly over [0, 1).
func dueForVacuum(c service.Commit) bool {
	const largeBytes, everyBytes = 8 << 10, 4 << 20
	replaced := 0
	for _, change := range c.Changes {
		if change.Before != nil && len(change.Before.Body) >= largeBytes {
			replaced += len(change.Before.Body)
		}
	}
	_, place := math.Modf(float64(c.Version.Number) * math.Phi)
	return place < float64(replaced)/everyBytes
}
