package command

import (
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/adapters/shelfjson"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/movein"
)

const flagShelf = "shelf"

func importShelfCommand() *cli.Command {
	return &cli.Command{
		Name:  "import-shelf",
		Usage: "bring in the books of an old shelf directory, with history and snapshots",
		Description: "Reads the shelf of the Rust outline-mcp, 0.14 and earlier, and leaves it unchanged. Each book is written in one " +
			"transaction, read back and compared. Exits with 1 if any failed or differs.\n\n" +
			examples("outline-mcp import-shelf --shelf ~/.config/outline-mcp/books"),
		Flags:  moveFlags(&cli.StringFlag{Name: flagShelf, TakesFile: true, Usage: "the shelf's `DIR`"}),
		Action: importShelf,
	}
}

func importShelf(ctx context.Context, cmd *cli.Command) error {
	options, err := moveOptions(cmd)
	if err != nil {
		return err
	}
	if strings.TrimSpace(cmd.String(flagShelf)) == "" {
		return misuse(cmd, "%s needs --%s DIR", cmd.Name, flagShelf)
	}
	dir, err := stores.ExpandPath(cmd.String(flagShelf))
	if err != nil {
		return err
	}
	shelf, err := shelfjson.Open(dir)
	if err != nil {
		return withoutSecrets(err)
	}
	return withStore(0, 0, func(ctx context.Context, w *workspace) error {
		return moveBooks[movein.Source](ctx, movein.Import, shelf, w.Store.Store, options)
	})(ctx, cmd)
}
