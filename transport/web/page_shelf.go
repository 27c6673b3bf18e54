package web

import (
	"net/http"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/service"
)

const booksPerPage = 500

type shelfPage struct {
	frame
	Books                  []service.BookInfo
	Hidden                 int
	Totals                 bool
	ArchivedURL, TotalsURL string
	Pager                  pager
}

func (v *view) shelf(w http.ResponseWriter, r *http.Request) error {
	offset, err := offsetOf(r)
	if err != nil {
		return err
	}
	books, err := v.service.Shelf(r.Context())
	if err != nil {
		return err
	}
	page := shelfPage{
		frame:  frame{Title: "Shelf", Tab: "shelf", Archived: flag(r, "archived")},
		Totals: flag(r, "totals"), ArchivedURL: toggled(r, "archived"), TotalsURL: toggled(r, "totals"),
	}
	if all := len(books); !page.Archived {
		books = withoutArchived(books)
		page.Hidden = all - len(books)
	}
	page.Books, page.Pager = pageOf(books, offset, booksPerPage), pagerOf(r, offset, booksPerPage, len(books))
	return render(w, http.StatusOK, "shelf", page)
}

func withoutArchived(books []service.BookInfo) []service.BookInfo {
	return slices.DeleteFunc(books, func(b service.BookInfo) bool { return b.Archived })
}
