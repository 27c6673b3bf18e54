package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
)

var clients = []string{"claude-code", "codex", "gemini", "cursor", "vscode"}

// filesUnder returns the content of each file under dir, but for backups.
func filesUnder(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.Contains(entry.Name(), ".bak") {
			files[strings.TrimPrefix(path, dir+"/")] = readPage(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func sameFiles(t *testing.T, want map[string]string, dir string) {
	t.Helper()
	if diff := cmp.Diff(want, filesUnder(t, dir)); diff != "" {
		t.Errorf("the files differ (-want +got):\n%s", diff)
	}
}

func TestSetupPrintsAndChangesNothing(t *testing.T) {
	u := newUser(t)
	contains(t, u.ok("setup", "claude-code", "--book", "team"), "claude mcp add", "SessionStart", binary+" hook claude-code --book team")
	contains(t, u.ok("setup", "codex"), "[mcp_servers.outline]", `command = "`+binary+`"`)
	contains(t, u.ok("setup", "Cursor", "--database-url", "sqlite:~/my notes.db"), `"mcpServers"`, "'sqlite:"+u.home+"/my notes.db'", "${workspaceFolder}")
	contains(t, u.ok("setup", "gemini"), "BeforeAgent", `"timeout": 10000`)
	shared := u.ok("setup", "vscode", "--database-url", "postgres://u:s3cr3t@localhost/db")
	contains(t, shared, `"servers"`, "OUTLINE_MCP_DATABASE_URL")
	lacks(t, shared, "s3cr3t")
	contains(t, u.fails(1, "setup", "emacs"), "claude-code, codex, gemini, cursor or vscode")
	contains(t, u.fails(1, "setup", "codex", "--scope", "world"), "user or project")
	contains(t, u.fails(1, "setup", "codex", "--apply", "--remove"), "not both")
	sameFiles(t, map[string]string{}, u.home)
}

func TestSetupKeepsTheFlagsThatHoldAServerBack(t *testing.T) {
	u := newUser(t).with("XDG_DATA_HOME=")
	printed := u.ok("setup", "claude-code", "--read-only", "--max-reply", "9000", "--files-dir", "~/out", "--code-root", "~/src")
	contains(t, printed, "-- "+binary+" --read-only --max-reply 9000 --files-dir "+u.home+"/out --code-root "+u.home+"/src --no-selection\n")
	for _, printed := range []string{u.ok("setup", "claude-code", "--tools", "core"), u.ok("--tools", "core", "setup", "claude-code")} {
		contains(t, printed, "-- "+binary+" --tools core --no-selection\n", binary+` hook claude-code"`)
	}
}

func TestSetupIsUndoneByRemove(t *testing.T) {
	const (
		servers = "\uFEFF{\r\n\t// Mine.\r\n\t\"z\": 1.0, \"a\": 12345678901234567890,\r\n\t\"mcpServers\": {\r\n\t\t\"outline\": {\"url\": \"https://wiki.example/mcp\"} // a wiki\r\n\t},\r\n}\r\n"
		grouped = `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"outline-mcp context | tee log"}]}]},"model":"\u00e9<"}`
		flat    = "{\n  \"version\": 1,\n  \"hooks\": {\n    \"postToolUse\": [{ \"command\": \"./lint.sh\" }]\n  }\n}\n"
	)
	u := newUser(t)
	for name, content := range map[string]string{
		".claude.json": servers, ".claude/settings.json": grouped, ".gemini/settings.json": servers, ".cursor/mcp.json": servers, ".cursor/hooks.json": flat,
		".codex/config.toml": "# Mine.\r\nmodel = 'x'\r\n\r\n[mcp_servers.other]\r\ncommand = \"other\" # keep\r\n", ".codex/hooks.json": grouped,
		"project/.mcp.json": servers, "project/.vscode/mcp.json": "{\n  \"inputs\": []\n}\n",
	} {
		u.writeFile("../"+name, content)
	}
	before := filesUnder(t, u.home)
	for _, client := range clients {
		for _, scope := range []string{"user", "project"} {
			lacks(t, u.ok("setup", client, "--apply", "--scope", scope), "Nothing")
			applied := filesUnder(t, u.home)
			contains(t, u.ok("setup", client, "--apply", "--scope", scope), "Nothing to change")
			sameFiles(t, applied, u.home)
			contains(t, u.ok("doctor"), "Client "+client+" ("+scope+" scope): ")
			u.ok("setup", client, "--remove", "--scope", scope)
			sameFiles(t, before, u.home)
			contains(t, u.ok("setup", client, "--remove", "--scope", scope), "Nothing to remove")
		}
	}
	if backup := readPage(t, filepath.Join(u.home, ".claude.json.bak")); backup != servers {
		t.Errorf("the first backup holds %q", backup)
	}
	if backups, _ := filepath.Glob(filepath.Join(u.dir, "*.bak*")); len(backups) > 0 {
		t.Errorf("the project holds %q", backups)
	}
}

func TestSetupTakesOverWhatAnEarlierReleasePrinted(t *testing.T) {
	u := newUser(t)
	servers := u.writeFile("../.claude.json", `{"mcpServers":{"outline":{"command":"/old/outline-mcp","args":["--book","team"],"env":{"A":"b"}}}}`)
	hooks := u.writeFile("../.claude/settings.json", `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"/old/outline-mcp context"},{"command":"date"}]}]}}`)
	contains(t, u.ok("doctor"), "Client claude-code (user scope): BROKEN: its command /old/outline-mcp no longer exists", "Clients not set up: codex, gemini, cursor, vscode")
	contains(t, u.ok("setup", "claude-code", "--apply"), "also had: --book team")
	contains(t, readPage(t, servers), `"env":{"A":"b"}`, "--no-selection")
	contains(t, readPage(t, hooks), `"},{"command":"date"}]}]`)
	lacks(t, readPage(t, servers)+readPage(t, hooks), "/old/")
	contains(t, u.ok("doctor"), "Client claude-code (user scope): set up, with the server and 4 hooks")
}

func TestSetupNamesTheOptionsThatAHookLoses(t *testing.T) {
	u := newUser(t)
	u.writeFile("../.claude/settings.json", `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"outline-mcp context --book other"}]}]}}`)
	contains(t, u.ok("setup", "claude-code", "--apply"), "also had: --book other.")
	lacks(t, u.ok("setup", "claude-code", "--apply", "--book", "team"), "also had")
	if output := u.ok("setup", "claude-code", "--apply"); strings.Count(output, "also had: --book team.") != 1 {
		t.Errorf("want it said once:\n%s", output)
	}
}

func TestDoctorSaysWhyAClientWouldSkipItsHooks(t *testing.T) {
	u := newUser(t)
	u.writeFile("../.claude/settings.json", `{"disableAllHooks": true}`)
	u.writeFile("../.gemini/settings.json", `{"hooksConfig": {"enabled": false}}`)
	hooks := u.writeFile("../.codex/hooks.json", "\uFEFF{}")
	for _, client := range []string{"claude-code", "gemini", "codex"} {
		u.ok("setup", client, "--apply")
	}
	lacks(t, readPage(t, hooks), "\uFEFF")
	contains(t, u.ok("doctor"), "while disableAllHooks is true", "while hooksConfig.enabled is false", "until you trust them")
	config := readPage(t, filepath.Join(u.home, ".codex", "config.toml"))
	u.writeFile("../.codex/config.toml", config+"[hooks.state.'"+hooks+":session_start:0:0']\ntrusted_hash = 'x'\n")
	lacks(t, u.ok("doctor"), "until you trust them")
	u.writeFile("../.codex/hooks.json", "// Mine.\n"+readPage(t, hooks))
	contains(t, u.ok("doctor"), "No hook in "+hooks+" runs")
}

func TestSetupPointsAClientAtASharedServer(t *testing.T) {
	const server = "https://notes.example"
	u := newUser(t).with("OUTLINE_MCP_TOKEN=s3cr3t")
	u.writeFile(".outline-book", "team\n./docs\napi\n")
	for _, client := range clients {
		u.ok("setup", client, "--apply")
		local := filesUnder(t, u.home)
		contains(t, u.ok("setup", client, "--apply", "--server", server+"/mcp"), "names no book", "OUTLINE_MCP_TOKEN")
		contains(t, u.ok("setup", client, "--apply", "--server", server), "Nothing to change")
		all := fmt.Sprint(filesUnder(t, u.home))
		contains(t, all, `"`+server+`/mcp"`, "hook "+client+" --server "+server, "OUTLINE_MCP_TOKEN")
		lacks(t, all, "s3cr3t", "--no-selection")
		contains(t, u.ok("setup", client, "--apply"), "also had: --server")
		if got := len(fmt.Sprint(filesUnder(t, u.home))); got != len(fmt.Sprint(local)) {
			t.Errorf("%s did not return to its local server: %s", client, filesUnder(t, u.home))
		}
		u.ok("setup", client, "--remove")
	}
	contains(t, u.ok("setup", "codex", "--server", server, "--scope", "project"), server+"/mcp/team?also=api", "folders")
	contains(t, u.ok("setup", "claude-code", "--server", server, "--book", "web"), server+`/mcp/web"`, "Bearer ${OUTLINE_MCP_TOKEN}")
	contains(t, u.fails(1, "setup", "codex", "--server", server, "--read-only"), "role read")
	contains(t, u.fails(1, "setup", "codex", "--server", server, "--tools", "core"), "--tools is the shared server's")
	lacks(t, u.fails(1, "setup", "codex", "--server", "https://kim:s3cr3t@notes.example"), "s3cr3t")
}

func TestSetupRefusesAFileThatItCannotParse(t *testing.T) {
	for _, c := range []struct{ client, file, content, want string }{
		{"claude-code", ".claude/settings.json", "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{"claude-code", ".claude/settings.json", `{"key": s3cr3t}`, "line 1"},
		{"claude-code", ".claude/settings.json", `{"hooks": {"SessionStart": {}}}`, "hooks.SessionStart must be a list"},
		{"claude-code", ".claude/settings.json", `{"model": "x",}`, "trailing comma"},
		{"codex", ".codex/hooks.json", "// Mine.\n{}", "comment"},
		{"cursor", ".cursor/hooks.json", `{"hooks": "none"}`, "hooks must be an object"},
		{"gemini", ".gemini/settings.json", `[]`, "JSON object"},
		{"gemini", ".gemini/settings.json", "\xff\xfe{\x00}\x00", "UTF-8"},
		{"codex", ".codex/config.toml", "a = 1\n[b", "line 2"},
		{"codex", ".codex/config.toml", "mcp_servers = { other = { command = 'x' } }\n", "inline"},
	} {
		u := newUser(t)
		path := u.writeFile("../"+c.file, c.content)
		message := u.fails(1, "setup", c.client, "--apply")
		contains(t, message, path, c.want, "No file was changed")
		lacks(t, message, "s3cr3t")
		sameFiles(t, map[string]string{c.file: c.content}, u.home)
	}
}

func TestSetupPutsBackWhatItWroteWhenAFileIsReadOnly(t *testing.T) {
	u := newUser(t)
	if err := os.Chmod(u.writeFile("../.claude/settings.json", "{}"), 0o400); err != nil {
		t.Fatal(err)
	}
	contains(t, u.fails(1, "setup", "claude-code", "--apply"), "read-only")
	sameFiles(t, map[string]string{".claude/settings.json": "{}"}, u.home)
}

func TestAProjectsSettingsHoldNoSecretAndNoPath(t *testing.T) {
	for _, url := range []string{"postgres://u:s3cr3t@db.example/notes", "sqlite:~/s3cr3t.db"} {
		u := newUser(t).with("OUTLINE_MCP_DATABASE_URL="+url, "PGPASSWORD=s3cr3t")
		top := filepath.Dir(u.writeFile(".outline-book", "team\n"))
		u.dir = filepath.Dir(u.writeFile("sub/file", ""))
		for _, client := range clients {
			u.ok("setup", client, "--apply", "--scope", "project", "--code-root", top)
		}
		files := filesUnder(t, top)
		contains(t, files[".mcp.json"], `"command": "outline-mcp"`, "--require-database")
		contains(t, files[".gemini/settings.json"], `"PGPASSWORD": "$PGPASSWORD"`)
		for _, content := range files {
			lacks(t, content, "s3cr3t", "db.example", u.home, filepath.Dir(binary))
		}
		contains(t, u.fails(1, "setup", "codex", "--apply", "--scope", "project", "--files-dir", "~/out"), "outside the project")
	}
}

func TestSetupFollowsNoLinkOutOfAProject(t *testing.T) {
	u := newUser(t)
	if err := os.Symlink(filepath.Dir(u.writeFile("../elsewhere/file", "")), filepath.Join(u.dir, ".cursor")); err != nil {
		t.Fatal(err)
	}
	contains(t, u.fails(1, "setup", "cursor", "--apply", "--scope", "project"), "outside the project")
}

func TestUnderCodexTheServerOpensTheStoreOfTheCommandLine(t *testing.T) {
	onBothStores(t, func(t *testing.T, u *user) {
		u.ok("call", "init", `{"slug":"ours","title":"Ours"}`)
		for scope, dir := range map[string]string{"user": u.home, "project": u.dir} {
			u.ok("setup", "codex", "--apply", "--scope", scope)
			var config struct {
				Servers map[string]struct {
					Args    []string
					EnvVars []string `toml:"env_vars"`
				} `toml:"mcp_servers"`
			}
			if err := toml.Unmarshal([]byte(readPage(t, filepath.Join(dir, ".codex", "config.toml"))), &config); err != nil {
				t.Fatal(err)
			}
			server, codex := config.Servers["outline"], *u
			codex.env = []string{"HOME=" + u.home}
			for _, name := range server.EnvVars {
				for _, variable := range u.env {
					if strings.HasPrefix(variable, name+"=") {
						codex.env = append(codex.env, variable)
					}
				}
			}
			contains(t, codex.ok(append(server.Args, "shelf")...), "Ours")
		}
	})
}

// hookCommandOf returns the command that setup gave Claude Code's first hook.
func hookCommandOf(u *user) string {
	u.t.Helper()
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	if err := json.Unmarshal([]byte(readPage(u.t, filepath.Join(u.home, ".claude", "settings.json"))), &settings); err != nil {
		u.t.Fatal(err)
	}
	return settings.Hooks["SessionStart"][0].Hooks[0].Command
}

func TestAHookThatSetupWroteRunsInAShell(t *testing.T) {
	u := newUser(t).with(`OUTLINE_MCP_DATABASE_URL=sqlite:~/kim's "notes" $HOME.db`)
	u.ok("import", u.writeFile("AGENTS.md", "# Rules\n\n## Reviews\nOne approval.\n"), "--book", "team")
	u.ok("setup", "claude-code", "--apply", "--book", "team")
	contains(t, u.ok("setup", "claude-code", "--apply", "--book", "team"), "Nothing to change")
	client := *u
	client.env, client.launcher = []string{"HOME=" + u.home}, []string{"sh", "-c", hookCommandOf(u)}
	contains(t, client.run(`{"hook_event_name":"SessionStart"}`).stdout, "One approval.")
}
