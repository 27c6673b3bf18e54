package e2e

import (
	"encoding/json"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/postgrestest"
)

func TestTheEmbeddedStoreNeedsNoSetUp(t *testing.T) {
	u := newUser(t)
	o := u.run("")
	var entry struct{ Store string }
	if err := json.Unmarshal([]byte(o.stderr), &entry); err != nil || o.status != 0 || o.stdout != "" {
		t.Fatalf("want a silent stdout and one JSON log line, got %+v (%v)", o, err)
	}
	contains(t, entry.Store, u.embeddedStore())
	if info, err := os.Stat(u.embeddedStore()); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the store is not private: %v, %v", info, err)
	}
	contains(t, u.ok("shelf"), "Shelf is empty", u.embeddedStore())
	contains(t, u.ok("migrate"), "Migrations applied.")
}

func TestStorePathsAreExpandedAndLogged(t *testing.T) {
	u := newUser(t)
	for url, want := range map[string]string{
		"sqlite:~/notes.db":              filepath.Join(u.home, "notes.db"),
		"sqlite:sub/café #1?.db":         filepath.Join(u.dir, "sub", "café #1?.db"),
		"sqlite://" + u.home + "/url.db": filepath.Join(u.home, "url.db"),
	} {
		contains(t, u.run("", "--database-url", url).stderr, want)
		if _, err := os.Stat(want); err != nil {
			t.Error(err)
		}
	}
	contains(t, u.ok("shelf", "--database-url", "memory:"), "memory")
}

func TestStartUpRefusals(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	closedPort := listener.Addr().String()
	_ = listener.Close()

	const secret = "s3cr3t"
	namesBoth := []string{"OUTLINE_MCP_DATABASE_URL", "--database-url"}
	for name, c := range map[string]struct {
		env, args []string
		status    int
		want      []string
	}{
		"blank variable":      {env: []string{"OUTLINE_MCP_DATABASE_URL="}, status: 1, want: append(namesBoth, "blank")},
		"blank flag":          {args: []string{"--database-url", " "}, status: 1, want: append(namesBoth, "blank")},
		"required by flag":    {args: []string{"--require-database"}, status: 1, want: namesBoth},
		"required by env":     {env: []string{"OUTLINE_MCP_REQUIRE_DATABASE=1"}, status: 1, want: namesBoth},
		"other scheme":        {args: []string{"--database-url", "mysql://u:" + secret + "@localhost/db"}, status: 1, want: []string{"not a Postgres URL"}},
		"unreachable":         {args: []string{"--database-url", "postgres://u:" + secret + "@" + closedPort + "/db"}, status: 1, want: []string{"unreachable"}},
		"unknown parameter":   {args: []string{"--database-url", "postgres://u:" + secret + "@" + closedPort + "/db?colour=red"}, status: 1, want: []string{"colour"}},
		"mistyped subcommand": {args: []string{"migrat"}, status: 2, want: []string{`"migrate"`}},
		"old shelf path":      {args: []string{"/old/books"}, status: 2, want: []string{"import-shelf --shelf /old/books"}},
		"URL without flag":    {args: []string{"postgres://u:" + secret + "@localhost/db"}, status: 2},
		"unknown flag":        {args: []string{"--nope"}, status: 2, want: []string{"nope"}},
		"unknown profile":     {args: []string{"--tools", "some"}, status: 2, want: []string{"all, core or code"}},
		"tiny reply bound":    {args: []string{"--max-reply", "5"}, status: 2, want: []string{"--max-reply"}},
		"subcommand's flag":   {args: []string{"migrate", "--nope"}, status: 1, want: []string{"nope", "outline-mcp migrate"}},
		"subcommand's extra":  {args: []string{"migrate", "postgres://u:" + secret + "@localhost/db"}, status: 1, want: []string{"unexpected argument"}},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t).with(c.env...)
			message := u.fails(c.status, c.args...)
			contains(t, message, append(c.want, "error: ")...)
			lacks(t, message, secret)
			if _, err := os.Stat(u.embeddedStore()); err == nil {
				t.Error("it fell back to the embedded store")
			}
		})
	}
}

func TestASubcommandSaysWhichURLParameterItIgnores(t *testing.T) {
	database, err := url.Parse(postgrestest.URL(t))
	mustDo(t, err)
	query := database.Query()
	query.Set("keepalives", "1")
	database.RawQuery = query.Encode()
	u := newUser(t).with("OUTLINE_MCP_DATABASE_URL=" + database.String())
	for _, subcommand := range []string{"migrate", "shelf", "doctor"} {
		if o := u.run("", subcommand); o.status != 0 || strings.Count(o.stderr, "keepalives is ignored") != 1 {
			t.Errorf("%s: %+v", subcommand, o)
		}
	}
}

func TestPostgresRefusalsSayWhich(t *testing.T) {
	u, address := newUser(t), postgrestest.URL(t)
	contains(t, u.fails(1, "--database-url", address), "outline-mcp migrate")
	for range 2 {
		contains(t, u.ok("migrate", "--database-url", address), "Migrations applied.")
	}
	contains(t, u.ok("shelf", "--database-url", address), "Shelf is empty", "PostgreSQL")

	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	missing, stranger := *parsed, *parsed
	missing.Path, stranger.User = "/no_such_database", url.UserPassword("no_such_user", "s3cr3t")
	contains(t, u.fails(1, "--database-url", missing.String()), "does not exist")
	rejected := u.fails(1, "--database-url", stranger.String())
	contains(t, rejected, "login")
	lacks(t, rejected, "s3cr3t")
}

func TestHelpAndVersion(t *testing.T) {
	u := newUser(t)
	contains(t, u.ok("--version"), "outline-mcp version ")
	help := u.ok("--help")
	_, commands, _ := strings.Cut(help, "COMMANDS:\n")
	commands, _, _ = strings.Cut(commands, "\n\n")
	contains(t, commands, "migrate", "call", "completion")
	for line := range strings.Lines(commands) {
		if name := strings.Fields(line)[0]; name != "help," && name != "completion" {
			contains(t, u.ok(name, "--help"), "Example:", "outline-mcp "+name)
		}
	}
	contains(t, u.ok("completion", "bash"), "complete ")
	contains(t, u.ok("call", "--generate-shell-completion"), "node_create\n")
}
