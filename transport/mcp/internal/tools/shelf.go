package tools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func shelfTool() call.Tool {
	return call.Define("shelf", call.Reads|call.Daily, "List the books. ★ marks the one that calls use by default.", shelf)
}

type shelfArgs struct {
	IncludeArchived bool `arg:"include_archived"`
	call.Paging
}

func shelf(c *call.Call, a shelfArgs) error {
	books, err := c.Service.Shelf(c.Ctx)
	if err != nil {
		return err
	}
	for _, problem := range layerProblems(c, books) {
		c.Out.Printf("Warning: %s\n\n", book.OneLine(problem.Error()))
	}
	if len(books) == 0 {
		c.Out.Print("Shelf is empty. Create a book with init.")
		if c.DescribeStore != nil && service.SeesAll(c.Ctx) {
			c.Out.Linef("%s", c.DescribeStore(c.Ctx))
		}
		return nil
	}
	current, _ := c.ImpliedSlug() // a broken default is no reason to hide the shelf
	var rows []string
	for i, b := range books {
		row := fmt.Sprintf(`%d. %s — "%s" (%d nodes)`, i+1, b.Slug, book.OneLine(b.Title), b.Nodes)
		row += folderNote(c, c.Service.FolderOf(c.Ctx, b.Slug))
		if b.Archived {
			row += " [archived]"
		}
		if b.Slug == current {
			row += " ★"
		}
		if !b.Archived || a.IncludeArchived {
			rows = append(rows, row+"\n")
		}
	}
	c.Out.Printf("# Shelf (%s)\n\n", report.Count(len(rows), "book"))
	render.List(c, a.Paging, "books", rows, func(_ int, row string) string { return row })
	if hidden := len(books) - len(rows); hidden > 0 {
		c.Out.Printf("\n(%s hidden; include_archived: true lists them)\n", report.Count(hidden, "archived book"))
	}
	return nil
}

// layerProblems says why folder books that should be on the shelf are not.
func layerProblems(c *call.Call, shelf []service.BookInfo) (problems []error) {
	choice := c.Choice("")
	if choice.Default == nil || choice.Also == nil {
		return nil
	}
	first, err := choice.Default()
	others, othersErr := choice.Also()
	if err := cmp.Or(err, othersErr); err != nil {
		return []error{err}
	}
	for _, slug := range append([]string{first}, others...) {
		if book.CheckSlug(slug) != nil || slices.ContainsFunc(shelf, func(b service.BookInfo) bool { return b.Slug == slug }) {
			continue
		}
		if _, err := c.Service.Open(c.Ctx, slug); err != nil && !errors.Is(err, fault.NotFound) {
			problems = append(problems, err)
		}
	}
	return problems
}

// folderNote says where a folder book is. It is "" for a stored one.
func folderNote(c *call.Call, f service.Folder) string {
	if f.Path == "" {
		return ""
	}
	note := " in " + book.OneLine(f.Path)
	if f.Missing {
		note += " [does not exist]"
	}
	if len(f.Broken) > 0 {
		see := "`outline-mcp doctor`"
		if c.HasTool("book_lint") {
			see = "book_lint"
		}
		note += " [" + report.Count(len(f.Broken), "broken file") + ": see " + see + "]"
	}
	return note
}
