package web

import (
	"context"
	"errors"
	"maps"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// visit is one request for a page.
type visit struct {
	*view
	w      http.ResponseWriter
	r      *http.Request
	ctx    context.Context
	query  url.Values
	caller service.Caller
	// archived says that the reader asked for what is archived. Every link passes it on.
	archived bool
}

func (v *view) visit(w http.ResponseWriter, r *http.Request) *visit {
	caller, _ := service.CallerOf(r.Context())
	query := r.URL.Query()
	return &visit{v, w, r, r.Context(), query, caller, flag(query, "archived")}
}

// open returns the book that the path names.
func (v *visit) open() (*book.Book, error) { return v.openBook(v.r.PathValue("slug")) }

// openBook answers alike for a book that is missing and one that the reader may not see.
func (v *visit) openBook(slug string) (*book.Book, error) {
	b, err := v.service.Open(v.ctx, slug)
	if errors.Is(err, fault.NotFound) {
		return nil, fault.NotFound.Errorf("There is no such book on this shelf. It may have been deleted.")
	}
	return b, err
}

func flag(query url.Values, name string) bool {
	value := query.Get(name)
	return value == "1" || value == "true" || value == "yes"
}

// number reads a parameter that must lie between low and high. Empty is fallback.
func (v *visit) number(name string, fallback, low, high int) (int, error) {
	text := strings.TrimSpace(v.query.Get(name))
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < low || n > high {
		return 0, fault.Invalid.Errorf("%s is %s, but must be a whole number from %d to %d.", name, book.Quote(text), low, high)
	}
	return n, nil
}

func (v *visit) offset() (int, error) { return v.number("offset", 0, 0, math.MaxInt32/2) }

// id reads a parameter that holds a UUID. Empty is book.Root.
func (v *visit) id(name string) (book.ID, error) {
	if v.query.Get(name) == "" {
		return book.Root, nil
	}
	return book.ParseID(v.query.Get(name))
}

// time reads a parameter that holds a day or an instant. Empty is 0.
func (v *visit) time(name string) (book.Time, error) {
	if v.query.Get(name) == "" {
		return 0, nil
	}
	return book.ParseTime(v.query.Get(name))
}

// text reads a parameter that the reader typed.
func (v *visit) text(name, label string) (string, error) {
	const mostChars = 1000
	text := strings.TrimSpace(v.query.Get(name))
	if chars := len([]rune(text)); chars > mostChars {
		return "", fault.Invalid.Errorf("The %s has %d characters, over the limit of %d. Shorten it.", label, chars, mostChars)
	}
	return text, book.CheckText("the "+label, text)
}

func (v *visit) redirect(address string) error {
	http.Redirect(v.w, v.r, address, http.StatusSeeOther)
	return nil
}

func bookPath(slug string) string { return "/ui/book/" + url.PathEscape(slug) }

// address returns that of another page. query may be nil.
func (v *visit) address(path string, query url.Values) string {
	all := url.Values{}
	if v.archived {
		all.Set("archived", "1")
	}
	maps.Copy(all, query)
	if len(all) == 0 {
		return path
	}
	return path + "?" + all.Encode()
}

func (v *visit) nodeURL(b *book.Book, id book.ID) string {
	return v.address(bookPath(b.Slug())+"/node/"+id.String(), nil)
}

// with returns this page's address, at its first page, with one parameter set, or dropped for "".
func (v *visit) with(name, value string) string {
	query := maps.Clone(v.query)
	query.Del("offset")
	query.Del("here")
	query.Set(name, value)
	if value == "" {
		query.Del(name)
	}
	return (&url.URL{Path: v.r.URL.Path, RawQuery: query.Encode()}).String()
}

// toggled returns this page's address with a flag the other way.
func (v *visit) toggled(name string) string {
	if flag(v.query, name) {
		return v.with(name, "")
	}
	return v.with(name, "1")
}
