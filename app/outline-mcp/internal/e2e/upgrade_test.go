package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
)

// firstRelease is the commit of the release that wrote format 1.
const firstRelease = "ca1269a"

func mustDo(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func formatOne(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "format-1", name))
	mustDo(t, err)
	return string(content)
}

// onFormatOne runs a test on both stores. frozen returns the user of a new copy of the store of format 1.
func onFormatOne(t *testing.T, test func(t *testing.T, frozen func() *user)) {
	t.Helper()
	t.Run("embedded", func(t *testing.T) {
		test(t, func() *user {
			u := newUser(t)
			return u.with("OUTLINE_MCP_BOOK=team", "OUTLINE_MCP_DATABASE_URL=sqlite:"+u.writeFile("outline.db", formatOne(t, "outline.db")))
		})
	})
	t.Run("postgres", func(t *testing.T) {
		test(t, func() *user {
			url := postgrestest.URL(t)
			postgrestest.Exec(t, url, formatOne(t, "postgres.sql"))
			return newUser(t).with("OUTLINE_MCP_BOOK=team", "OUTLINE_MCP_DATABASE_URL="+url)
		})
	})
}

func TestAKillDuringTheMigrationLeavesAStoreThatOpensWhole(t *testing.T) {
	var want []frozenBook
	mustDo(t, json.Unmarshal([]byte(formatOne(t, "contents.json")), &want))
	onFormatOne(t, func(t *testing.T, frozen func() *user) {
		timeOf := func(u *user, arg string) time.Duration {
			start := time.Now()
			u.ok(arg)
			return time.Since(start)
		}
		u := frozen()
		// The kills fall between the program's start and the end of a whole migration.
		whole := timeOf(u, "migrate")
		startUp := min(timeOf(u, "--version"), whole/2)
		random, kills, cutShort := faultRandom(t, 2), faultRounds(t, 3), 0
		for tries := 0; cutShort < kills; tries++ {
			if tries > 20*kills {
				t.Fatalf("only %d of %d kills came before the work was done", cutShort, tries)
			}
			u := frozen()
			killed := u.command("migrate")
			mustDo(t, killed.Start())
			time.Sleep(startUp + time.Duration(random.Int64N(int64(whole-startUp))))
			_ = killed.Process.Kill()
			if killed.Wait() == nil {
				whole = max(whole*9/10, 2*startUp)
				continue
			}
			cutShort++
			u.ok("migrate")
			if difference := cmp.Diff(want, contentsOf(t, u.databaseURL())); difference != "" {
				t.Fatalf("the store holds (-frozen +now):\n%s", difference)
			}
			u.ok("doctor")
		}
		t.Logf("%d kills of the migration: the store opened whole after each", cutShort)
	})
}

// releasedBinary returns OUTLINE_MCP_TEST_RELEASE, or builds the release from this repository's history.
func releasedBinary(t *testing.T) string {
	t.Helper()
	if path := os.Getenv("OUTLINE_MCP_TEST_RELEASE"); path != "" {
		return path
	}
	if exec.Command("git", "cat-file", "-e", firstRelease).Run() != nil {
		t.Skip("this clone lacks the release's commit: fetch it, or set OUTLINE_MCP_TEST_RELEASE to its binary")
	}
	source := t.TempDir()
	const script = `git -C "$(git rev-parse --show-toplevel)" archive "$1" | tar -x -C "$2" && GOWORK= go -C "$2" build -o release ./app/outline-mcp`
	if out, err := exec.CommandContext(t.Context(), "sh", "-c", script, "sh", firstRelease, source).CombinedOutput(); err != nil {
		t.Fatalf("build the release: %v\n%s", err, out)
	}
	return filepath.Join(source, "release")
}

func TestAReleasedServerLeftRunningAcrossTheMigrationDamagesNothing(t *testing.T) {
	t.Parallel()
	release := releasedBinary(t)
	onFormatOne(t, func(t *testing.T, frozen func() *user) {
		u := frozen()
		earlier := *u
		earlier.launcher = []string{"sh", "-c", `shift && exec "$0" "$@"`, release}
		old := earlier.connect()
		old.ok("node_create", `{"title":"Journal","body":"`+strings.Repeat("Long enough for a delta. ", 200)+`"}`)

		// It writes until the migration stops it.
		acknowledged := 0
		var writing sync.WaitGroup
		writing.Go(func() {
			for {
				if _, err := old.call("node_update", `{"node_id":"Journal","append":"§"}`); err != nil {
					return
				}
				acknowledged++
				time.Sleep(5 * time.Millisecond) // keeps the history short
			}
		})
		u.ok("migrate")
		writing.Wait()

		u.ok("call", "node_update", `{"node_id":"Journal","append":" One."}`)
		u.ok("call", "node_update", `{"node_id":"Journal","append":" Two."}`)
		before := contentsOf(t, u.databaseURL())
		for _, call := range [][2]string{
			{"node_update", `{"node_id":"Journal","append":"§"}`}, {"undo", `{"version":17}`}, {"init", `{"slug":"late","title":"Late"}`},
			{"snapshot_create", `{}`}, {"snapshot_restore", `{"timestamp":"first"}`}, {"snapshot_tag", `{"timestamp":"first","label":"x"}`},
			{"snapshot_delete", `{"timestamp":"first","force":true}`}, {"book_delete", `{"slug":"old","force":true}`}, {"node_history", `{"node_id":"Journal"}`},
		} {
			lacks(t, old.refused(call[0], call[1]), "nknown argument")
		}
		// What it still reads is current.
		if text, err := old.call("node_get", `{"node_id":"Journal"}`); err == nil {
			contains(t, text, " One. Two.")
		}
		mustDo(t, old.close())
		earlier.fails(1, "shelf")

		if difference := cmp.Diff(before, contentsOf(t, u.databaseURL())); difference != "" {
			t.Errorf("the release changed the store (-before +after):\n%s", difference)
		}
		contains(t, u.ok("show", "Journal"), "delta. "+strings.Repeat("§", acknowledged)+" One. Two.")
		u.ok("call", "undo", fmt.Sprintf(`{"version":%d}`, 20+acknowledged))
		u.ok("doctor")
	})
}
