package command

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	flagStrict = "strict"
	flagSince  = "since"
	flagOnly   = "only"
	flagFix    = "fix"
)

func driftCommand() *cli.Command {
	return &cli.Command{
		Name:      "drift",
		Usage:     "list the notes whose code has moved, changed or gone, and exit 1 if any has changed or gone",
		ArgsUsage: "[PATH…]",
		Description: "Check each note against its diff, then update or verify it. A PATH is a file, a folder or FILE#Name. Archived notes are left out.\n\n" +
			examples("outline-mcp drift --book team --strict", "outline-mcp drift --since origin/main --only suspect --format github", "outline-mcp drift --fix"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: flagSince, Usage: "only code that differs between the working tree and its merge base with `REF`"},
			&cli.StringFlag{Name: flagOnly, Usage: "with the `KIND` suspect, report and fail on only the changes that take away what a note mentions"},
			&cli.BoolFlag{Name: flagFix, Usage: "store where code has moved, keeping the old fingerprints"},
			&cli.BoolFlag{Name: flagStrict, Usage: "also exit 1 if an anchor cannot be compared from here"},
			&cli.StringFlag{Name: flagFormat, Usage: "`FORMAT` is text, json, or github for annotations (default: text)"},
			jsonFlag(),
		},
		Action: withStore(0, math.MaxInt, printDrift),
	}
}

func printDrift(ctx context.Context, w *workspace) error {
	format, err := driftFormat(w.cmd)
	if err != nil {
		return err
	}
	layers, err := w.layersToCheck(ctx)
	if err != nil {
		return err
	}
	books := layers.Books
	for _, warning := range layers.Warnings {
		fmt.Fprintln(os.Stderr, warning)
	}
	request, err := w.surveyRequest(ctx, books)
	if err != nil {
		return err
	}
	ctx, done := w.Anchors.Look(ctx)
	defer done()
	survey, err := w.Anchors.Survey(ctx, books, request)
	if err != nil {
		return err
	}
	if err := format(w, books, survey); err != nil {
		return err
	}
	if w.cmd.Bool(flagFix) {
		if err := w.storeMoves(ctx, books, request); err != nil {
			return err
		}
	}
	failing := func(d code.Drift) bool { return d.State != code.Fresh }
	if slices.ContainsFunc(survey.Drifts, failing) || request.Unknown && len(layers.Warnings) > 0 {
		return errReported
	}
	return nil
}

// layersToCheck needs the project's own book, since a check must not pass for want of it.
func (w *workspace) layersToCheck(ctx context.Context) (service.Layers, error) {
	if own, _ := w.DefaultBook(); own != "" {
		if _, err := w.openBook(ctx); err != nil {
			return service.Layers{}, err
		}
	}
	return w.Books.NeedLayers(ctx, w.Choice())
}

func (w *workspace) surveyRequest(ctx context.Context, books []*book.Book) (request code.SurveyRequest, err error) {
	only := w.cmd.String(flagOnly)
	request = code.SurveyRequest{Since: strings.TrimSpace(w.cmd.String(flagSince)), OnlySuspect: only != "", Unknown: w.cmd.Bool(flagStrict)}
	switch {
	case w.Source == nil:
		return request, fault.Invalid.Errorf("there is no code to read here: pass --%s DIR", flagCodeRoot)
	case w.cmd.IsSet(flagOnly) && only != "suspect":
		return request, fault.Invalid.Errorf("unknown --%s %s: the one kind is suspect", flagOnly, book.Quote(only))
	case w.cmd.IsSet(flagSince) && request.Since == "":
		return request, fault.Invalid.Errorf("--%s is blank: give it a branch, a tag or a commit, or remove it", flagSince)
	}
	for _, given := range w.cmd.Args().Slice() {
		path, inside := w.Source.AnchorPath(given)
		if !inside {
			return request, fault.Invalid.Errorf("%s is outside the code root %s", book.Quote(given), w.Source.CodeRoot())
		}
		switch {
		case w.Source.Holds(path) || anchoredIn(books, path):
		case strings.Contains(path, "#"):
			declared, err := w.Anchors.Resolve(ctx, []string{path})
			if err != nil {
				return request, err
			}
			path = declared[0].Target
		default:
			return request, fault.NotFound.Errorf("there is no file or folder %s, and no anchor in one", book.Quote(given))
		}
		request.Paths = append(request.Paths, path)
	}
	return request, nil
}

func anchoredIn(books []*book.Book, path string) bool {
	for _, b := range books {
		for _, anchor := range code.LiveAnchors(b) {
			if anchor.Lies(path) {
				return true
			}
		}
	}
	return false
}

// storeMoves makes one commit in each book with anchors that moved, suspect or not.
func (w *workspace) storeMoves(ctx context.Context, books []*book.Book, request code.SurveyRequest) error {
	request.OnlySuspect = false
	survey, err := w.Anchors.Survey(ctx, books, request)
	if err != nil {
		return err
	}
	total := 0
	for _, b := range books {
		if !slices.ContainsFunc(survey.Drifts, func(d code.Drift) bool { return d.Book == b && d.MovedTo != "" }) {
			continue
		}
		moved := 0
		written, err := w.Books.Write(ctx, service.Write{Slug: b.Slug(), Tool: "drift"}, func(tx *service.Tx) (err error) {
			moved, err = survey.StoreMoves(tx.Editor)
			return err
		})
		if err != nil {
			return fmt.Errorf("store the moves in book '%s': %w", b.Slug(), err)
		}
		total += moved
		w.printBeside(fmt.Sprintf("Stored %s in %s (version %d).", report.Count(moved, "move"), b.Slug(), written.Version))
	}
	if total == 0 {
		w.printBeside("No move to store.")
	}
	return nil
}

// printBeside prints a line that is no part of the report, and so keeps out of JSON.
func (w *workspace) printBeside(line string) {
	out := os.Stdout
	if driftFormatName(w.cmd) == "json" {
		out = os.Stderr
	}
	fmt.Fprintln(out, line)
}

func driftFormatName(cmd *cli.Command) string {
	return strings.ToLower(cmp.Or(cmd.String(flagFormat), formatOf(cmd)))
}

func driftFormat(cmd *cli.Command) (func(*workspace, []*book.Book, code.Survey) error, error) {
	switch name := driftFormatName(cmd); {
	case cmd.Bool(flagJSON) && name != "json":
		return nil, fault.Invalid.Errorf("--%s and --%s %s ask for two formats: give one", flagJSON, flagFormat, name)
	case name == "text":
		return printDriftText, nil
	case name == "json":
		return printDriftJSON, nil
	case name == "github":
		return printDriftAnnotations, nil
	default:
		return nil, fault.Invalid.Errorf("unknown format %s: use text, json or github", book.Quote(name))
	}
}
