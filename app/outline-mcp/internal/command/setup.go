package command

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/clientsetup"
	"github.com/outlinemcp/outline-mcp/transport/hook"
)

const (
	clientNames = "claude-code, codex, gemini, cursor or vscode"
	flagApply   = "apply"
	flagRemove  = "remove"
	flagScope   = "scope"
)

func setupCommand() *cli.Command {
	return &cli.Command{
		Name:      "setup",
		Usage:     "add the server and the hooks to a client's settings, or print them",
		ArgsUsage: "CLIENT (" + clientNames + ")",
		Description: "Without --apply or --remove it changes no file. The global options go into the settings, less any password.\n\n" +
			examples("outline-mcp setup claude-code --apply", "outline-mcp setup codex --apply --scope project",
				"outline-mcp setup gemini --apply --server https://notes.example --book team"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: flagApply, Usage: "merge them into the client's files, after a backup"},
			&cli.BoolFlag{Name: flagRemove, Usage: "take them out of the client's files, after a backup"},
			&cli.StringFlag{Name: flagScope, Value: string(clientsetup.User), Usage: "`SCOPE` is user, for all your projects, or project, for files to commit"},
			toolsFlag(),
		},
		Action: setup,
	}
}

// clientOf returns the client that the arguments name, in one word or two.
func clientOf(cmd *cli.Command) (hook.Client, error) {
	if err := wantArgs(cmd, 1, 2); err != nil {
		return hook.Client{}, err
	}
	name := strings.Join(cmd.Args().Slice(), " ")
	client, known := hook.FindClient(name)
	if !known {
		return client, misuse(cmd, "unknown client %q: use %s", maskURLs(name), clientNames)
	}
	return client, nil
}

func setup(_ context.Context, cmd *cli.Command) error {
	client, err := clientOf(cmd)
	if err != nil {
		return err
	}
	scope := clientsetup.Scope(strings.ToLower(cmd.String(flagScope)))
	if scope != clientsetup.User && scope != clientsetup.Project {
		return misuse(cmd, "--%s cannot be %q: use user or project", flagScope, maskURLs(string(scope)))
	}
	if cmd.Bool(flagApply) && cmd.Bool(flagRemove) {
		return misuse(cmd, "give --%s or --%s, not both", flagApply, flagRemove)
	}
	target, err := targetOf(cmd, client, scope)
	if err != nil {
		return err
	}
	if cmd.Bool(flagRemove) {
		return removeSetup(target)
	}
	l, err := launchFor(cmd, target)
	if err != nil {
		return err
	}
	if cmd.Bool(flagApply) {
		return applySetup(target, l)
	}
	return printSetup(cmd, target, l)
}

func targetOf(cmd *cli.Command, client hook.Client, scope clientsetup.Scope) (t clientsetup.Target, err error) {
	t = clientsetup.Target{Client: client, Scope: scope}
	if scope == clientsetup.User {
		if t.Dir, err = os.UserHomeDir(); err != nil {
			return t, fmt.Errorf("cannot find your home folder: %w", err)
		}
		return t, nil
	}
	if err := checkProject(cmd); err != nil {
		return t, err
	}
	t.Dir = settingsOf(cmd).ProjectDir()
	if !cmd.IsSet(flagProject) {
		t.Dir = projectTop(t.Dir)
	}
	return t, nil
}

// projectTop returns the nearest folder from dir up that has a .outline-book or is a repository's top, or else dir.
// The search ends below the home folder, whose settings are the user's.
func projectTop(dir string) string {
	home, _ := os.UserHomeDir() // without one the search ends at the root
	for top := dir; top != home && top != filepath.Dir(top); top = filepath.Dir(top) {
		for _, mark := range []string{".outline-book", ".git"} {
			if _, err := os.Lstat(filepath.Join(top, mark)); err == nil {
				return top
			}
		}
	}
	return dir
}

func applySetup(target clientsetup.Target, l launch) error {
	changes, err := target.Add(l.Launch)
	if err != nil {
		return err
	}
	text, err := writeSetup(target, changes)
	switch {
	case err != nil:
		return err
	case text == "":
		return printText(fmt.Sprintf("Nothing to change: %s is set up in %s scope.", target.Client.Name, target.Scope) + l.notes)
	}
	return printText(text + target.After() + "\n" + l.notes)
}

func removeSetup(target clientsetup.Target) error {
	changes, err := target.Remove()
	if err != nil {
		return err
	}
	text, err := writeSetup(target, changes)
	switch {
	case err != nil:
		return err
	case text == "":
		return printText(fmt.Sprintf("Nothing to remove: %s is not set up in %s scope.", target.Client.Name, target.Scope))
	}
	return printText(text)
}

// writeSetup makes the changes and says which it made.
func writeSetup(target clientsetup.Target, changes []clientsetup.Change) (string, error) {
	backups, err := target.Write(changes)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, c := range changes {
		switch {
		case !c.Needed():
		case c.Before == nil:
			fmt.Fprintf(&text, "Created %s\n", c.Path)
		case c.After == nil:
			fmt.Fprintf(&text, "Deleted %s, which held nothing else (backup: %s)\n", c.Path, backups[c.Path])
		default:
			fmt.Fprintf(&text, "Changed %s (backup: %s)\n", c.Path, backups[c.Path])
		}
		dropped := fmt.Sprintf("The earlier setup also had: %s. To keep that, give it to setup.\n", maskURLs(strings.Join(c.Dropped, " ")))
		if len(c.Dropped) > 0 && !strings.Contains(text.String(), dropped) {
			text.WriteString(dropped)
		}
	}
	return text.String(), nil
}

func printSetup(cmd *cli.Command, target clientsetup.Target, l launch) error {
	files, err := target.Sample(l.Launch)
	if err != nil {
		return err
	}
	text := "Run this again with --apply to make these changes, or make them by hand.\n"
	if target.Client.Name == "claude-code" && l.URL == "" {
		text += fmt.Sprintf("\nAdd the server:\n\nclaude mcp add --scope %s outline -- %s\n", target.Scope, l.Shell(l.ServerArgs...))
		files = files[1:]
	}
	for _, file := range files {
		text += fmt.Sprintf("\nAdd this to %s:\n\n%s", file.Path, file.After)
	}
	if target.Client.Name == "vscode" && !cmd.IsSet(flagScope) {
		files, err := clientsetup.Target{Client: target.Client, Scope: clientsetup.Project}.Sample(l.Launch)
		if err != nil {
			return err
		}
		text += fmt.Sprintf("\nFor one project, the server goes in %s instead:\n\n%s", files[0].Path, files[0].After)
	}
	return printText(text + l.notes)
}
