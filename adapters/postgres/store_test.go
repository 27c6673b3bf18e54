package postgres

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) service.Store { return open(t, newDatabase(t)) })
}

func TestConformanceUnderDamage(t *testing.T) {
	storetest.RunDamage(t, func(t *testing.T) (service.Store, storetest.Damage) {
		url := newDatabase(t)
		return open(t, url), storetest.Damage{
			DropNode: func(id book.ID) { postgrestest.Exec(t, url, "DELETE FROM outline_nodes WHERE id = '"+id.String()+"'") },
			MigrateAhead: func() {
				postgrestest.Exec(t, url, "INSERT INTO outline_migrations (name, group_id) VALUES ('9999', 2)")
			},
		}
	})
}

func TestUnusualDefaultsOfTheDatabaseAreOverridden(t *testing.T) {
	url := postgrestest.URL(t)
	for _, setting := range []string{
		"synchronous_commit = off", "default_transaction_isolation = serializable", "datestyle = German",
		"bytea_output = escape", "client_encoding = LATIN1", "standard_conforming_strings = off",
	} {
		postgrestest.Exec(t, url, "ALTER DATABASE "+databaseOf(t, url)+" SET "+setting)
	}
	store := open(t, migrated(t, url))
	if got := selectOne[string](t, store, "SHOW synchronous_commit"); got != "on" {
		t.Errorf("synchronous_commit is %s", got)
	}
	const title = `日本語 \' ? $1 \u0000`
	notes := serve(t, store)
	must(t, addNotes(t.Context(), notes, title))
	b := get(service.New(store, service.Options{}).Open(t.Context(), slug))(t)
	at := get(store.SaveSnapshot(t.Context(), slug, get(service.SnapshotOf(b, 1, title))(t)))(t)
	snapshot := get(store.LoadSnapshot(t.Context(), slug, at))(t)
	if got := get(snapshot.Book(slug))(t).Child(book.Root, 0).Title; got != title || snapshot.Label != title {
		t.Errorf("title came back as %q, label as %q", got, snapshot.Label)
	}
}

func TestStrongerDurabilityIsKept(t *testing.T) {
	url := newDatabase(t)
	postgrestest.Exec(t, url, "ALTER DATABASE "+databaseOf(t, url)+" SET synchronous_commit = remote_apply")
	if got := selectOne[string](t, open(t, url), "SHOW synchronous_commit"); got != "remote_apply" {
		t.Errorf("synchronous_commit is %s", got)
	}
}

func TestReadOnlyDatabaseRefusesWritesAndServesReads(t *testing.T) {
	url := newDatabase(t)
	must(t, addNotes(t.Context(), serve(t, open(t, url)), "kept"))
	postgrestest.Exec(t, url, "ALTER DATABASE "+databaseOf(t, url)+" SET default_transaction_read_only = on")

	store := open(t, url)
	err := addNotes(t.Context(), service.New(store, service.Options{}), "refused")
	wantError(t, err, fault.Unavailable, "nothing was changed", "read-only")
	if errors.Is(err, service.ErrInDoubt) {
		t.Errorf("a refusal is in doubt: %v", err)
	}
	wantNotes(t, store, "kept")
	_, err = Open(t.Context(), with(t, url, "target_session_attrs", "read-write"))
	wantError(t, err, fault.Unavailable, "read-only", "target_session_attrs")
}

func TestFullDiskIsNamedAndLosesNothing(t *testing.T) {
	url := newDatabase(t)
	store := open(t, url)
	notes := serve(t, store)
	must(t, addNotes(t.Context(), notes, "before"))
	postgrestest.Exec(t, url, `
		CREATE FUNCTION disk_full() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE TRIGGER disk_full BEFORE INSERT ON outline_changes FOR EACH ROW EXECUTE FUNCTION disk_full()`)
	for _, size := range []int{1, smallCommitChanges + 1} {
		wantError(t, addNotes(t.Context(), notes, titles("refused", size)...), fault.Unavailable, "nothing was changed", "free some space")
	}
	postgrestest.Exec(t, url, "DROP TRIGGER disk_full ON outline_changes")
	must(t, addNotes(t.Context(), notes, "after"))
	wantNotes(t, store, "before", "after")
}

func TestACancelledTransactionNamesTheCancellation(t *testing.T) {
	store := open(t, newDatabase(t))
	kinds := map[string]func(context.Context, func(bun.IDB) error) error{
		"Update": store.db.Update,
		"View":   store.db.View,
	}
	for name, transact := range kinds {
		ctx, cancel := context.WithCancel(t.Context())
		err := transact(ctx, func(tx bun.IDB) error {
			cancel()
			waitForRollback(t, tx)
			return nil
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s gave %v, want the cancellation", name, err)
		}
	}
}

// waitForRollback returns once database/sql has ended a cancelled transaction, which it does in the background.
func waitForRollback(t *testing.T, tx bun.IDB) {
	t.Helper()
	for {
		_, err := tx.ExecContext(t.Context(), "SELECT 1")
		if errors.Is(err, sql.ErrTxDone) {
			return
		}
		must(t, err)
	}
}

func TestCancellingEndsAWaitForALock(t *testing.T) {
	store := open(t, newDatabase(t))
	notes := serve(t, store)
	must(t, store.Exclusively(t.Context(), slug, func(service.Log) error {
		ctx, cancel := context.WithCancel(t.Context())
		defer time.AfterFunc(50*time.Millisecond, cancel).Stop()
		err := store.Exclusively(ctx, slug, func(service.Log) error { return errors.New("two held the lock") })
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		return nil
	}))
	must(t, addNotes(t.Context(), notes, "after"))
}

func TestSwallowedFailureIsNotCommitted(t *testing.T) {
	store := open(t, newDatabase(t))
	err := store.db.Update(t.Context(), func(tx bun.IDB) error {
		_, _ = tx.ExecContext(t.Context(), "SELECT FROM nowhere")
		return nil
	})
	wantError(t, err, fault.Unavailable, "nowhere")
}

func TestPanicInATurnReleasesTheBook(t *testing.T) {
	url := with(t, newDatabase(t), "lock_timeout", "20s")
	store, other := open(t, url), serve(t, open(t, url))
	func() {
		defer func() { _ = recover() }()
		_ = store.Exclusively(t.Context(), slug, func(service.Log) error { panic("in the edit") })
	}()
	must(t, addNotes(t.Context(), other, "after"))
	wantNotes(t, store, "after")
}

func TestWriterFrozenInItsTurnLosesIt(t *testing.T) {
	url := newDatabase(t)
	store, other := open(t, url), serve(t, open(t, url))
	base := get(other.Open(t.Context(), slug))(t)
	err := store.Exclusively(t.Context(), slug, func(log service.Log) error {
		tx := log.(logOn).db
		if limit := get(selectValue[string](t.Context(), tx, "SHOW idle_in_transaction_session_timeout"))(t); limit != "1min" {
			t.Errorf("a turn may idle for %s", limit)
		}
		get(tx.ExecContext(t.Context(), "SET LOCAL idle_in_transaction_session_timeout = '50ms'"))(t)
		must(t, addNotes(t.Context(), other, "waited"))
		_, err := log.CatchUp(t.Context(), slug, base.Version())
		return err
	})
	if !errors.Is(err, service.ErrInDoubt) {
		t.Errorf("got %v", err)
	}
	wantNotes(t, store, "waited")
}

func TestFarBehindGetsTheWholeBook(t *testing.T) {
	store := open(t, newDatabase(t))
	notes := serve(t, store)
	old := get(notes.Open(t.Context(), slug))(t)
	must(t, addNotes(t.Context(), notes, titles("passing", 600)...))
	get(notes.Write(t.Context(), service.Write{Slug: slug}, func(tx *service.Tx) error { return tx.Restore(old) }))(t)
	if delta := get(store.CatchUp(t.Context(), slug, old.Version()))(t); !delta.Whole || len(delta.Nodes) != 0 {
		t.Errorf("got %d changes and %d nodes for an empty book", len(delta.Changes), len(delta.Nodes))
	}
}

func TestDamagedRowIsReported(t *testing.T) {
	url := newDatabase(t)
	store := open(t, url)
	must(t, addNotes(t.Context(), serve(t, store), "note"))
	postgrestest.Exec(t, url, "UPDATE outline_nodes SET details = '{'; UPDATE outline_changes SET after = '['")
	_, err := store.CatchUp(t.Context(), slug, book.Version{})
	wantError(t, err, fault.Unavailable, "damaged", "backup")
	_, err = store.History(t.Context(), slug, service.HistoryQuery{})
	wantError(t, err, fault.Unavailable, "damaged", "backup")
}

func TestDeleteLeavesNoRow(t *testing.T) {
	store := open(t, newDatabase(t))
	notes := serve(t, store)
	must(t, addNotes(t.Context(), notes, "note"))
	get(store.SaveSnapshot(t.Context(), slug, service.Snapshot{Chunks: [][]byte{{1}}}))(t)
	get(notes.Delete(t.Context(), service.Write{Slug: slug}, true))(t)
	for table := range strings.FieldsSeq("books nodes commits changes snapshots snapshot_chunks") {
		if rows := selectOne[int](t, store, "SELECT count(*) FROM outline_"+table); rows > 0 {
			t.Errorf("%d rows are left in %s", rows, table)
		}
	}
}
