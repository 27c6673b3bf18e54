// Package clientsetup puts this program's server and hooks into the settings of coding clients, and takes them out.
package clientsetup

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/settingsfile"
	"github.com/outlinemcp/outline-mcp/transport/hook"
)

// Scope says whose settings are meant.
type Scope string

// The scopes.
const (
	User    Scope = "user"
	Project Scope = "project"
)

// Target is one client's settings in one scope.
type Target struct {
	Client hook.Client
	Scope  Scope
	// Dir is the user's home or the project's top.
	Dir string
}

// layout is where and how a client keeps its settings in one scope.
type layout struct {
	serverFile, hookFile string
	// servers is the key that holds the servers.
	servers string
	// stdio and http return the fields of the server's entry.
	stdio, http func(Launch) []field
	// grouped says that an event lists groups of hooks, not hooks. Files without groups have a version.
	grouped bool
	// handler returns a hook's entry.
	handler func(command string) handler
	// plainHooks says that the client skips the hook file, without a word, unless it is plain JSON.
	plainHooks bool
	// hooksOff, unless nil, says why the client would not run the hooks that it has, or returns "".
	hooksOff func(hooks settingsfile.Document) string
	// after is what the user has left to do.
	after string
}

// field is one key of a server's entry. A key within a key is written with a dot.
type field struct {
	key   string
	value any
}

type handler struct {
	Type       string `json:"type,omitempty"`
	Command    string `json:"command"`
	Matcher    string `json:"matcher,omitempty"`
	Timeout    int    `json:"timeout,omitempty"`
	TimeoutSec int    `json:"timeoutSec,omitempty"`
}

// hookSeconds is how long a client waits for a hook, which gives up sooner by itself.
const hookSeconds = 10

func (t Target) layout() layout {
	l := layout{
		servers: "mcpServers", grouped: true, after: "Start a new session to use it.",
		stdio:   func(l Launch) []field { return append([]field{{"type", "stdio"}}, l.fields()...) },
		handler: func(command string) handler { return handler{Type: "command", Command: command, Timeout: hookSeconds} },
	}
	switch t.Client.Name {
	case "claude-code":
		t.claudeCode(&l)
	case "codex":
		t.codex(&l)
	case "gemini":
		t.gemini(&l)
	case "cursor":
		t.cursor(&l)
	default:
		t.vscode(&l)
	}
	return l
}

// folder returns the folder that a variable moves the user's settings to, or else the usual one.
func (t Target) folder(variable, usual string) string {
	if moved := os.Getenv(variable); moved != "" && t.Scope == User {
		return moved
	}
	return filepath.Join(t.Dir, usual)
}

func (t Target) claudeCode(l *layout) {
	l.serverFile = filepath.Join(t.folder("CLAUDE_CONFIG_DIR", ""), ".claude.json")
	l.hookFile = filepath.Join(t.folder("CLAUDE_CONFIG_DIR", ".claude"), "settings.json")
	l.http = func(l Launch) []field {
		return []field{{"type", "http"}, {"url", l.URL}, l.bearer("${")}
	}
	l.plainHooks, l.hooksOff = true, offIf(true, "disableAllHooks")
	if t.Scope == Project {
		l.serverFile = filepath.Join(t.Dir, ".mcp.json")
		l.after = "Start a new session, and approve the project's server when Claude Code asks."
	}
}

func (t Target) codex(l *layout) {
	folder := t.folder("CODEX_HOME", ".codex")
	l.serverFile, l.hookFile, l.servers = filepath.Join(folder, "config.toml"), filepath.Join(folder, "hooks.json"), "mcp_servers"
	// Codex passes a server only the variables that its entry names.
	l.stdio = func(l Launch) []field { return append(l.fields(), field{"env_vars", l.Variables}) }
	l.http = func(l Launch) []field { return []field{{"url", l.URL}, {"bearer_token_env_var", l.TokenVariable}} }
	l.plainHooks, l.hooksOff = true, func(settingsfile.Document) string { return codexDistrust(l.hookFile) }
	l.after = "Start codex and trust the new hooks when it asks, or in /hooks. Until then it skips them without a word."
}

func (t Target) gemini(l *layout) {
	l.serverFile = filepath.Join(t.folder("GEMINI_CLI_HOME", ""), ".gemini", "settings.json")
	l.hookFile = l.serverFile
	l.stdio = func(l Launch) []field { return append(l.fields(), l.secrets()...) }
	l.http = func(l Launch) []field { return []field{{"httpUrl", l.URL}, l.bearer("${")} }
	l.handler = func(command string) handler {
		return handler{Type: "command", Command: command, Timeout: hookSeconds * 1000} // milliseconds
	}
	l.hooksOff = offIf(false, "hooksConfig", "enabled")
	l.after = "Start a new session in a folder that you have told Gemini to trust."
}

func (t Target) cursor(l *layout) {
	l.serverFile, l.hookFile = filepath.Join(t.Dir, ".cursor", "mcp.json"), filepath.Join(t.Dir, ".cursor", "hooks.json")
	l.stdio = func(l Launch) []field {
		// Cursor starts a server in the home folder.
		l.ServerArgs = slices.Concat(l.ServerArgs, []string{"--project", cursorProject})
		return l.fields()
	}
	l.http = func(l Launch) []field { return []field{{"url", l.URL}, l.bearer("${env:")} }
	l.grouped = false
	l.handler = func(command string) handler { return handler{Command: command, Timeout: hookSeconds} }
}

func (t Target) vscode(l *layout) {
	l.grouped = false
	l.handler = func(command string) handler {
		return handler{Type: "command", Command: command, TimeoutSec: hookSeconds}
	}
	if t.Scope == Project {
		l.serverFile, l.servers = filepath.Join(t.Dir, ".vscode", "mcp.json"), "servers"
		l.hookFile = filepath.Join(t.Dir, ".github", "hooks", "outline-mcp.json")
		l.http = func(l Launch) []field { return []field{{"type", "http"}, {"url", l.URL}, l.bearer("${env:")} }
		return
	}
	folder := t.folder("COPILOT_HOME", ".copilot")
	l.serverFile, l.hookFile = filepath.Join(folder, "mcp-config.json"), filepath.Join(folder, "hooks", "outline-mcp.json")
	allTools := field{"tools", []string{"*"}}
	l.stdio = func(l Launch) []field { return append([]field{{"type", "stdio"}}, append(l.fields(), allTools)...) }
	l.http = func(l Launch) []field {
		return []field{{"type", "http"}, {"url", l.URL}, l.bearer("${"), allTools}
	}
}

// After says what the user has left to do once the settings are written.
func (t Target) After() string { return t.layout().after }
