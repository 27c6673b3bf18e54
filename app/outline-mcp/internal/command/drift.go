package command

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/report"
)

const flagStrict = "strict"

func driftCommand() *cli.Command {
	return &cli.Command{
		Name:  "drift",
		Usage: "list the notes whose code has changed or gone, and exit 1 if there are any",
		Description: "Check each note against its code, then update it or call node_verify. Archived notes are left out.\n\n" +
			examples("outline-mcp drift --book team --strict"),
		Flags:  []cli.Flag{&cli.BoolFlag{Name: flagStrict, Usage: "also exit 1 if an anchor cannot be compared from here"}},
		Action: withStore(0, 0, printDrift),
	}
}

func printDrift(ctx context.Context, w *workspace) error {
	b, err := w.openBook(ctx)
	if err != nil {
		return err
	}
	strict := w.cmd.Bool(flagStrict)
	var text strings.Builder
	counts := map[code.State]int{}
	for n, anchor := range code.LiveAnchors(b) {
		state := w.anchors.State(ctx, anchor)
		if counts[state]++; state.Drifted() || strict && state == code.Unknown {
			fmt.Fprintf(&text, "%s  %s  %s\n", state, book.OneLine(anchor.Target), report.Endpoint(b, n.ID))
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	failed := text.Len() > 0
	fmt.Fprintf(&text, "Anchors in %s: %d drifted, %d fresh", b.Slug(), counts[code.Changed]+counts[code.Missing], counts[code.Fresh])
	if unknown := counts[code.Unknown]; unknown > 0 {
		fmt.Fprintf(&text, ", %d unknown (made in another repository or under another scheme, or their file cannot be read)", unknown)
	}
	if _, err := fmt.Println(text.String() + "."); err != nil || !failed {
		return err
	}
	return errReported
}
