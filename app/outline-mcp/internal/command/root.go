// Package command is the command line: flags and subcommands.
package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

// version is set by scripts/release; a build from a clone has no other source for it.
const version = "0.2.0"

// Exit statuses.
const (
	exitFailure = 1
	exitUsage   = 2
)

// Run runs the command line and returns its exit status.
func Run(ctx context.Context, args []string) int {
	root := newRoot()
	err := root.Run(ctx, args)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, strings.TrimSpace(fmt.Sprint("error: ", err, " ", advise(fault.AdviceOf(err)))))
	}
	if isHook(root, args) {
		return 0
	}
	if _, misused := errors.AsType[serverUsageError](err); misused {
		return exitUsage
	}
	return exitFailure
}

// errReported fails a subcommand that has printed the reason itself.
var errReported = errors.New("failed")

// serverUsageError is a mistake in the arguments outside any subcommand.
type serverUsageError struct{ error }

func serverUsagef(format string, args ...any) error {
	return serverUsageError{fmt.Errorf(format, args...)}
}

func subcommands() []*cli.Command {
	return []*cli.Command{
		shelfCommand(),
		tocCommand(),
		showCommand(),
		searchCommand(),
		importCommand(),
		exportCommand(),
		contextCommand(),
		recallCommand(),
		reviewCommand(),
		codeCommand(),
		driftCommand(),
		callCommand(),
		adoptCommand(),
		setupCommand(),
		hookCommand(),
		embeddingsCommand(),
		accessCommand(),
		purgeCommand(),
		doctorCommand(),
		migrateCommand(),
		importShelfCommand(),
		importOriginalCommand(),
		copyCommand(),
	}
}

func newRoot() *cli.Command {
	root := &cli.Command{
		Name:    "outline-mcp",
		Version: version,
		Usage:   "a lasting, editable tree of knowledge for a model, over MCP",
		Description: "Without a subcommand, serves MCP on stdin and stdout.\n\n" + examples(
			"outline-mcp adopt",
			"outline-mcp setup claude-code --apply",
			"outline-mcp search how do we deploy",
		),
		Flags:                           append(sharedFlags(), serverFlags()...),
		Commands:                        subcommands(),
		Action:                          serve,
		EnableShellCompletion:           true,
		ConfigureShellCompletionCommand: func(completion *cli.Command) { completion.Hidden = false },
		ExitErrHandler:                  func(context.Context, *cli.Command, error) {},
		OnUsageError: func(_ context.Context, _ *cli.Command, err error, _ bool) error {
			return serverUsagef("%w (see outline-mcp --help)", withoutSecrets(err))
		},
	}
	reportUsageOnStderr(root.Commands)
	return root
}

func reportUsageOnStderr(commands []*cli.Command) {
	for _, c := range commands {
		c.HideHelpCommand = true // "help" is a fine word to search for
		c.OnUsageError = func(_ context.Context, cmd *cli.Command, err error, _ bool) error {
			return misuse(cmd, "%w", withoutSecrets(err))
		}
		reportUsageOnStderr(c.Commands)
	}
}

// misuse reports bad arguments of a subcommand, with its help, on stderr.
func misuse(cmd *cli.Command, format string, args ...any) error {
	fmt.Fprintf(os.Stderr, "error: %v\n\n", fmt.Errorf(format, args...))
	cli.HelpPrinter(os.Stderr, cli.CommandHelpTemplate, cmd)
	return errReported
}

// wantArgs refuses fewer than least or more than most positional arguments.
func wantArgs(cmd *cli.Command, least, most int) error {
	switch given := cmd.Args().Len(); {
	case given < least:
		return misuse(cmd, "%s needs %s", cmd.Name, cmd.ArgsUsage)
	case given > most:
		return misuse(cmd, "unexpected argument %q", maskURLs(cmd.Args().Get(most)))
	}
	return nil
}

// examples formats the examples that end a command's description.
func examples(lines ...string) string {
	text := "Example:"
	for _, line := range lines {
		text += "\n  " + line
	}
	return text
}
