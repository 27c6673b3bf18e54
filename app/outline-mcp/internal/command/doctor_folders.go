package command

import (
	"context"
	"fmt"
	"slices"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/folders"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/wiring"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/health"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// examineFolders says where each folder book is, and returns how many problems they have.
func examineFolders(ctx context.Context, w *workspace) (problems int, err error) {
	listed, err := w.Router.Folders(ctx)
	if err != nil || len(listed) == 0 {
		return 0, err
	}
	stored, err := w.Store.Store.Books(ctx)
	if err != nil {
		return 0, err
	}
	for _, folder := range listed {
		fmt.Printf("Folder %s: %s\n", folder.Slug, report.Visible(folder.Path))
		if slices.ContainsFunc(stored, func(b service.BookInfo) bool { return b.Slug == folder.Slug }) {
			fmt.Println("  Warning: it hides the stored book of that slug. To reach both, write the layer as SLUG=PATH.")
		}
		for _, problem := range folderProblems(ctx, w, folder) {
			problems++
			fmt.Printf("  BROKEN: %s\n", report.Visible(problem))
		}
	}
	return problems, ctx.Err()
}

func printLeftovers(w *workspace) {
	left := w.Router.Leftovers(wiring.Mirrors())
	if len(left) > 0 {
		fmt.Println("Mirrors of folders that are gone. They hold the old text and its local history, and may be deleted:")
	}
	for _, l := range left {
		fmt.Printf("  %s, of %s\n", report.Visible(l.Mirror), report.Visible(l.Folder))
	}
}

func folderProblems(ctx context.Context, w *workspace, listed folders.Listed) (problems []string) {
	store, err := w.Router.Open(listed.BookFolderOptions)
	if err != nil {
		return []string{err.Error()}
	}
	b, err := w.Books.Open(ctx, listed.Slug)
	if err != nil {
		return []string{err.Error()}
	}
	folder := w.Books.FolderOf(ctx, listed.Slug)
	if folder.Missing {
		fmt.Println("  It does not exist, so the book is empty.")
	}
	fmt.Println("  Mirror:", report.Visible(store.Mirror()))
	if err := store.CheckMirror(ctx); err != nil {
		problems = append(problems, err.Error())
	}
	if err := printFolderWarnings(ctx, w, b, folder); err != nil {
		problems = append(problems, err.Error())
	}
	return append(problems, folder.Problems()...)
}

// printFolderWarnings names what keeps sound files from reaching those that they are for.
func printFolderWarnings(ctx context.Context, w *workspace, b *book.Book, folder service.Folder) error {
	options := health.DefaultOptions(w.Books.Now())
	options.Folder, options.Checks = folder, []health.Check{health.IgnoredNotes, health.LostChildren}
	results, err := health.Lint(ctx, b, options)
	for _, result := range results {
		for _, finding := range result.Findings {
			fmt.Printf("  Warning: %s.\n", report.Visible(finding.Detail))
		}
	}
	return err
}
