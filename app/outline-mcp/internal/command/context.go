package command

import (
	"cmp"
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/core/delivery"
)

const flagBudget = "budget"

func budgetFlag() cli.Flag {
	return &cli.IntFlag{Name: flagBudget, Value: delivery.DefaultBudget, Usage: "print at most `N` bytes"}
}

func checkBudget(cmd *cli.Command) error {
	if cmd.Int(flagBudget) < 1 {
		return misuse(cmd, "--%s must be at least 1", flagBudget)
	}
	return nil
}

func contextCommand() *cli.Command {
	return &cli.Command{
		Name:  "context",
		Usage: "print the project's injected rules and table of contents, for a session-start hook",
		Description: "With no book known it prints nothing and succeeds, so one hook serves every project.\n\n" +
			examples("outline-mcp context --book team --budget 4000"),
		Flags:  []cli.Flag{budgetFlag()},
		Action: contextAction,
	}
}

func contextAction(ctx context.Context, cmd *cli.Command) error {
	if err := cmp.Or(checkBudget(cmd), checkProject(cmd)); err != nil {
		return err
	}
	// Asked before the store is opened: a project without a book must not need one.
	layers, err := settingsOf(cmd).Layers()
	if len(layers.All) == 0 {
		return err
	}
	return withStore(0, 0, printContext)(ctx, cmd)
}

func printContext(ctx context.Context, w *workspace) error {
	result, err := w.Books.Deliver(ctx, w.Choice(), delivery.Request{
		Moment: delivery.Start, Layout: delivery.Full, Budget: w.cmd.Int(flagBudget), Anchors: w.Anchors,
	})
	if err != nil {
		return err
	}
	_, err = fmt.Print(result.Text)
	return err
}
