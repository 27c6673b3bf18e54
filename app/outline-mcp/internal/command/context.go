package command

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/core/briefing"
)

const flagBudget = "budget"

func contextCommand() *cli.Command {
	return &cli.Command{
		Name:  "context",
		Usage: "print a book's injected rules and table of contents, for a session-start hook",
		Description: "With no book known it prints nothing and succeeds, so one hook serves every project.\n\n" +
			examples("outline-mcp context --book team --budget 4000"),
		Flags:  []cli.Flag{&cli.IntFlag{Name: flagBudget, Value: briefing.HookBudget, Usage: "print at most `N` characters"}},
		Action: contextAction,
	}
}

func contextAction(ctx context.Context, cmd *cli.Command) error {
	if cmd.Int(flagBudget) < 1 {
		return misuse(cmd, "--%s must be at least 1", flagBudget)
	}
	// Asked before the store is opened: a project without a book must not need one.
	if name, err := (&workspace{cmd: cmd}).defaultBook(); name == "" || err != nil {
		return err
	}
	return withStore(0, 0, printContext)(ctx, cmd)
}

func printContext(ctx context.Context, w *workspace) error {
	b, err := w.openBook(ctx)
	if err != nil {
		return err
	}
	opening := fmt.Sprintf("Book: %s\nPass book: %q to the outline-mcp tools to search, read and update it.", briefing.Name(b), b.Slug())
	_, err = fmt.Print(briefing.Compose(ctx, b, briefing.Options{Opening: opening, Budget: w.cmd.Int(flagBudget), Anchors: w.anchors}))
	return err
}
