package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const hitsPerPage = 200

type searchPage struct {
	frame
	Found service.Findings
	// UnknownNumber is a query such as #2-3 that names no node.
	UnknownNumber            string
	Rows                     []hitRow
	ArchivedURL, AllBooksURL string
	Pager                    pager
}

type hitRow struct {
	item
	Book    book.Head
	Trail   []item
	Snippet []piece
	// FirstLiteral marks where the ranked hits end and plain substring matches begin.
	FirstLiteral bool
}

func (v *visit) searchURL(prefix, text string) string {
	return v.address(prefix+"/search", url.Values{"q": {text}})
}

func (v *visit) searchShelf() error {
	text, err := v.text("q", "search")
	if err != nil {
		return err
	}
	if v.query.Has("book") {
		b, err := v.openBook(v.query.Get("book"))
		if err != nil {
			return err
		}
		return v.redirect(v.searchURL(bookPath(b.Slug()), text))
	}
	return v.search(v.frame("", "Search all books"), service.BookChoice{}, text)
}

func (v *visit) searchBook() error {
	text, err := v.text("q", "search")
	if err != nil {
		return err
	}
	b, err := v.open()
	if err != nil {
		return err
	}
	if n := service.NumberedBy(b, text); n != nil {
		return v.redirect(v.nodeURL(b, n.ID))
	}
	return v.search(v.bookFrame(b, "", "Search "+book.OneLine(b.Title())), service.BookChoice{Selected: b.Slug()}, text)
}

func (v *visit) search(f frame, in service.BookChoice, text string) error {
	offset, err := v.offset()
	if err != nil {
		return err
	}
	f.Query = text
	page := searchPage{frame: f, ArchivedURL: v.toggled("archived"), AllBooksURL: v.searchURL("/ui", text)}
	if text != "" {
		if page.Found, err = v.find(in, text); err != nil {
			return err
		}
		page.UnknownNumber = unknownNumber(text, page.Found.Hits)
		page.Rows = v.hitRows(pageOf(page.Found.Hits, offset, hitsPerPage), text)
		page.Pager = v.pager(offset, hitsPerPage, len(page.Found.Hits))
	}
	return render(v.w, http.StatusOK, "search", page)
}

func (v *visit) find(in service.BookChoice, text string) (service.Findings, error) {
	// The tools print an id as [1a2b3c4d] or (id: UUID), and a node's page as outline:SLUG/UUID.
	pasted := book.ParseReference(strings.TrimPrefix(strings.Trim(text, "[]()`"), "id: "))
	if pasted.Prefix.Valid() {
		text = pasted.Text
	}
	found, err := v.service.Find(v.ctx, in, text, v.archived)
	if err != nil || v.archived || in.Selected != "" {
		return found, err
	}
	hidden, err := v.service.CountInArchivedBooks(v.ctx, text)
	found.Hidden += hidden
	return found, err
}

func unknownNumber(text string, hits []service.Found) string {
	isNumber := strings.IndexAny(text, "#§") == 0 && book.ParseReference(text).Number != ""
	if !isNumber || slices.ContainsFunc(hits, func(h service.Found) bool { return h.Reason == service.ByReference }) {
		return ""
	}
	return text
}

func (v *visit) hitRows(hits []service.Found, text string) (rows []hitRow) {
	for i, h := range hits {
		row := hitRow{item: v.item(h.Book, h.Node), Book: h.Book.Head(), Trail: v.trail(h.Book, h.Node), Snippet: snippetOf(h, text)}
		row.FirstLiteral = i > 0 && h.Reason == service.BySubstring && hits[i-1].Reason != service.BySubstring
		if h.ByMeaning {
			row.Markers = append(row.Markers, marker{"meaning", "by meaning"})
		}
		rows = append(rows, row)
	}
	return rows
}
