package command

import (
	"cmp"
	"context"
	"iter"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wiring"
	"github.com/outlinemcp/outline-mcp/core/movein"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	flagSlug    = "slug"
	flagReplace = "replace"
	flagFrom    = "from"
)

// moveFlags adds to a subcommand's own flags those of all that move whole books.
func moveFlags(own ...cli.Flag) []cli.Flag {
	return append(own,
		&cli.StringFlag{Name: flagSlug, Usage: "move only the book `SLUG` (default: all books)"},
		&cli.BoolFlag{Name: flagReplace, Usage: "replace a book that exists, with its history and snapshots"},
	)
}

// moveOptions checks the arguments of a subcommand with moveFlags. With
// --replace, taking a mistake for "all books" would lose some.
func moveOptions(cmd *cli.Command) (movein.Options, error) {
	options := movein.Options{Slug: cmd.String(flagSlug), Replace: cmd.Bool(flagReplace), Tool: cmd.Name, Author: wiring.UserName()}
	switch {
	case cmd.IsSet(flagSlug) && strings.TrimSpace(options.Slug) == "":
		return options, misuse(cmd, "--%s is blank: name a book, or leave it out to move all", flagSlug)
	case cmd.String(flagBook) != os.Getenv(envName(flagBook)):
		return options, misuse(cmd, "%s chooses a book with --%s, not --%s", cmd.Name, flagSlug, flagBook)

	}
	// Asked now, since opening the store may create one.
	return options, cmp.Or(wantArgs(cmd, 0, 0), service.CheckWritable(settingsOf(cmd).AsPerson(context.Background())))
}

// moveBooks moves books with movein.Import or movein.Copy, and prints the
// report. It fails unless every book matched.
func moveBooks[Source any](
	ctx context.Context,
	move func(context.Context, Source, service.Transfer, movein.Options) (iter.Seq[movein.Result], error),
	from Source, to service.Transfer, options movein.Options,
) error {
	stopSpinner := func() {}
	options.Progress = func(step string) {
		stopSpinner()
		stopSpinner = startProgress(step).stop
	}
	results, err := move(ctx, from, to, options)
	if err != nil {
		return err
	}
	unmatched, err := movein.Report(os.Stdout, func(yield func(movein.Result) bool) {
		for result := range results {
			if stopSpinner(); !yield(result) {
				return
			}
		}
	})
	if err == nil && unmatched > 0 {
		return errReported
	}
	return err
}
