package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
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
				return w.decide(ctx, func(tx *service.Tx, id book.ID) error { return tx.Accept(id, w.cmd.Bool(flagApproveOver)) }, approvalText)
			}),
		}, {
			Name: "reject", Usage: "discard revisions, or archive drafts", ArgsUsage: "REF…",
			Description: examples("outline-mcp review reject 1-2 --book team"),
			Flags:       deciding(),
			Action: withStore(1, book.MaxBatch, func(ctx context.Context, w *workspace) error {
				return w.decide(ctx, func(tx *service.Tx, id book.ID) error { return tx.Decline(id) }, rejectionText)
			}),
		}},
	}
}

// reviewedSlug returns the book that a reference names, else the subcommand's.
func (w *workspace) reviewedSlug(ctx context.Context) (string, error) {
	if slug := book.ParseReference(w.cmd.Args().First()).Slug; slug != "" && !w.cmd.IsSet(flagBook) {
		return slug, nil
	}
	return w.slug(ctx)
}

// reviewedSlugs returns the subcommand's book or, if it has none, all that are not archived.
func (w *workspace) reviewedSlugs(ctx context.Context) (slugs []string, err error) {
	if name, err := w.defaultBook(); name != "" || err != nil {
		slug, err := w.slug(ctx)
		return []string{slug}, err
	}
	shelf, err := w.books.Shelf(ctx)
	for _, shelved := range shelf {
		if !shelved.Archived {
			slugs = append(slugs, shelved.Slug)
		}
	}
	return slugs, err
}

func listReviews(ctx context.Context, w *workspace) error {
	slugs, err := w.reviewedSlugs(ctx)
	if err != nil {
		return err
	}
	var lists []string
	for _, slug := range slugs {
		b, err := w.books.Open(ctx, slug)
		if err != nil {
			return err
		}
		if list := reviewList(b, w.books.Now()); list != "" {
			lists = append(lists, list)
		}
	}
	return printText(visible(cmp.Or(strings.Join(lists, "\n"), "Nothing awaits review.")))
}

func showReview(ctx context.Context, w *workspace) error {
	slug, err := w.reviewedSlug(ctx)
	if err != nil {
		return err
	}
	b, err := w.books.Open(ctx, slug)
	if err != nil {
		return err
	}
	n, err := w.books.Resolve(ctx, b, w.cmd.Args().First())
	if err != nil {
		return err
	}
	if err := b.CheckAwaitsReview(n); err != nil {
		return err
	}
	return printText(visible(reviewText(b, n, w.books.Now()) + "\n" + decisionHint(b, n.ID.String())))
}

// decide makes one decision about every node named, in one commit, with a person's rights.
func (w *workspace) decide(ctx context.Context, decision func(*service.Tx, book.ID) error, tell func(before, after *book.Book, id book.ID) string) error {
	if w.cmd.Bool(flagReadOnly) {
		return fault.Forbidden.Errorf("review %s changes a book: leave out --%s", w.cmd.Name, flagReadOnly)
	}
	slug, err := w.reviewedSlug(ctx)
	if err != nil {
		return err
	}
	reviewer := book.Actor{Name: cmp.Or(strings.TrimSpace(w.cmd.String(flagReviewer)), userName())}
	var ids []book.ID
	write := service.Write{Slug: slug, Tool: "review", Actor: reviewer, IfVersion: w.cmd.Int64(flagIfVersion)}
	written, err := w.books.Write(ctx, write, func(tx *service.Tx) error {
		ids = nil
		for _, ref := range w.cmd.Args().Slice() {
			n, err := tx.Target(ref)
			if err == nil && !slices.Contains(ids, n.ID) {
				ids, err = append(ids, n.ID), decision(tx, n.ID)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, id := range ids {
		text.WriteString(tell(written.Before, written.After, id))
		if written.After.Matter(written.After.Node(id)) == book.DraftMatter {
			text.WriteString("The node itself is still a draft: approve or reject it next.\n")
		}
	}
	return printText(visible(fmt.Sprintf("%s(book: %s, version: %d)", &text, slug, written.Version)))
}
