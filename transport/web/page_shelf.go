package web

import (
	"net/http"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/service"
)

const booksPerPage = 500

type shelfPage struct {
	frame
	Books                  []shelfRow
	Hidden                 int
	Totals                 bool
	ArchivedURL, TotalsURL string
	// Import is how to fill an empty shelf.
	Import commands
	Pager  pager
}

type shelfRow struct {
	service.BookInfo
	Folder service.Folder
}

func (v *visit) shelf() error {
	offset, err := v.offset()
	if err != nil {
		return err
	}
	books, err := v.service.Shelf(v.ctx)
	if err != nil {
		return err
	}
	page := shelfPage{
		frame:  v.frame("shelf", "Shelf"),
		Totals: flag(v.query, "totals"), ArchivedURL: v.toggled("archived"), TotalsURL: v.toggled("totals"),
	}
	if len(books) == 0 {
		page.Import = v.importCommand("notes")
	}
	if all := len(books); !v.archived {
		books = slices.DeleteFunc(books, func(b service.BookInfo) bool { return b.Archived })
		page.Hidden = all - len(books)
	}
	for _, info := range pageOf(books, offset, booksPerPage) {
		page.Books = append(page.Books, shelfRow{info, v.service.FolderOf(v.ctx, info.Slug)})
	}
	page.Pager = v.pager(offset, booksPerPage, len(books))
	return render(v.w, http.StatusOK, "shelf", page)
}
