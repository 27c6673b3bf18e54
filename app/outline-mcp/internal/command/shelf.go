package command

import (
	"context"

	"github.com/urfave/cli/v3"
)

const flagArchived = "archived"

func archivedFlag() cli.Flag {
	return &cli.BoolFlag{Name: flagArchived, Usage: "include what is archived"}
}

func shelfCommand() *cli.Command {
	return &cli.Command{
		Name:        "shelf",
		Usage:       "list the books",
		Description: examples("outline-mcp shelf --archived"),
		Flags:       []cli.Flag{archivedFlag(), jsonFlag()},
		Action:      withStore(0, 0, listShelf),
	}
}

type shelfRow struct {
	Number   int    `json:"number"`
	Slug     string `json:"slug"`
	Title    string `json:"title"`
	Nodes    int    `json:"nodes"`
	MaxDepth int    `json:"max_depth"`
	Archived bool   `json:"archived"`
	Version  int64  `json:"version"`
	// Path is set for a folder book.
	Path string `json:"path,omitempty"`
}

func listShelf(ctx context.Context, w *workspace) error {
	archived := w.cmd.Bool(flagArchived)
	if !w.cmd.Bool(flagJSON) {
		return w.printTool(ctx, "shelf", struct {
			IncludeArchived bool `json:"include_archived"`
		}{archived})
	}
	books, err := w.Books.Shelf(ctx)
	if err != nil {
		return err
	}
	rows := []shelfRow{}
	for i, b := range books {
		if archived || !b.Archived {
			rows = append(rows, shelfRow{i + 1, b.Slug, b.Title, b.Nodes, b.MaxDepth, b.Archived, b.Version.Number, w.Books.FolderOf(ctx, b.Slug).Path})
		}
	}
	return printJSON(struct {
		Books []shelfRow `json:"books"`
	}{rows})
}
