package web

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/search"
	"github.com/outlinemcp/outline-mcp/transport/web/internal/prose"
)

const (
	hitsPerPage   = 200
	maxQueryChars = 1000
)

type searchPage struct {
	frame
	Groups      []*hitGroup
	Corrections []search.Correction
	// Ranked of Matches nodes with a word of the query are listed by rank.
	Ranked, Matches          int
	Hidden                   int
	ArchivedURL, AllBooksURL string
	Pager                    pager
}

// hitGroup holds one book's hits on this page.
type hitGroup struct {
	Book book.Head
	Hits []hitRow
}

type hitRow struct {
	item
	Trail   []item
	Snippet []piece
	// FirstLiteral marks where the ranked hits end and plain substring matches begin.
	FirstLiteral bool
}

func queryOf(r *http.Request) (string, error) {
	text := strings.TrimSpace(r.URL.Query().Get("q"))
	if chars := utf8.RuneCountInString(text); chars > maxQueryChars {
		return "", fault.Invalid.Errorf("The search has %d characters, over the limit of %d. Shorten it.", chars, maxQueryChars)
	}
	return text, book.CheckText("the search", text)
}

func searchURL(prefix, text string, archived bool) string {
	query := url.Values{"q": {text}}
	if archived {
		query.Set("archived", "1")
	}
	return prefix + "/search?" + query.Encode()
}

func (v *view) searchShelf(w http.ResponseWriter, r *http.Request) error {
	text, err := queryOf(r)
	if err != nil {
		return err
	}
	if query := r.URL.Query(); query.Has("book") {
		if err := book.CheckSlug(query.Get("book")); err != nil {
			return err
		}
		http.Redirect(w, r, searchURL(bookURL(query.Get("book")), text, flag(r, "archived")), http.StatusSeeOther)
		return nil
	}
	var books []*book.Book
	if text != "" {
		err = v.eachBook(r, func(b *book.Book) error {
			books = append(books, b)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return v.search(w, r, frame{Title: "Search all books", Query: text}, books)
}

func (v *view) searchBook(w http.ResponseWriter, r *http.Request) error {
	text, err := queryOf(r)
	if err != nil {
		return err
	}
	b, err := v.open(r)
	if err != nil {
		return err
	}
	if n := b.AtNumber(markedNumber(text)); n != nil {
		http.Redirect(w, r, nodeURL(b.Slug(), n.ID), http.StatusSeeOther)
		return nil
	}
	f := frameOf(b, "", "Search "+book.OneLine(b.Title()))
	f.Query = text
	return v.search(w, r, f, []*book.Book{b})
}

func (v *view) search(w http.ResponseWriter, r *http.Request, f frame, books []*book.Book) error {
	offset, err := offsetOf(r)
	if err != nil {
		return err
	}
	f.Archived = flag(r, "archived")
	page := searchPage{frame: f, ArchivedURL: toggled(r, "archived"), AllBooksURL: searchURL("/ui", f.Query, f.Archived)}
	if f.Query != "" {
		found, err := v.find(r.Context(), books, f.Query, f.Archived)
		if err != nil {
			return err
		}
		page.Groups = v.group(r.Context(), pageOf(found.hits, offset, hitsPerPage), f.Query)
		page.Pager = pagerOf(r, offset, hitsPerPage, len(found.hits))
		page.Hidden, page.Corrections = found.hidden, found.ranking.Corrections
		page.Ranked, page.Matches = len(found.ranking.Hits), found.ranking.Matches
	}
	return render(w, http.StatusOK, "search", page)
}

// group sorts hits by book, in the order of each book's best hit.
func (v *view) group(ctx context.Context, hits []hit, text string) (groups []*hitGroup) {
	byBook := map[string]*hitGroup{}
	literal := map[string]bool{}
	for _, h := range hits {
		slug := h.Book.Slug()
		group := byBook[slug]
		if group == nil {
			group = &hitGroup{Book: h.Book.Head()}
			byBook[slug], groups = group, append(groups, group)
		}
		row := hitRow{item: v.item(ctx, h.Book, h.Node), Trail: trail(h.Book, h.Node), Snippet: h.snippet(text)}
		if h.tier == bySubstring && !literal[slug] {
			literal[slug], row.FirstLiteral = true, len(group.Hits) > 0
		}
		group.Hits = append(group.Hits, row)
	}
	return groups
}

func (h hit) snippet(text string) []piece {
	if h.tier == byRank {
		return pieces(h.Snippet, h.Marks)
	}
	if snippet := book.Snippet(h.Node.Body, text, excerptChars); snippet != "" {
		return pieces(snippet, firstMatch(snippet, text))
	}
	return pieces(prose.Excerpt(h.Node.Body, excerptChars), nil)
}
