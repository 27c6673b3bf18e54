package web

import (
	"net/http"
	"strconv"

	"github.com/outlinemcp/outline-mcp/core/book"
)

const (
	rowsPerPage     = 1000
	maxLevelChoices = 6
)

type contentsPage struct {
	frame
	Nodes, Hidden int
	Rows          []contentsRow
	// Above are the ancestors of the first row, when they are on an earlier page.
	Above       []item
	Levels      []choice
	ArchivedURL string
	Pager       pager
}

type contentsRow struct {
	item
	Indent int
}

// choice is one of a row of links that change how a page is shown.
type choice struct {
	Text, URL string
	Current   bool
}

func (v *view) contents(w http.ResponseWriter, r *http.Request) error {
	b, err := v.open(r)
	if err != nil {
		return err
	}
	offset, err := offsetOf(r)
	if err != nil {
		return err
	}
	depth, err := number(r, "depth", 0, 1, book.MaxDepth)
	if err != nil {
		return err
	}
	totals := b.Totals(book.Root)
	page := contentsPage{
		frame: frameOf(b, "contents", book.OneLine(b.Title())),
		Nodes: totals.Nodes, Levels: levelChoices(r, depth, totals.Height), ArchivedURL: toggled(r, "archived"),
	}
	if page.Archived = flag(r, "archived"); !page.Archived {
		page.Hidden = totals.Nodes - totals.Live
	}
	scope := book.Scope{MaxDepth: depth, IncludeRetired: page.Archived}
	toc := b.Toc(book.TocQuery{Scope: scope, Offset: offset, Limit: rowsPerPage})
	for _, row := range toc.Rows {
		page.Rows = append(page.Rows, contentsRow{v.item(r.Context(), b, row.Node), row.Depth - 1})
	}
	if len(toc.Rows) > 0 {
		page.Above = trail(b, toc.Rows[0].Node)
	}
	if depth > 0 {
		toc.Total = 0
		for range b.Walk(scope) {
			toc.Total++
		}
	}
	page.Pager = pagerOf(r, offset, rowsPerPage, toc.Total)
	return render(w, http.StatusOK, "contents", page)
}

func levelChoices(r *http.Request, depth, height int) (choices []choice) {
	if height < 2 {
		return nil
	}
	for level := 1; level < min(height, maxLevelChoices); level++ {
		text := strconv.Itoa(level)
		choices = append(choices, choice{text, with(r, "depth", text), level == depth})
	}
	return append(choices, choice{"All", with(r, "depth", ""), depth == 0 || depth >= height})
}
