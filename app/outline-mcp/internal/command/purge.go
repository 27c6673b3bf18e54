package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wiring"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/textfile"
)

func purgeCommand() *cli.Command {
	return &cli.Command{
		Name:  "purge",
		Usage: "remove a secret from a book, its history and its snapshots, for good",
		Description: "Reads a literal text from stdin, and replaces it with [purged]. It cannot be undone, so count first with --dry-run. " +
			"Servers may keep running. Exits with 1 if the text is left anywhere that it looked.\n\n" + examples(
			"outline-mcp purge --book team --dry-run < leaked.txt",
			"outline-mcp purge --all-books < leaked.txt",
		),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "all-books", Usage: "purge every book, archived ones too"},
			&cli.BoolFlag{Name: flagDryRun, Usage: "count the places, and change nothing"},
		},
		Action: func(ctx context.Context, cmd *cli.Command) error {
			if cmd.Args().Present() { // not repeated, as it may be the secret
				return misuse(cmd, "purge takes no argument: it reads the text from stdin, which keeps it out of the shell's history")
			}
			if cmd.Bool("all-books") && typed(cmd, flagBook) {
				return misuse(cmd, "give --%s or --all-books, not both", flagBook)
			}
			if err := checkNoServer(cmd); err != nil {
				return err
			}
			return withStore(0, 0, purge)(ctx, cmd)
		},
	}
}

func purge(ctx context.Context, w *workspace) (err error) {
	request := service.PurgeRequest{All: w.cmd.Bool("all-books"), DryRun: w.cmd.Bool(flagDryRun)}
	if request.Slugs, err = w.slugsToPurge(ctx, request.All); err != nil {
		return err
	}
	if request.Text, err = readTextToPurge(); err != nil {
		return err
	}
	results, err := w.Books.Purge(ctx, request)
	if results == nil && err != nil {
		return err
	}
	namesakes, namesakesErr := w.purgeNamesakes(ctx, request)
	report := purgeReport{request: request, results: append(results, namesakes...), store: w.Store.Location}
	report.leftovers = len(w.Router.Leftovers(wiring.Mirrors()))
	if err := errors.Join(err, namesakesErr, printText(report.text())); err != nil {
		return err
	}
	if report.incomplete() {
		return errReported
	}
	return nil
}

// slugsToPurge names the folder books itself, since the shelf leaves out those that do not open.
func (w *workspace) slugsToPurge(ctx context.Context, all bool) (slugs []string, err error) {
	if !all {
		b, err := w.openBook(ctx)
		if err != nil {
			return nil, err
		}
		return []string{b.Slug()}, nil
	}
	listed, err := w.Router.Folders(ctx)
	for _, folder := range listed {
		slugs = append(slugs, folder.Slug)
	}
	return slugs, err
}

// purgeNamesakes purges what the router does not show: the history that a folder's
// mirror keeps under other slugs and, among all books, a stored one that a folder hides.
func (w *workspace) purgeNamesakes(ctx context.Context, request service.PurgeRequest) (all []service.Purged, err error) {
	purgeIn := func(store service.Store, slugs []string, where string) {
		if len(slugs) == 0 {
			return
		}
		results, purgeErr := service.New(store, service.Options{}).Purge(ctx, service.PurgeRequest{Text: request.Text, Slugs: slugs, DryRun: request.DryRun})
		for _, result := range results {
			result.Slug += " (" + where + ")"
			all = append(all, result)
		}
		err = errors.Join(err, purgeErr)
	}
	for _, slug := range request.Slugs {
		folder, isFolder := service.Ability[interface {
			Namesakes(context.Context) (service.Store, []string, error)
		}](ctx, w.Router, slug)
		if !isFolder {
			continue
		}
		if mirror, slugs, openErr := folder.Namesakes(ctx); openErr == nil { // else the book has said why
			purgeIn(mirror, slugs, "the folder of "+slug+", under another slug")
		}
		if _, missing := w.Store.Store.Usage(ctx, slug); request.All && !errors.Is(missing, fault.NotFound) {
			purgeIn(w.Store.Store, []string{slug}, "the stored book that the folder hides")
		}
	}
	return all, err
}

func readTextToPurge() (string, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Fprintln(os.Stderr, "Paste the text to purge, then press Enter and Ctrl-D:")
	}
	text, err := io.ReadAll(io.LimitReader(textfile.NewReader(os.Stdin), 2*book.MaxBodyBytes+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("stdin: %w", err)
	case len(text) == 0:
		return "", fault.Invalid.Errorf("stdin is empty: pass the text to purge there, as in `outline-mcp purge < leaked.txt`")
	case len(text) > 2*book.MaxBodyBytes:
		return "", fault.Invalid.Errorf("stdin holds over 2 MiB, more than any note can: pass only the text to purge")
	}
	return string(text), nil
}
