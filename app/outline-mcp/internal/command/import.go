package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	flagFormat = "format"
	flagDryRun = "dry-run"
	flagParent = "parent"
	flagSource = "source"
	flagNewIDs = "new-ids"
	flagForce  = "force"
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
			&cli.BoolFlag{Name: flagNewIDs, Usage: "JSON: give every node a fresh id"},
			&cli.BoolFlag{Name: flagForce, Usage: "JSON: accept the export of a section; Markdown: overwrite edits made in the book"},
		},
		Action: withStore(1, 1, importPath),
	}
}

// importer is a source that has been read.
type importer interface {
	// apply may run twice.
	apply(e *book.Editor, parent book.ID) error
	// describe words the last apply.
	describe(written service.Written, dryRun bool) string
}

func importPath(ctx context.Context, w *workspace) error {
	path, dryRun := w.cmd.Args().First(), w.cmd.Bool(flagDryRun)
	if w.cmd.Bool(flagReadOnly) && !dryRun {
		return fault.Forbidden.Errorf("import changes a book, which --%s (%s) forbids", flagReadOnly, envName(flagReadOnly))
	}
	slug, existing, err := w.importTarget(ctx)
	if err != nil {
		return err
	}
	source, err := readImport(ctx, w.cmd, path, existing)
	var written service.Written
	if err == nil {
		bar := startProgress("Storing")
		written, err = w.storeImport(ctx, slug, existing == nil, source)
		bar.stop()
	}
	if fault.KindOf(err) == fault.Unavailable {
		return fmt.Errorf("the import of %s failed: %w", maskURLs(path), err) // a lost commit may yet have landed
	}
	if err != nil {
		return fmt.Errorf("the import of %s failed, and nothing was stored: %w", maskURLs(path), err)
	}
	return printText(describeImport(source, written, existing == nil, dryRun))
}

// importTarget returns the slug to import into, and its book unless that is yet to be made.
func (w *workspace) importTarget(ctx context.Context) (string, *book.Book, error) {
	slug, err := w.slug(ctx)
	if errors.Is(err, fault.NotFound) {
		slug, err = w.defaultBook() // a number that is not on the shelf, such as a year
	}
	if err != nil {
		return "", nil, err
	}
	b, err := w.books.Open(ctx, slug)
	if errors.Is(err, fault.NotFound) {
		return slug, nil, nil
	}
	return slug, b, err
}

// storeImport applies the source in one commit. A book made for it goes again if that fails.
func (w *workspace) storeImport(ctx context.Context, slug string, create bool, source importer) (service.Written, error) {
	write := service.Write{Slug: slug, Tool: "import", Actor: book.Actor{Name: userName()}, DryRun: w.cmd.Bool(flagDryRun)}
	ref := w.cmd.String(flagParent)
	edit := func(tx *service.Tx) error {
		if ref == "" {
			return source.apply(tx.Editor, book.Root)
		}
		parent, err := tx.Resolve(ref)
		if err != nil {
			return err
		}
		return source.apply(tx.Editor, parent.ID)
	}
	if !create {
		return w.books.Write(ctx, write, edit)
	}
	if ref != "" {
		return service.Written{}, fault.NotFound.Errorf("there is no book '%s' yet, so --%s names no node: leave it out, or check the slug", slug, flagParent)
	}
	empty, err := book.New(slug, slug, book.DefaultDepth)
	if err != nil {
		return service.Written{}, err
	}
	if write.DryRun {
		e := empty.Edit(write.Actor, w.books.Now())
		applied := source.apply(e, book.Root)
		after, changes, err := e.Finish()
		return service.Written{Before: empty, After: after, Changes: changes}, cmp.Or(applied, err)
	}
	if err := w.books.Create(ctx, write, empty); err != nil {
		return service.Written{}, err
	}
	written, err := w.books.Write(ctx, write, edit)
	if err != nil {
		// Without force, this spares a book that anyone has written to since.
		_, deleteErr := w.books.Delete(context.WithoutCancel(ctx), write, false)
		err = errors.Join(err, deleteErr)
	}
	return written, err
}
