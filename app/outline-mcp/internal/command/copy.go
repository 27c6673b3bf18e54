package command

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/movein"
)

const flagTo = "to"

func copyCommand() *cli.Command {
	return &cli.Command{
		Name:  "copy",
		Usage: "copy books to another store, with history and snapshots",
		Description: "The side that you leave out is the store in use. Each book is written in one transaction, read back and compared. " +
			"Exits with 1 if any failed or differs.\n\n" + examples(
			"outline-mcp copy --to postgres://outline@localhost/outline",
			"outline-mcp copy --from postgres://outline@localhost/outline --to sqlite:backup.db --slug team",
		),
		Flags: moveFlags(
			&cli.StringFlag{Name: flagFrom, Usage: "the `URL` of the store to read"},
			&cli.StringFlag{Name: flagTo, Usage: "the `URL` of the store to write"},
		),
		Action: copyBooks,
	}
}

func copyBooks(ctx context.Context, cmd *cli.Command) (err error) {
	options, err := moveOptions(cmd)
	if err != nil {
		return err
	}
	from, to, err := copySides(cmd)
	if err != nil {
		return err
	}
	source, err := from.Open(ctx)
	if err != nil {
		return fmt.Errorf("--%s: %w", flagFrom, err)
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	target, err := to.Open(ctx)
	if err != nil {
		return fmt.Errorf("--%s: %w", flagTo, err)
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	return moveBooks(ctx, movein.Copy, source.Store, target.Store, options)
}

func copySides(cmd *cli.Command) (from, to stores.Location, err error) {
	if !cmd.IsSet(flagFrom) && !cmd.IsSet(flagTo) {
		return from, to, misuse(cmd, "%s needs --%s URL, --%s URL or both", cmd.Name, flagFrom, flagTo)
	}
	if from, err = copySide(cmd, flagFrom); err != nil {
		return from, to, err
	}
	if from.Kind == stores.Embedded {
		// Opening it would make an empty store of a mistyped path.
		if _, err := os.Stat(from.Path); err != nil {
			return from, to, fault.NotFound.Errorf("there is no store to copy from: %w", err)
		}
	}
	if to, err = copySide(cmd, flagTo); err == nil && to == from {
		err = fault.Invalid.Errorf("both sides are the same store: give --%s and --%s different URLs", flagFrom, flagTo)
	}
	return from, to, err
}

func copySide(cmd *cli.Command, flag string) (stores.Location, error) {
	if !cmd.IsSet(flag) {
		return storeLocation(cmd, false)
	}
	location, err := stores.Parse(cmd.String(flag))
	if err != nil {
		return location, fmt.Errorf("--%s: %w", flag, err)
	}
	return location, nil
}
