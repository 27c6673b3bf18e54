package command

import (
	"context"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/core/delivery"
)

const flagFor = "for"

func recallCommand() *cli.Command {
	return &cli.Command{
		Name:      "recall",
		Usage:     "print the notes that a model is given for a prompt or for files",
		ArgsUsage: "[WORDS...]",
		Description: "It prints nothing when no note bears on them.\n\n" +
			examples("outline-mcp recall add a refund endpoint", "outline-mcp recall --for src/api/orders.ts"),
		DisableSliceFlagSeparator: true, // a path may hold commas
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: flagFor, TakesFile: true, Usage: "give the rules and notes of the file `PATH`"},
			budgetFlag(), jsonFlag(),
		},
		Action: recallAction,
	}
}

func recallAction(ctx context.Context, cmd *cli.Command) error {
	if promptOf(cmd) == "" && len(cmd.StringSlice(flagFor)) == 0 {
		return misuse(cmd, "recall needs words, or --%s PATH", flagFor)
	}
	if err := checkBudget(cmd); err != nil {
		return err
	}
	return withStore(0, math.MaxInt, printRecalled)(ctx, cmd)
}

func promptOf(cmd *cli.Command) string {
	return strings.TrimSpace(strings.Join(cmd.Args().Slice(), " "))
}

func printRecalled(ctx context.Context, w *workspace) error {
	layers, err := w.Books.NeedLayers(ctx, w.Choice())
	if err != nil {
		return err
	}
	result := w.Books.DeliverFrom(ctx, layers, delivery.Request{
		Moment: delivery.Prompt, Prompt: promptOf(w.cmd), Files: w.Files(w.cmd.StringSlice(flagFor)...),
		Budget: w.cmd.Int(flagBudget), Anchors: w.Anchors,
	})
	for _, warning := range result.Warnings {
		fmt.Fprintln(os.Stderr, warning)
	}
	if w.cmd.Bool(flagJSON) {
		return printJSON(struct {
			Notes []delivery.Note `json:"notes"`
		}{append([]delivery.Note{}, result.Notes...)})
	}
	_, err = fmt.Print(result.Text)
	return err
}
