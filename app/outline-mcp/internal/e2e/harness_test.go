package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
	_ "github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/command" // so that a change to the product expires cached results
)

// binary is the path of the program under test.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "outline-mcp-e2e")
	if err == nil {
		binary = filepath.Join(dir, "outline-mcp")
		build := exec.Command("go", "build", "-o", binary, "../..")
		build.Stderr = os.Stderr
		err = build.Run()
	}
	status := 1
	if err != nil {
		fmt.Fprintln(os.Stderr, "build the binary:", err)
	} else {
		status = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// user runs the binary with a home folder of their own, and none of the tester's settings.
type user struct {
	t    *testing.T
	home string
	// dir is the working directory, at first an empty folder under home.
	dir string
	env []string
	// launcher, if set, is a command that runs the binary.
	launcher []string
}

// newUser returns a user who has set nothing up, and so has the embedded store.
func newUser(t *testing.T) *user {
	t.Helper()
	home := t.TempDir()
	u := &user{t: t, home: home, dir: filepath.Join(home, "project")}
	if err := os.Mkdir(u.dir, 0o755); err != nil {
		t.Fatal(err)
	}
	u.env = []string{"HOME=" + home, "XDG_DATA_HOME=" + filepath.Join(home, "data"), "USER=kim", "PATH=" + os.Getenv("PATH")}
	return u
}

// newPostgresUser returns a user of a new, migrated PostgreSQL database.
func newPostgresUser(t *testing.T) *user {
	t.Helper()
	u := newUser(t).with("OUTLINE_MCP_DATABASE_URL=" + postgrestest.URL(t))
	u.ok("migrate")
	return u
}

// onBothStores runs a test on the embedded store and on PostgreSQL.
func onBothStores(t *testing.T, test func(t *testing.T, u *user)) {
	t.Helper()
	t.Run("embedded", func(t *testing.T) { test(t, newUser(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, newPostgresUser(t)) })
}

// with returns the same user with more NAME=value variables.
func (u *user) with(variables ...string) *user {
	other := *u
	other.env = slices.Concat(u.env, variables)
	return &other
}

// embeddedStore is the path of the user's default store.
func (u *user) embeddedStore() string {
	return filepath.Join(u.home, "data", "outline-mcp", "outline.db")
}

// writeFile saves a file under the working directory and returns its path.
func (u *user) writeFile(name, content string) string {
	u.t.Helper()
	path := filepath.Join(u.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		u.t.Fatal(err)
	}
	return path
}

func (u *user) command(args ...string) *exec.Cmd {
	words := slices.Concat(u.launcher, []string{binary}, args)
	cmd := exec.CommandContext(u.t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env = u.dir, u.env
	return cmd
}

type outcome struct {
	stdout, stderr string
	status         int
}

// run runs the binary to its end with this input.
func (u *user) run(stdin string, args ...string) outcome {
	u.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := u.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		u.t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// ok returns the stdout of a command that must succeed.
func (u *user) ok(args ...string) string {
	u.t.Helper()
	o := u.run("", args...)
	if o.status != 0 {
		u.t.Fatalf("%.300q exited with %d:\n%s%s", args, o.status, o.stdout, o.stderr)
	}
	return o.stdout
}

// fails returns the stderr of a command that must exit with status and print nothing on stdout.
func (u *user) fails(status int, args ...string) string {
	u.t.Helper()
	o := u.run("", args...)
	if o.status != status || o.stdout != "" {
		u.t.Fatalf("%.300q exited with %d, want %d and no stdout:\nstdout: %s\nstderr: %s", args, o.status, status, o.stdout, o.stderr)
	}
	return o.stderr
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%.3000s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("unwanted %q in:\n%.3000s", part, text)
		}
	}
}
