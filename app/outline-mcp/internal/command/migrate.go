package command

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/adapters/postgres"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
)

func migrateCommand() *cli.Command {
	return &cli.Command{
		Name:  "migrate",
		Usage: "create or upgrade the database's schema",
		Description: "PostgreSQL needs this once, and again after an upgrade; the embedded store migrates itself. It is safe to repeat.\n\n" +
			examples("outline-mcp migrate --database-url postgres://outline@localhost/outline"),
		Action: migrate,
	}
}

func migrate(ctx context.Context, cmd *cli.Command) error {
	if err := wantArgs(cmd, 0, 0); err != nil {
		return err
	}
	location, err := storeLocation(cmd, false)
	if err != nil {
		return err
	}
	report := "Migrations applied."
	if location.Kind == stores.Postgres {
		result, err := postgres.Migrate(ctx, location.URL)
		if err != nil {
			return err
		}
		if result.OriginalTables {
			report += "\n" + stores.OriginalTablesHint
		}
		return printText(report)
	}
	store, err := location.Open(ctx)
	if err != nil {
		return err
	}
	if err := store.Close(); err != nil {
		return err
	}
	return printText(report + "\nStore: " + store.Description + ".")
}
