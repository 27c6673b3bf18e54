package command

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/outlinemcp/outline-mcp/core/book"
)

const flagDepth = "depth"

func tocCommand() *cli.Command {
	return &cli.Command{
		Name:        "toc",
		Usage:       "print a book's table of contents, or that of one node",
		ArgsUsage:   "[REF]",
		Description: examples("outline-mcp toc --book team --depth 2"),
		Flags: []cli.Flag{
			&cli.UintFlag{Name: flagDepth, Usage: "stop `N` levels from the top of the book", HideDefault: true},
			archivedFlag(), jsonFlag(),
		},
		Action: withStore(0, 1, printToc),
	}
}

type tocRow struct {
	ID         book.ID           `json:"id"`
	TocID      string            `json:"toc_id"`
	Depth      int               `json:"depth"`
	Title      string            `json:"title"`
	NodeType   book.Type         `json:"node_type"`
	Status     book.Status       `json:"status"`
	Properties map[string]string `json:"properties,omitempty"`
}

func printToc(ctx context.Context, w *workspace) error {
	ref := w.cmd.Args().First()
	scope := book.Scope{MaxDepth: int(w.cmd.Uint(flagDepth)), IncludeRetired: w.cmd.Bool(flagArchived)}
	if !w.cmd.Bool(flagJSON) {
		return w.printTool(ctx, "toc", struct {
			SubtreeRoot     string `json:"subtree_root"`
			MaxDepth        int    `json:"max_depth,omitempty"`
			IncludeArchived bool   `json:"include_archived"`
		}{ref, scope.MaxDepth, scope.IncludeRetired})
	}
	b, err := w.openBook(ctx, ref)
	if err != nil {
		return err
	}
	if ref != "" {
		root, err := w.Books.Resolve(ctx, b, ref)
		if err != nil {
			return err
		}
		scope.Root = root.ID
	}
	rows := []tocRow{}
	for v := range b.Walk(scope) {
		rows = append(rows, tocRow{v.ID, b.Number(v.ID), v.Depth, v.Title, v.Type, v.Status, v.Properties})
	}
	return printJSON(struct {
		Book    string   `json:"book"`
		Title   string   `json:"title"`
		Version int64    `json:"version"`
		Nodes   []tocRow `json:"nodes"`
	}{b.Slug(), b.Title(), b.Version().Number, rows})
}
