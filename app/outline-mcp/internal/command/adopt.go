package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/adopt"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/bookfile"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/folders"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wholefile"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wiring"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const flagNotes = "notes"

func adoptCommand() *cli.Command {
	return &cli.Command{
		Name:  "adopt",
		Usage: "set a repository up: a folder for notes, and its rules and documents as books",
		Description: "Writes .outline-book at the top of the repository. It changes no file that it lists. Run again, it keeps every line and adds what is new.\n\n" +
			examples("outline-mcp adopt", "outline-mcp adopt --notes notes --dry-run"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: flagNotes, TakesFile: true, Usage: "keep the notes in `DIR`, from the top of the repository (default: " + adopt.DefaultNotes + ")"},
			&cli.BoolFlag{Name: flagDryRun, Usage: "print the choice, and write nothing"},
		},
		Action: adoptRepository,
	}
}

func adoptRepository(ctx context.Context, cmd *cli.Command) error {
	if err := wantArgs(cmd, 0, 0); err != nil {
		return err
	}
	if cmd.IsSet(flagNotes) && strings.TrimSpace(cmd.String(flagNotes)) == "" {
		return misuse(cmd, "--%s is blank: name a folder, or leave it out", flagNotes)
	}
	a := adoption{settings: settingsOf(cmd), dryRun: cmd.Bool(flagDryRun)}
	ctx = a.settings.AsPerson(ctx)
	top := a.settings.ProjectDir()
	if a.settings.Project == "" {
		top = adopt.Top(top)
		if home, _ := os.UserHomeDir(); top == home || top == "" {
			return fault.Invalid.Errorf("run adopt in a project. In your home folder it would apply to every project; pass --project if you mean that")
		}
	}
	plan, err := adopt.Make(ctx, top, cmd.String(flagNotes), func(layer bookfile.Layer) error {
		_, err := folders.Open(a.settings.Folder(layer))
		return err
	})
	if err != nil {
		return err
	}
	a.Plan = plan
	if !a.dryRun {
		if err := a.save(ctx); err != nil {
			return err
		}
	}
	return a.print(ctx)
}

type adoption struct {
	*adopt.Plan
	settings wiring.Settings
	dryRun   bool
}

func (a adoption) save(ctx context.Context) error {
	if err := service.CheckWritable(ctx); err != nil || !a.Changed {
		return err
	}
	if first := a.Layers[0]; a.Added[first.FullPath()] == adopt.Notes {
		if err := a.startNotes(ctx, first); err != nil {
			return err
		}
	}
	return wholefile.Write(a.File, func(w io.Writer) error {
		_, err := io.WriteString(w, a.Text)
		return err
	})
}

// startNotes names an empty folder's book after the project, which also gives git a file to keep.
func (a adoption) startNotes(ctx context.Context, layer bookfile.Layer) error {
	if files, _ := os.ReadDir(layer.FullPath()); len(files) > 0 {
		return nil
	}
	return a.withLayer(layer, func(books *service.Service) error {
		_, err := books.Write(ctx, service.Write{Slug: layer.Slug, Tool: "adopt"}, func(tx *service.Tx) error {
			settings := tx.Book().Head().Settings
			settings.Title = "Notes on " + strings.ToValidUTF8(book.OneLine(filepath.Base(layer.Dir)), "?")
			return tx.Configure(settings)
		})
		return err
	})
}

func (a adoption) withLayer(layer bookfile.Layer, fn func(*service.Service) error) error {
	store, err := folders.Open(a.settings.Folder(layer))
	if err != nil {
		return err
	}
	return errors.Join(fn(service.New(store, service.Options{})), store.Close())
}

func (a adoption) print(ctx context.Context) error {
	verb := "Wrote"
	if !a.Changed {
		verb = "Nothing to add to"
	} else if a.dryRun {
		verb = "Dry run: would write"
	}
	fmt.Printf("%s %s\n\n", verb, report.Visible(a.File))

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "LAYER\tBOOK\tADDED AS\tHOLDS")
	var remarks []string
	for _, layer := range a.Layers {
		holds, broken := a.contents(ctx, layer)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", report.Visible(cmp.Or(layer.Path, "(in the store)")), layer.Slug, cmp.Or(a.Added[layer.FullPath()], "-"), holds)
		remarks = append(remarks, broken...)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, found := range a.LeftOut {
		remarks = append(remarks, fmt.Sprintf("Left out %s: %s.", found.Path, found.LeftOut))
	}
	remarks = append(remarks, fmt.Sprintf("New notes go to %s.", a.Layers[0]))
	if a.Changed && !a.dryRun {
		remarks = append(remarks, "Next, connect your client with `outline-mcp setup CLIENT --apply`, and commit.")
	}
	return printText("\n" + report.Visible(strings.Join(remarks, "\n")))
}

// contents reads a layer, which also spares the first hook that work.
func (a adoption) contents(ctx context.Context, layer bookfile.Layer) (holds string, broken []string) {
	if a.dryRun || layer.Path == "" {
		return "-", nil
	}
	err := a.withLayer(layer, func(books *service.Service) error {
		b, err := books.Open(ctx, layer.Slug)
		if err != nil {
			return err
		}
		holds = report.Count(b.Len(), "node")
		for _, file := range books.FolderOf(ctx, layer.Slug).Broken {
			broken = append(broken, "Broken: "+file.String()+".")
		}
		return nil
	})
	if err != nil {
		return "-", []string{fmt.Sprintf("Cannot open %s: %v", layer.Path, err)}
	}
	return holds, broken
}
