package command

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/netfs"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "say where the store is, and check it for damage",
		Description: "Reads every book with its history and snapshots, and exits 1 on damage. It repairs nothing, and may run beside a server.\n\n" +
			examples("outline-mcp doctor"),
		Action: doctor,
	}
}

func doctor(ctx context.Context, cmd *cli.Command) error {
	if err := wantArgs(cmd, 0, 0); err != nil {
		return err
	}
	location, err := storeLocation(cmd, false)
	if err != nil {
		return err
	}
	if location.Kind == stores.Embedded {
		if kind := netfs.Kind(location.Path); kind != "" {
			fmt.Printf("Warning: %s is on a network filesystem (%s), where locks can fail and damage it. Keep it on a local disk, or share books through PostgreSQL.\n",
				location.Path, kind)
		}
		// Opening would create it, and call a mistyped path sound.
		if _, err := os.Stat(location.Path); errors.Is(err, fs.ErrNotExist) {
			return printText(fmt.Sprintf("Store: embedded store %s\nIt does not exist yet, so there is nothing to check. First use creates it, with the current schema.", location.Path))
		}
	}
	return withStore(0, 0, examineStore)(ctx, cmd)
}

// examination prints each finding as it comes.
type examination struct{ problems int }

func (e *examination) report(subject, sound string, damage ...error) {
	if errors.Join(damage...) == nil {
		fmt.Printf("%s: %s\n", subject, sound)
		return
	}
	for _, problem := range damage {
		e.problems++
		fmt.Printf("%s: DAMAGED: %s\n", subject, visible(problem.Error()))
	}
}

func examineStore(ctx context.Context, w *workspace) error {
	var e examination
	fmt.Println("Store:", w.store.Description)
	if store, ok := w.store.Store.(interface {
		Schema(context.Context) (int, error)
	}); ok {
		schema, err := store.Schema(ctx)
		if err != nil {
			return err
		}
		fmt.Printf("Schema: %d, up to date\n", schema) // any other does not open
	}
	if store, ok := w.store.Store.(interface{ Check(context.Context) error }); ok {
		bar := startProgress("Checking the file")
		err := store.Check(ctx)
		bar.stop()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		e.report("Integrity", "ok", err)
	}
	shelf, err := w.books.Shelf(ctx)
	if err != nil {
		return err
	}
	if err := e.examineBooks(ctx, w.books, shelf); err != nil {
		return err
	}
	if e.problems > 0 {
		return fmt.Errorf("found %d problem(s). Keep a copy of the store as it is, export the books that still open, and restore a backup", e.problems)
	}
	return printText(fmt.Sprintf("No problem found in %d book(s).", len(shelf)))
}

func (e *examination) examineBooks(ctx context.Context, books *service.Service, shelf []service.BookInfo) error {
	for _, shelved := range shelf {
		bar := startProgress("Reading " + shelved.Slug)
		checkup, err := books.Examine(ctx, shelved)
		bar.stop()
		if errors.Is(err, fault.NotFound) {
			continue // deleted meanwhile
		}
		if err != nil {
			return err
		}
		e.report("Book "+shelved.Slug, fmt.Sprintf("sound (version %d, %s)", checkup.Version.Number, checkup.Usage), checkup.Damage...)
	}
	return nil
}
