package sqlite

import (
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/migrations"
)

var released = must(readSteps(migrations.SQLite))

func withSteps(later ...string) []string { return append(slices.Clone(released), later...) }

func TestReleasedMigrationsNeverChange(t *testing.T) {
	for i, want := range []string{"3b1dde2789e8bf4e", "9fd431624f382a4f"} {
		if got := fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.ReplaceAll(released[i], "\r", "")))); got != want {
			t.Errorf("migration %d now has the hash %s; databases that had it would not get the change, so add a new one", i+1, got)
		}
	}
}

func TestMigrationsMustBeNumberedWithoutGaps(t *testing.T) {
	if _, err := readSteps(fstest.MapFS{"sqlite/0001_a.sql": {}, "sqlite/0003_c.sql": {}}); err == nil {
		t.Error("a gap was accepted")
	}
}

func TestAwkwardPathNamesItsOwnFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a b#c", "日本%41?mode=memory.db")
	s := openAt(t, path)
	check(t, errors.Join(s.Install(t.Context(), archiveOf(slug, 2), false), s.Close()))
	if files := filesBeside(path); len(files) != 1 || files[filepath.Base(path)] == "" {
		t.Errorf("got the files %q", slices.Collect(maps.Keys(files)))
	}
	s = openAt(t, path)
	wantSound(t, s, 2)
	if got := must(s.Schema(t.Context())); got != len(released) {
		t.Errorf("schema %d, want %d", got, len(released))
	}
}

func TestUnusablePathIsExplained(t *testing.T) {
	_, err := Open(t.Context(), t.TempDir())
	wantUnavailable(t, err, "is not a file")
	_, err = Open(t.Context(), filepath.Join(closedWith(t, 0), "under a file.db"))
	wantUnavailable(t, err, "cannot create the database")
	if _, err = Open(t.Context(), " "); !errors.Is(err, fault.Invalid) {
		t.Errorf("a blank path: got %v", err)
	}
}

// crashed returns a copy of a database as a process leaves it that dies after the statements.
func crashed(t *testing.T, path, statements string) string {
	t.Helper()
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	must(db.Exec(statements))
	copied := newPath(t)
	for _, suffix := range []string{"", "-wal"} {
		check(t, os.WriteFile(copied+suffix, must(os.ReadFile(path+suffix)), 0o600))
	}
	return copied
}

func TestRefusedFileIsLeftAsItIs(t *testing.T) {
	const foreign, newer = "not an outline-mcp database", "has schema 99, newer"
	holding := func(content []byte) string {
		path := newPath(t)
		check(t, os.WriteFile(path, content, 0o600))
		return path
	}
	after := func(path, statements string) string {
		runSQL(t, path, statements)
		return path
	}
	ours := must(os.ReadFile(closedWith(t, 50)))
	for name, test := range map[string]struct{ path, want string }{
		"one byte":                    {holding([]byte("x")), foreign},
		"text":                        {holding([]byte(strings.Repeat("my notes\n", 200))), foreign},
		"another program's":           {after(newPath(t), "CREATE TABLE books (isbn)"), foreign},
		"another program's, numbered": {after(newPath(t), "PRAGMA journal_mode = WAL; CREATE TABLE events (x); PRAGMA user_version = 1"), foreign},
		"another program's, crashed":  {crashed(t, newPath(t), "PRAGMA journal_mode = WAL; CREATE TABLE events (x)"), foreign},
		"newer":                       {after(closedWith(t, 1), "PRAGMA user_version = 99"), newer},
		"newer, crashed":              {crashed(t, closedWith(t, 1), "PRAGMA user_version = 99"), newer},
		"cut short":                   {holding(ours[:len(ours)/2]), "is damaged"},
		"overwritten":                 {holding(append(ours[:4096:4096], make([]byte, len(ours)-4096)...)), "is damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			before := filesBeside(test.path)
			_, err := Open(t.Context(), test.path)
			wantUnavailable(t, err, test.want)
			wantUnavailable(t, err, test.path)
			if !maps.Equal(filesBeside(test.path), before) {
				t.Error("the files changed")
			}
		})
	}
}

func TestABackupThatAnotherProcessHoldsIsNotAwaitedForEver(t *testing.T) {
	backup := newPath(t)
	check(t, openAt(t, closedWith(t, 1)).latest().script(t.Context(), "VACUUM INTO ?", backup))
	other := must(sql.Open("sqlite", backup))
	defer other.Close()
	reading := must(other.Begin())
	check(t, reading.QueryRow("SELECT count(*) FROM books").Scan(new(int)))
	synctest.Test(t, func(t *testing.T) {
		_, err := Open(t.Context(), backup)
		if !errors.Is(err, fault.Unavailable) || !strings.Contains(err.Error(), "stop the processes") {
			t.Errorf("got %v", err)
		}
	})
	check(t, reading.Rollback())
	wantSound(t, openAt(t, backup), 1)
}

func TestLaterMigrationsRunOnceAfterABackup(t *testing.T) {
	// The backup must hold what is only in the log.
	path := crashed(t, closedWith(t, 3), "UPDATE books SET title = 'before'")
	check(t, os.WriteFile(fmt.Sprintf("%s.schema-%d.bak.tmp", path, len(released)), []byte("left by a crash"), 0o600))
	steps := withSteps("UPDATE books SET title = title || ', once'", "CREATE TABLE later (x INTEGER) STRICT")
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			s, err := open(t.Context(), path, steps)
			if err != nil {
				t.Error(err)
				return
			}
			defer s.Close()
			if schema, title := must(s.Schema(t.Context())), must(s.Books(t.Context()))[0].Title; schema != len(steps) || title != "before, once" {
				t.Errorf("got schema %d and the title %q", schema, title)
			}
		})
	}
	group.Wait()

	backup := openAt(t, fmt.Sprintf("%s.schema-%d.bak", path, len(released)))
	wantSound(t, backup, 3)
	if title := must(backup.Books(t.Context()))[0].Title; title != "before" {
		t.Errorf("the backup has the title %q", title)
	}
}

func TestNewDatabaseNeedsNoBackup(t *testing.T) {
	path := newPath(t)
	check(t, must(open(t.Context(), path, withSteps("CREATE TABLE later (x)"))).Close())
	if files := filesBeside(path); len(files) != 1 {
		t.Errorf("got the files %q", slices.Collect(maps.Keys(files)))
	}
}

func TestFailedMigrationIsRolledBackWithItsNumber(t *testing.T) {
	for _, failing := range []string{"DELETE FROM nodes; SELECT no_such_column", "DELETE FROM books"} {
		path := closedWith(t, 3)
		good := withSteps("CREATE TABLE later (x)")
		_, err := open(t.Context(), path, append(good, failing))
		wantUnavailable(t, err, fmt.Sprintf("migration %d failed and was rolled back", len(good)+1))
		s := must(open(t.Context(), path, good))
		wantSound(t, s, 3)
		check(t, s.Close())
	}
}

func TestNoMigrationWithoutItsBackup(t *testing.T) {
	path := closedWith(t, 3)
	check(t, os.MkdirAll(fmt.Sprintf("%s.schema-%d.bak/in the way", path, len(released)), 0o700))
	_, err := open(t.Context(), path, withSteps("DELETE FROM nodes"))
	wantUnavailable(t, err, "could not be backed up")
	wantSound(t, openAt(t, path), 3)
}

func TestRunningStoreStopsWritingAfterANewerOneMigrates(t *testing.T) {
	old := openAt(t, closedWith(t, 1))
	check(t, addNote(t.Context(), serve(old), "in time"))
	check(t, must(open(t.Context(), old.path, withSteps("CREATE TABLE later (x)"))).Close())
	wantUnavailable(t, addNote(t.Context(), serve(old), "late"), "Upgrade outline-mcp")
}
