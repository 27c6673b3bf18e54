package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/bookfile"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/folders"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wiring"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/movein"
	"github.com/outlinemcp/outline-mcp/core/service"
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
			"outline-mcp copy --from team=./.outline",
		),
		Flags: moveFlags(
			&cli.StringFlag{Name: flagFrom, Usage: "the `URL` of the store to read, or a folder book as PATH or SLUG=PATH"},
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
	ctx = settingsOf(cmd).AsPerson(ctx)
	if from := cmd.String(flagFrom); isFolderLayer(from) {
		return copyFolder(ctx, cmd, from, options)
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

// isFolderLayer tells PATH and SLUG=PATH from a store's URL.
func isFolderLayer(text string) bool {
	slug, path, _ := strings.Cut(strings.TrimSpace(text), "=")
	return bookfile.IsPath(slug) || book.CheckSlug(slug) == nil && bookfile.IsPath(path)
}

// copyFolder copies a folder book, with its local history, into a store.
func copyFolder(ctx context.Context, cmd *cli.Command, from string, options movein.Options) (err error) {
	source, err := openFolder(settingsOf(cmd), from)
	if err != nil {
		return fmt.Errorf("--%s: %w", flagFrom, err)
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	folder, err := source.Folder(ctx, "")
	if err != nil {
		return fmt.Errorf("--%s: %w", flagFrom, err)
	}
	if len(folder.Broken) > 0 {
		return fault.Invalid.Errorf("the copy would lack these files, so mend or remove them first:\n%s", strings.Join(folder.Problems(), "\n"))
	}
	to, err := copySide(cmd, flagTo)
	if err != nil {
		return err
	}
	target, err := to.Open(ctx)
	if err != nil {
		return fmt.Errorf("--%s: %w", flagTo, err)
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	return moveBooks[service.Store](ctx, movein.Copy, source, target.Store, options)
}

func openFolder(settings wiring.Settings, text string) (*folders.Store, error) {
	layer, err := bookfile.ParseLayer(text, settings.ProjectDir())
	if err != nil {
		return nil, err
	}
	// Opening it would make an empty book of a mistyped path.
	if _, err := os.Stat(layer.FullPath()); err != nil {
		return nil, fault.NotFound.Errorf("there is no folder to copy from: %w", err)
	}
	named, err := bookfile.Named([]bookfile.Layer{layer})
	if err != nil {
		return nil, err
	}
	return folders.Open(settings.Folder(named[0]))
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
	if isFolderLayer(cmd.String(flag)) {
		return stores.Location{}, fault.Invalid.Errorf("--%s takes a store's URL. To move a book into a folder, use `outline-mcp export --format folder --out DIR`", flag)
	}
	location, err := stores.Parse(cmd.String(flag))
	if err != nil {
		return location, fmt.Errorf("--%s: %w", flag, err)
	}
	return location, nil
}
