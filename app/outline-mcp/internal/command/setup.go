package command

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

const clientNames = "claude-code, codex, cursor or vscode"

func setupCommand() *cli.Command {
	return &cli.Command{
		Name:      "setup",
		Usage:     "print the configuration for an MCP client",
		ArgsUsage: "CLIENT (" + clientNames + ")",
		Description: "It changes no file. The global options go into what it prints, less any password.\n\n" +
			examples("outline-mcp setup claude-code --book team"),
		Flags:  []cli.Flag{toolsFlag()},
		Action: setup,
	}
}

// launch is how a client starts this program.
type launch struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	// shared are the first of Args, those that subcommands take too.
	shared []string
}

func setup(_ context.Context, cmd *cli.Command) error {
	if err := wantArgs(cmd, 1, 2); err != nil {
		return err
	}
	l, notes, err := launchFor(cmd)
	if err != nil {
		return err
	}
	var text string
	switch name := strings.Join(cmd.Args().Slice(), ""); strings.ToLower(strings.NewReplacer("-", "", "_", "", " ", "").Replace(name)) {
	case "claudecode", "claude":
		text = l.claudeCode()
	case "codex":
		text = l.codex()
	case "cursor":
		text = "Add this to ~/.cursor/mcp.json, or to .cursor/mcp.json in a project:\n\n" + l.servers("mcpServers") + l.agentsFile()
	case "vscode", "code":
		l.Type = "stdio"
		text = "Add this to .vscode/mcp.json in a project:\n\n" + l.servers("servers") + l.agentsFile()
	default:
		return misuse(cmd, "unknown client %q: use %s", maskURLs(name), clientNames)
	}
	return printText(text + notes)
}

func launchFor(cmd *cli.Command) (l launch, notes string, err error) {
	// The full path, since desktop clients rarely have the shell's PATH.
	if l.Command, err = os.Executable(); err != nil {
		return l, "", fmt.Errorf("find this program's path: %w", err)
	}
	l.Args = []string{}
	if slug := cmd.String(flagBook); slug != "" {
		if err := book.CheckSlug(slug); err != nil {
			return l, "", err
		}
		l.Args = append(l.Args, "--"+flagBook, slug)
	} else {
		notes = "\nTo give a project its book, put the slug in a file named .outline-book at the project's top.\n"
	}
	location, err := storeLocation(cmd, false)
	switch {
	case err != nil:
		return l, "", err
	case location.Kind == stores.Postgres:
		l.Args = append(l.Args, "--"+flagRequireDatabase)
		notes += fmt.Sprintf("\nSet %s in the client's environment. It is not printed here, as it may hold a password.\n", envName(flagDatabaseURL))
	case location.Kind == stores.Memory:
		l.Args = append(l.Args, "--"+flagDatabaseURL, "memory:")
	case location != stores.Default():
		l.Args = append(l.Args, "--"+flagDatabaseURL, "sqlite:"+location.Path)
	}
	limits, err := limitArgs(cmd)
	if err != nil {
		return l, "", err
	}
	l.Args = append(l.Args, limits...)
	l.shared = l.Args
	if !cmd.IsSet(flagTools) {
		cmd = cmd.Root()
	}
	profile, err := profileOf(cmd)
	if profile != "" && profile != mcp.ProfileAll {
		l.Args = append(l.Args, "--"+flagTools, string(profile))
	}
	return l, notes, err
}

// limitArgs repeats the flags that hold a server back. Folders are made
// absolute, since a client starts the server elsewhere.
func limitArgs(cmd *cli.Command) (args []string, err error) {
	if cmd.Bool(flagReadOnly) {
		args = append(args, "--"+flagReadOnly)
	}
	if bound := cmd.Int(flagMaxReply); bound != mcp.DefaultMaxReply && bound != 0 {
		args = append(args, "--"+flagMaxReply, strconv.Itoa(bound))
	}
	for _, flag := range []string{flagFilesDir, flagCodeRoot} {
		if err := checkNotBlank(cmd, flag); err != nil {
			return nil, err
		}
		if folder := cmd.String(flag); folder != "" {
			if folder, err = stores.ExpandPath(folder); err != nil {
				return nil, err
			}
			args = append(args, "--"+flag, folder)
		}
	}
	return args, nil
}

func (l launch) claudeCode() string {
	hook := fmt.Sprintf(`{
  "hooks": {
    "SessionStart": [
      { "hooks": [{ "type": "command", "command": %s }] }
    ]
  }
}`, jsonText(l.shell("context"), ""))
	return "1. Add the server:\n\nclaude mcp add --scope user outline -- " + l.shell() +
		"\n\n2. To have the rules arrive at every start, add this hook to ~/.claude/settings.json:\n\n" + hook + "\n"
}

// codex relies on JSON's strings and arrays being TOML's too.
func (l launch) codex() string {
	return fmt.Sprintf("Add this to ~/.codex/config.toml:\n\n[mcp_servers.outline]\ncommand = %s\nargs = %s\n", jsonText(l.Command, ""), jsonText(l.Args, "")) + l.agentsFile()
}

func (l launch) servers(key string) string {
	return jsonText(map[string]map[string]launch{key: {"outline": l}}, "  ") + "\n"
}

func (l launch) agentsFile() string {
	return "\nTo have the rules arrive at every start, write them into the project's AGENTS.md:\n\n" + l.shell("export", "--format", "agents") + "\n"
}

// shell gives the command, with a subcommand if there is one, as a POSIX shell reads it.
func (l launch) shell(subcommand ...string) string {
	plain := regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	words := append([]string{l.Command}, l.Args...)
	if len(subcommand) > 0 {
		words = slices.Concat(words[:1], subcommand, l.shared)
	}
	for i, word := range words {
		if !plain.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func jsonText(v any, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(v) // strings and maps of them always encode
	return strings.TrimSuffix(text.String(), "\n")
}
