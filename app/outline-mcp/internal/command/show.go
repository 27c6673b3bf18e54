package command

import (
	"context"

	"github.com/urfave/cli/v3"
)

func showCommand() *cli.Command {
	return &cli.Command{
		Name:        "show",
		Usage:       "print a node in full",
		ArgsUsage:   "REF",
		Description: "REF is a toc number, an id or a title.\n\n" + examples("outline-mcp show 2-3 --book team"),
		Flags:       []cli.Flag{&cli.UintFlag{Name: flagDepth, Usage: "also print `N` levels of descendants"}, jsonFlag()},
		Action:      withStore(1, 1, showNode),
	}
}

func showNode(ctx context.Context, w *workspace) error {
	ref := w.cmd.Args().First()

	return w.printTool(ctx, "node_get", struct {
		NodeID string `json:"node_id"`
		Depth  uint   `json:"depth"`
		Format string `json:"format"`
	}{ref, w.cmd.Uint(flagDepth), formatOf(w.cmd)})
}
