package command

import (
	"context"
	"math"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/core/search"
)

func searchCommand() *cli.Command {
	return &cli.Command{
		Name:      "search",
		Usage:     "find nodes by their words, best first",
		ArgsUsage: "WORDS...",
		Description: "Searches all books when none is known. Double quotes that reach the program mark an exact phrase.\n\n" + examples(
			"outline-mcp search --book team how do we deploy",
			`outline-mcp search --all-books '"blue green"'`,
		),
		DisableSliceFlagSeparator: true, // a property's value may hold commas
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "all-books", Usage: "search every book, even if one is known"},
			&cli.StringFlag{Name: "under", Usage: "search only the node `REF` and its descendants"},
			&cli.StringMapFlag{Name: "filter", Usage: "keep the nodes with the property `KEY=VALUE`"},
			&cli.UintFlag{Name: "limit", Value: search.DefaultLimit, Usage: "print at most `N` hits"},
			&cli.UintFlag{Name: "offset", Usage: "skip the first `N` hits", HideDefault: true},
			&cli.BoolFlag{Name: "body", Usage: "print each hit's whole body"},
			archivedFlag(), jsonFlag(),
		},
		Action: withStore(1, math.MaxInt, printHits),
	}
}

func printHits(ctx context.Context, w *workspace) error {
	cmd := w.cmd
	return w.printTool(ctx, "search", struct {
		Query           string            `json:"query"`
		AllBooks        bool              `json:"all_books"`
		SubtreeRoot     string            `json:"subtree_root"`
		Filter          map[string]string `json:"filter"`
		Limit           uint              `json:"limit"`
		Offset          uint              `json:"offset"`
		IncludeBody     bool              `json:"include_body"`
		IncludeArchived bool              `json:"include_archived"`
		Format          string            `json:"format"`
	}{
		strings.Join(cmd.Args().Slice(), " "), cmd.Bool("all-books"), cmd.String("under"), cmd.StringMap("filter"),
		cmd.Uint("limit"), cmd.Uint("offset"), cmd.Bool("body"), cmd.Bool(flagArchived), formatOf(cmd),
	})
}
