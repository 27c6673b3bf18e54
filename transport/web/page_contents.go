package web

import (
	"net/http"
	"strconv"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	rowsPerPage     = 1000
	maxLevelChoices = 6
)

type contentsPage struct {
	frame
	Folder        service.Folder
	Nodes, Hidden int
	Rows          []contentsRow
	// Above are the ancestors of the first row, when they are on an earlier page.
	Above       []item
	Levels      []choice
	ArchivedURL string
	// Import is how to fill an empty book.
	Import commands
	Pager  pager
}

type contentsRow struct {
	item
	Indent int
	// Here marks the node that the reader came from.
	Here bool
}

// choice is one of a row of links that change how a page is shown.
type choice struct {
	Text, URL string
	Current   bool
}

func (v *visit) contents() error {
	b, err := v.open()
	if err != nil {
		return err
	}
	offset, err := v.offset()
	if err != nil {
		return err
	}
	depth, err := v.number("depth", 0, 1, book.MaxDepth)
	if err != nil {
		return err
	}
	here, err := v.id("here")
	if err != nil {
		return err
	}
	totals := b.Totals(book.Root)
	page := contentsPage{
		frame: v.bookFrame(b, "contents", book.OneLine(b.Title())), Folder: v.service.FolderOf(v.ctx, b.Slug()),
		Nodes: totals.Nodes, Levels: v.levelChoices(depth, totals.Height), ArchivedURL: v.toggled("archived"),
	}
	if !v.archived {
		page.Hidden = totals.Nodes - totals.Live
	}
	if totals.Nodes == 0 && page.Folder.Path == "" {
		page.Import = v.importCommand(b.Slug())
	}
	scope := book.Scope{MaxDepth: depth, IncludeRetired: v.archived}
	if here != book.Root {
		offset = rowOf(b, scope, here) / rowsPerPage * rowsPerPage
	}
	toc := b.Toc(book.TocQuery{Scope: scope, Offset: offset, Limit: rowsPerPage})
	for _, row := range toc.Rows {
		page.Rows = append(page.Rows, contentsRow{v.item(b, row.Node), row.Depth - 1, row.ID == here})
	}
	if len(toc.Rows) > 0 {
		page.Above = v.trail(b, toc.Rows[0].Node)
	}
	if depth > 0 {
		toc.Total = 0
		for range b.Walk(scope) {
			toc.Total++
		}
	}
	page.Pager = v.pager(offset, rowsPerPage, toc.Total)
	return render(v.w, http.StatusOK, "contents", page)
}

// rowOf returns the place of a node in the contents, or 0 if they do not list it.
func rowOf(b *book.Book, scope book.Scope, id book.ID) (row int) {
	for n := range b.Walk(scope) {
		if n.ID == id {
			return row
		}
		row++
	}
	return 0
}

func (v *visit) levelChoices(depth, height int) (choices []choice) {
	if height < 2 {
		return nil
	}
	for level := 1; level < min(height, maxLevelChoices); level++ {
		text := strconv.Itoa(level)
		choices = append(choices, choice{text, v.with("depth", text), level == depth})
	}
	return append(choices, choice{"All", v.with("depth", ""), depth == 0 || depth >= height})
}
