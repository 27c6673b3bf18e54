package command

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/adapters/postgres"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/movein"
)

func importOriginalCommand() *cli.Command {
	return &cli.Command{
		Name:  "import-original",
		Usage: "bring in the books of the Rust outline-mcp's PostgreSQL tables, with history and snapshots",
		Description: "Reads the tables of the Rust outline-mcp, 0.15 and later, and leaves them unchanged. Each book is written in one " +
			"transaction, read back and compared. Exits with 1 if any failed or differs.\n\n" + examples(
			"outline-mcp import-original --database-url postgres://outline@localhost/outline",
			"outline-mcp import-original --from postgres://outline@localhost/old --slug team",
		),
		Flags:  moveFlags(&cli.StringFlag{Name: flagFrom, Usage: "the `URL` of the database that holds those tables (default: the store's own)"}),
		Action: importOriginal,
	}
}

func importOriginal(ctx context.Context, cmd *cli.Command) error {
	options, err := moveOptions(cmd)
	if err != nil {
		return err
	}
	original, err := openOriginal(ctx, cmd)
	if err != nil {
		return err
	}
	defer original.Close()
	return withStore(0, 0, func(ctx context.Context, w *workspace) error {
		return moveBooks[movein.Source](ctx, movein.Import, original, w.Store.Store, options)
	})(ctx, cmd)
}

func openOriginal(ctx context.Context, cmd *cli.Command) (*postgres.Original, error) {
	if cmd.IsSet(flagFrom) {
		original, err := postgres.OpenOriginal(ctx, cmd.String(flagFrom))
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", flagFrom, err)
		}
		return original, nil
	}
	location, err := storeLocation(cmd, false)
	if err != nil {
		return nil, err
	}
	if location.Kind != stores.Postgres {
		return nil, misuse(cmd, "%s needs --%s URL, since the store in use is not PostgreSQL", cmd.Name, flagFrom)
	}
	return postgres.OpenOriginal(ctx, location.URL)
}
