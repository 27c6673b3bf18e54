package command

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/importing"
	"github.com/outlinemcp/outline-mcp/core/report"
)

const (
	flagFormat = "format"
	flagDryRun = "dry-run"
	flagParent = "parent"
	flagSource = "source"
	flagNewIDs = "new-ids"
	flagForce  = "force"

	flagSkipUnreadable = "skip-unreadable"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name:      "import",
		Usage:     "bring a Markdown file or folder, or a JSON export, into a book",
		ArgsUsage: "PATH",
		Description: "Creates the book if need be. Markdown adds to the book, and importing it again brings it up to date.\n" +
			"JSON replaces the book: nodes that the file lacks are deleted. A PATH of - reads stdin.\n\n" +
			examples("outline-mcp import AGENTS.md --book team", "outline-mcp import ~/vault --book notes --dry-run"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: flagFormat, Usage: "the `FORMAT`, json or markdown (default: by the name)"},
			&cli.BoolFlag{Name: flagDryRun, Usage: "say what would change, and change nothing"},
			&cli.StringFlag{Name: flagParent, Usage: "Markdown: add under the node `REF`"},
			&cli.StringFlag{Name: flagSource, Usage: "Markdown: the `NAME` by which a later import knows this one (default: that of PATH)"},
			&cli.BoolFlag{Name: flagSkipUnreadable, Usage: "Markdown: import the rest of a folder when some files cannot be read"},
			&cli.BoolFlag{Name: flagNewIDs, Usage: "JSON: give every node a fresh id"},
			&cli.BoolFlag{Name: flagForce, Usage: "JSON: accept the export of a section; Markdown: overwrite edits made in the book"},
		},
		Action: withStore(1, 1, importPath),
	}
}

// standardStream is the path that means stdin or stdout.
const standardStream = "-"

func importPath(ctx context.Context, w *workspace) (err error) {
	cmd := w.cmd
	request := importing.Request{
		Book: w.Choice(), Create: true, Unbounded: true, Parent: cmd.String(flagParent), Source: cmd.String(flagSource),
		NewIDs: cmd.Bool(flagNewIDs), Force: cmd.Bool(flagForce), DryRun: cmd.Bool(flagDryRun), SkipUnreadable: cmd.Bool(flagSkipUnreadable),
	}
	if request.Input, err = importInput(cmd.Args().First()); err != nil {
		return err
	}
	if format := cmd.String(flagFormat); format != "" {
		if request.Format, err = exchange.ParseFormat(format); err != nil {
			return err
		}
	}
	bar := startProgress("Importing")
	request.Progress = bar.set
	result, err := importing.Import(ctx, w.Books, markdown.Reader{}, request)
	bar.stop()
	if err != nil {
		return err
	}
	fmt.Fprint(os.Stderr, report.Visible(w.Books.IgnoredNotesWarning(ctx, result.Written)))
	return printText(describeImport(result, request.DryRun))
}

func importInput(path string) (importing.Input, error) {
	if path == standardStream {
		return importing.Input{Text: os.Stdin, Label: "stdin"}, nil
	}
	if _, err := os.Stat(path); err != nil {
		return importing.Input{}, fmt.Errorf("Import failed, and nothing changed: %w", withoutSecrets(err))
	}
	absolute, err := filepath.Abs(path)
	folder, name := filepath.Split(absolute)
	return importing.Input{
		Files: os.DirFS(folder), Path: cmp.Or(name, "."), Name: name, Label: path, FullPath: filepath.ToSlash(absolute),
		Exists: func(name string) bool {
			_, err := os.Stat(filepath.FromSlash(name))
			return err == nil
		},
	}, err
}
