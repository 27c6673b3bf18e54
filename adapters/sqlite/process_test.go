//go:build linux || darwin

package sqlite

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// TestMain lets the test binary stand in for other processes on a database.
func TestMain(m *testing.M) {
	role := os.Getenv("SQLITE_TEST_ROLE")
	if role == "" {
		os.Exit(m.Run())
	}
	if err := play(context.Background(), role, os.Getenv("SQLITE_TEST_PATH")); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", fault.KindOf(err), err)
		os.Exit(1)
	}
}

const notesPerRacer = 50

// play adds notes and prints a line for each that is acknowledged.
func play(ctx context.Context, role, path string) (err error) {
	const nobody = 65534
	notes, body := 100_000, strings.Repeat("x", 20_000)
	switch role {
	case "racer":
		notes, body = notesPerRacer, ""
		fmt.Println("ready")
		_, err = io.Copy(io.Discard, os.Stdin)
	case "short of space":
		err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: 1 << 20})
	case "unprivileged":
		if os.Getuid() == 0 { // modes do not bind root
			err = syscall.Setuid(nobody)
		}
	}
	if err != nil {
		return err
	}
	s, err := Open(ctx, path)
	if err != nil {
		return err
	}
	defer s.Close()
	if role == "racer" {
		if err := s.Install(ctx, archiveOf(slug, 0), false); err != nil && !errors.Is(err, fault.Conflict) {
			return err
		}
	}
	books := serve(s)
	for range notes {
		if err := addNote(ctx, books, body); err != nil {
			if _, readErr := books.Open(ctx, slug); readErr == nil {
				return fmt.Errorf("%w (it still reads)", err)
			}
			return err
		}
		fmt.Println("stored")
	}
	return nil
}

func process(t *testing.T, role, path string) (*exec.Cmd, *strings.Builder) {
	t.Helper()
	cmd, stderr := exec.CommandContext(t.Context(), must(os.Executable())), new(strings.Builder)
	cmd.Env, cmd.Stderr = append(os.Environ(), "SQLITE_TEST_ROLE="+role, "SQLITE_TEST_PATH="+path), stderr
	return cmd, stderr
}

func TestProcessesStartTogetherOnAMissingFile(t *testing.T) {
	const racers = 8
	path := filepath.Join(t.TempDir(), "new", "outline.db")
	start, signal, err := os.Pipe()
	check(t, err)
	defer start.Close()
	var waits []func()
	for range racers {
		cmd, stderr := process(t, "racer", path)
		cmd.Stdin = start
		stdout := must(cmd.StdoutPipe())
		check(t, cmd.Start())
		must(bufio.NewReader(stdout).ReadString('\n'))
		waits = append(waits, func() {
			if err := cmd.Wait(); err != nil {
				t.Errorf("%v: %s", err, stderr)
			}
		})
	}
	check(t, signal.Close())
	for _, wait := range waits {
		wait()
	}
	wantSound(t, openAt(t, path), racers*notesPerRacer)
}

func TestKilledWriterLosesNothingItAcknowledged(t *testing.T) {
	path, stored := closedWith(t, 0), 0
	for _, lines := range []int{1, 7, 30, 90} { // the last goes past a checkpoint
		cmd, stderr := process(t, "writer", path)
		stdout := bufio.NewScanner(must(cmd.StdoutPipe()))
		check(t, cmd.Start())
		acknowledged := 0
		for stdout.Scan() {
			if acknowledged++; acknowledged == lines {
				check(t, cmd.Process.Kill())
			}
		}
		if _ = cmd.Wait(); acknowledged < lines {
			t.Fatalf("the writer stopped by itself: %s", stderr)
		}
		s := openAt(t, path)
		usage := must(s.Usage(t.Context(), slug))
		if unacknowledged := usage.Nodes - stored - acknowledged; unacknowledged < 0 || unacknowledged > 1 {
			t.Errorf("%d nodes after %d and %d acknowledged writes", usage.Nodes, stored, acknowledged)
		}
		stored = usage.Nodes
		wantSound(t, s, stored)
		check(t, s.Close())
	}
}

func wantWords(t *testing.T, text fmt.Stringer, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text.String(), word) {
			t.Errorf("got %q, want it to say %q", text, word)
		}
	}
}

func TestWriteBeyondTheFileSizeLimitLosesNothing(t *testing.T) {
	path := closedWith(t, 0)
	cmd, stderr := process(t, "short of space", path)
	stdout, _ := cmd.Output()
	wantWords(t, stderr, "unavailable: ", "free space", "it still reads")
	acknowledged := strings.Count(string(stdout), "stored")
	if acknowledged == 0 {
		t.Fatal("no write fitted")
	}
	s := openAt(t, path)
	wantSound(t, s, acknowledged)
	check(t, addNote(t.Context(), serve(s), "with room again"))
}

func TestReadOnlyDatabaseRefusesWrites(t *testing.T) {
	for _, test := range []struct {
		file, folder fs.FileMode
		want         []string
	}{
		{0o444, 0o777, []string{"is read-only", "it still reads"}},
		{0o666, 0o555, []string{"folder"}},
		{0o000, 0o777, []string{"cannot open"}},
	} {
		t.Run(fmt.Sprint(test.file, test.folder), func(t *testing.T) {
			dir := must(os.MkdirTemp("/tmp", "outline-mcp-")) // which any user can reach
			t.Cleanup(func() { check(t, errors.Join(os.Chmod(dir, 0o700), os.RemoveAll(dir))) })
			path, content := filepath.Join(dir, "outline.db"), must(os.ReadFile(closedWith(t, 3)))
			check(t, errors.Join(os.WriteFile(path, content, 0o600), os.Chmod(path, test.file), os.Chmod(dir, test.folder)))

			cmd, stderr := process(t, "unprivileged", path)
			if stdout, _ := cmd.Output(); len(stdout) > 0 {
				t.Error("a write was acknowledged")
			}
			wantWords(t, stderr, append(test.want, "unavailable: ", path)...)
			check(t, os.Chmod(path, 0o600))
			if string(must(os.ReadFile(path))) != string(content) {
				t.Error("the file changed")
			}
		})
	}
}

func TestFilesArePrivate(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	top := filepath.Join(t.TempDir(), "data")
	path := filepath.Join(top, "outline-mcp", "outline.db")
	check(t, openAt(t, path).Close())
	s := must(open(t.Context(), path, withSteps("CREATE TABLE later (x)")))
	defer s.Close()
	for name, want := range map[string]fs.FileMode{
		top: 0o700, filepath.Dir(path): 0o700, path: 0o600, path + "-wal": 0o600, path + "-shm": 0o600,
		path + ".schema-" + strconv.Itoa(len(released)) + ".bak": 0o600,
	} {
		if got := must(os.Stat(name)).Mode().Perm(); got != want {
			t.Errorf("%s has the mode %v, want %v", name, got, want)
		}
	}
}
