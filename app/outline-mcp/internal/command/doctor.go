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
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "say which clients are set up and where the store is, and check it for damage",
		Description: "Reads every book with its history and snapshots, and exits 1 on damage. It repairs nothing, and may run beside a server.\n\n" +
			examples("outline-mcp doctor"),
		Action: doctor,
	}
}

func doctor(ctx context.Context, cmd *cli.Command) error {
	if err := wantArgs(cmd, 0, 0); err != nil {
		return err
	}
	printClients(cmd)
	printModel(ctx)
	_, layersErr := settingsOf(cmd).Layers()
	return errors.Join(examineLocation(ctx, cmd), layersErr)
}

// printModel only warns of a model that does not work, since search by words still answers.
func printModel(ctx context.Context) {
	status, _ := checkModel(ctx)
	switch {
	case status.Problem != "":
		fmt.Println("Warning: search by meaning does not work, so words alone rank:", report.Visible(status.Problem))
	case status.Enabled:
		fmt.Println("Search by meaning:", report.Visible(status.Model))
	}
}

func examineLocation(ctx context.Context, cmd *cli.Command) error {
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
		if _, err := os.Stat(location.Path); errors.Is(err, fs.ErrNotExist) && len(settingsOf(cmd).Folders()) == 0 {
			return printText(fmt.Sprintf("Store: embedded store %s\nIt does not exist yet, so there is nothing to check. First use creates it, with the current schema.", location.Path))
		}
	}
	return withStore(0, 0, examineStore)(ctx, cmd)
}

// examination prints each finding as it comes.
type examination struct{ problems int }

func (e *examination) print(subject, sound string, damage ...error) {
	if errors.Join(damage...) == nil {
		fmt.Printf("%s: %s\n", subject, sound)
		return
	}
	for _, problem := range damage {
		e.problems++
		fmt.Printf("%s: DAMAGED: %s\n", subject, report.Visible(problem.Error()))
	}
}

func examineStore(ctx context.Context, w *workspace) error {
	var e examination
	fmt.Println("Store:", w.Store.Description)
	if store, ok := w.Store.Store.(interface {
		Schema(context.Context) (int, error)
	}); ok {
		schema, err := store.Schema(ctx)
		if err != nil {
			return err
		}
		fmt.Printf("Schema: %d, up to date\n", schema) // any other does not open
	}
	if store, ok := w.Store.Store.(interface{ Check(context.Context) error }); ok {
		bar := startProgress("Checking the file")
		err := store.Check(ctx)
		bar.stop()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		e.print("Integrity", "ok", err)
	}
	shelf, err := w.Books.Shelf(ctx)
	if err != nil {
		return err
	}
	if err := e.examineBooks(ctx, w.Books, shelf); err != nil {
		return err
	}
	inFolders, err := examineFolders(ctx, w)
	if err != nil {
		return err
	}
	printLeftovers(w)
	if e.problems == 0 && inFolders > 0 {
		return fmt.Errorf("found %s in folder books", report.Count(inFolders, "problem"))
	}
	if e.problems > 0 {
		return fmt.Errorf("found %s. Keep a copy of the store as it is, export the books that still open, and restore a backup", report.Count(e.problems, "problem"))
	}
	return printText(fmt.Sprintf("No problem found in %s.", report.Count(len(shelf), "book")))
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
		e.print("Book "+shelved.Slug, fmt.Sprintf("sound (version %d, %s)", checkup.Version.Number, checkup.Usage), checkup.Damage...)
	}
	return nil
}
