package e2e

import (
	"bufio"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
)

// dumpOriginal returns all that the original's tables hold.
func dumpOriginal(t *testing.T, url string) string {
	t.Helper()
	dump, err := exec.Command(filepath.Join(postgrestest.Programs(t), "pg_dump"), "--exclude-table=outline_*", url).CombinedOutput()
	if err != nil {
		t.Fatalf("pg_dump: %v\n%s", err, dump)
	}
	// Newer releases frame a dump with a random key.
	return regexp.MustCompile(`(?m)^\\(un)?restrict .*$`).ReplaceAllString(string(dump), "")
}

func TestImportOriginalBesideItsTables(t *testing.T) {
	url := postgrestest.URL(t)
	postgrestest.AddOriginal(t, url)
	before := dumpOriginal(t, url)
	u := newUser(t).with("OUTLINE_MCP_DATABASE_URL=" + url)

	contains(t, u.fails(1, "import-original"), "outline-mcp migrate")
	contains(t, u.ok("migrate"), "Migrations applied.", "import-original")
	contains(t, u.ok("import-original"),
		"go\tok\t3/3\tsame\t3/3\t2/2\n", "old-notes\tok\t7/7\tsame\t0/0\t0/0\n", "2 book(s): 2 matched, 0 failed or differ",
		`"old notes" is not a valid slug`, "was its own parent", "was its own ancestor", "the missing node dddddddd", "max_depth was 0")
	contains(t, u.ok("toc", "--book", "old-notes"), "Own parent", "Hen", "Egg", "Orphan", "Under nil")
	contains(t, u.ok("show", "--book", "go", "cccccccc"), "Wrap them", `JSON writes NUL as \u0000.`)

	u.ok("call", "node_create", `{"book": "go", "title": "Added later"}`)
	again := u.run("", "import-original", "--slug", "go")
	if again.status != 1 {
		t.Errorf("importing a book that exists exited with %d", again.status)
	}
	contains(t, again.stdout, "go\tFAILED\t", "--replace")
	contains(t, u.ok("toc", "--book", "go"), "Added later")
	contains(t, u.ok("import-original", "--slug", "go", "--replace"), "1 book(s): 1 matched")
	lacks(t, u.ok("toc", "--book", "go"), "Added later")

	contains(t, before, "Own parent")
	if after := dumpOriginal(t, url); after != before {
		t.Errorf("the original's tables changed:\n%s", after)
	}
}

func TestImportOriginalFromAnotherDatabase(t *testing.T) {
	from := postgrestest.URL(t)
	postgrestest.AddOriginal(t, from)
	postgrestest.Exec(t, from, `ALTER TABLE books DROP archived; DELETE FROM _sqlx_migrations WHERE version = 6;
		UPDATE snapshots SET tree = '[]' WHERE label IS NULL`)
	onBothStores(t, func(t *testing.T, u *user) {
		o := u.run("", "import-original", "--from", from)
		if o.status != 1 {
			t.Errorf("losing a snapshot exited with %d", o.status)
		}
		contains(t, o.stdout, "go\tMISMATCH\t3/3\tsame\t3/3\t2/1\n", "unreadable snapshot 1767225390000", "old-notes\tok\t")
		contains(t, u.ok("toc", "--book", "go"), "Errors", "Wrap them")
	})
}

func TestImportOriginalNamesWhatIsMissing(t *testing.T) {
	contains(t, newUser(t).fails(1, "import-original"), "needs --from URL")
	refusal := newUser(t).fails(1, "import-original", "--from", "postgres://ann:hunter2%zz@localhost/old")
	contains(t, refusal, "--from", "not a valid Postgres URL")
	lacks(t, refusal, "hunter2")
	contains(t, newPostgresUser(t).fails(1, "import-original"), "no tables of the original")
}

func TestMigrateKilledMidwayThenRunTwiceAtOnce(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	url := postgrestest.URL(t)
	u := newUser(t).with("OUTLINE_MCP_DATABASE_URL=" + url)

	// An uncommitted table of the same name holds migrate up after its first tables.
	rival := exec.CommandContext(t.Context(), filepath.Join(postgrestest.Programs(t), "psql"), "--no-psqlrc", "--quiet", url)
	input, inputErr := rival.StdinPipe()
	output, outputErr := rival.StdoutPipe()
	check(errors.Join(inputErr, outputErr, rival.Start()))
	_, err := io.WriteString(input, "BEGIN; CREATE TABLE outline_snapshots ();\n\\echo held\n")
	check(err)
	_, err = bufio.NewReader(output).ReadString('\n')
	check(err)

	killed := u.command("migrate")
	check(killed.Start())
	postgrestest.Exec(t, url, `SET statement_timeout = '2min'; DO $$ BEGIN
		WHILE NOT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock') LOOP
			PERFORM pg_sleep(0.01), pg_stat_clear_snapshot();
		END LOOP;
	END $$`)
	check(killed.Process.Kill())
	_ = killed.Wait()
	check(errors.Join(input.Close(), rival.Wait()))
	contains(t, u.fails(1, "shelf"), "not migrated")

	first, second := u.command("migrate"), u.command("migrate")
	check(errors.Join(first.Start(), second.Start()))
	check(errors.Join(first.Wait(), second.Wait()))
	u.ok("call", "init", `{"slug": "notes", "title": "Notes"}`)
	contains(t, u.ok("shelf"), "notes")
}
