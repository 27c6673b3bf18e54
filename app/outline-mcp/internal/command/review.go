package command

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	flagReviewer    = "by"
	flagIfVersion   = "if-version"
	flagApproveOver = "force"
)

func reviewCommand() *cli.Command {
	deciding := func(more ...cli.Flag) []cli.Flag {
		return append(more,
			&cli.StringFlag{Name: flagReviewer, Usage: "the reviewer's `NAME` in history (default: your user name)"},
			&cli.Int64Flag{Name: flagIfVersion, HideDefault: true, Usage: "refuse if a node or its revision changed after book version `N`"})
	}
	return &cli.Command{
		Name:  "review",
		Usage: "list, show, approve or reject pending revisions and protected drafts",
		Description: "REF is a toc number, an id or a title. Without a subcommand it lists.\n\n" +
			examples("outline-mcp review", "outline-mcp review show 1-2 --book team", "outline-mcp review approve 1-2 --book team"),
		Action: withStore(0, 0, listReviews),
		Commands: []*cli.Command{{
			Name: "list", Usage: "list what awaits review, with the start of each diff",
			Description: "With no book known it covers all books that are not archived.\n\n" + examples("outline-mcp review list --book team"),
			Action:      withStore(0, 0, listReviews),
		}, {
			Name: "show", Usage: "print a revision's whole diff, or a draft", ArgsUsage: "REF",
			Description: examples("outline-mcp review show 1-2 --book team"),
			Action:      withStore(1, 1, showReview),
		}, {
			Name: "approve", Usage: "apply revisions, or make drafts active", ArgsUsage: "REF…",
			Description: examples("outline-mcp review approve 1-2 1-3 --book team --if-version 12"),
			Flags:       deciding(&cli.BoolFlag{Name: flagApproveOver, Usage: "apply a revision although its node changed since"}),
			Action: withStore(1, book.MaxBatch, func(ctx context.Context, w *workspace) error {
				return w.decide(ctx, service.Decision{Approve: true, Force: w.cmd.Bool(flagApproveOver)}, approvalText)
			}),
		}, {
			Name: "reject", Usage: "discard revisions, or archive drafts", ArgsUsage: "REF…",
			Description: examples("outline-mcp review reject 1-2 --book team"),
			Flags:       deciding(),
			Action: withStore(1, book.MaxBatch, func(ctx context.Context, w *workspace) error {
				return w.decide(ctx, service.Decision{}, rejectionText)
			}),
		}},
	}
}

func listReviews(ctx context.Context, w *workspace) error {
	var lists []string
	for b, err := range w.Books.BooksToWorkOn(ctx, w.Choice(), false) {
		if err != nil {
			return err
		}
		if list := reviewList(b, w.Books.Now(), w.flagsFor(ctx, b)); list != "" {
			lists = append(lists, list)
		}
	}
	return printText(report.Visible(cmp.Or(strings.Join(lists, "\n"), "Nothing awaits review.")))
}

func showReview(ctx context.Context, w *workspace) error {
	b, err := w.openBook(ctx, w.cmd.Args().First())
	if err != nil {
		return err
	}
	n, err := w.Books.Resolve(ctx, b, w.cmd.Args().First())
	if err != nil {
		return err
	}
	if err := b.CheckAwaitsReview(n); err != nil {
		return err
	}
	return printText(report.Visible(reviewText(b, n, w.Books.Now()) + "\n" + decisionHint(b, n.ID.String(), w.flagsFor(ctx, b))))
}

// decide makes one decision about every node named, in one commit, with a person's rights.
func (w *workspace) decide(ctx context.Context, decision service.Decision, describe func(before, after *book.Book, id book.ID) string) error {
	refs := w.cmd.Args().Slice()
	slug, err := w.Books.ChooseBook(ctx, w.Choice(refs...))
	if err != nil {
		return err
	}
	write := service.Write{Slug: slug, Tool: "review", Actor: book.Actor{Name: w.cmd.String(flagReviewer)}, IfVersion: w.cmd.Int64(flagIfVersion)}
	written, ids, err := w.commitDecision(ctx, write, decision, refs)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, id := range ids {
		text.WriteString(describe(written.Before, written.After, id))
		if written.After.Matter(written.After.Node(id)) == book.DraftMatter {
			text.WriteString("The node itself is still a draft: approve or reject it next.\n")
		}
	}
	return printText(report.Visible(fmt.Sprintf("%s(book: %s, version: %d)", &text, slug, written.Version)))
}
