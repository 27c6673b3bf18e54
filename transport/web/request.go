package web

import (
	"errors"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

func bookURL(slug string) string { return "/ui/book/" + url.PathEscape(slug) }

func nodeURL(slug string, id book.ID) string { return bookURL(slug) + "/node/" + id.String() }

// open returns the book that the path names.
func (v *view) open(r *http.Request) (*book.Book, error) {
	slug := r.PathValue("slug")
	b, err := v.service.Open(r.Context(), slug)
	if errors.Is(err, fault.NotFound) {
		return nil, fault.NotFound.Errorf("There is no book %s on this shelf. It may have been deleted.", book.Quote(slug))
	}
	return b, err
}

func flag(r *http.Request, name string) bool {
	value := r.URL.Query().Get(name)
	return value == "1" || value == "true" || value == "yes"
}

// number reads a parameter that must lie between low and high. Empty is fallback.
func number(r *http.Request, name string, fallback, low, high int) (int, error) {
	text := strings.TrimSpace(r.URL.Query().Get(name))
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < low || n > high {
		return 0, fault.Invalid.Errorf("%s is %s, but must be a whole number from %d to %d.", name, book.Quote(text), low, high)
	}
	return n, nil
}

func offsetOf(r *http.Request) (int, error) { return number(r, "offset", 0, 0, math.MaxInt32/2) }

// with returns this page's address, at its first page, with one parameter set, or dropped for "".
func with(r *http.Request, name, value string) string {
	query := r.URL.Query()
	query.Del("offset")
	query.Set(name, value)
	if value == "" {
		query.Del(name)
	}
	return (&url.URL{Path: r.URL.Path, RawQuery: query.Encode()}).String()
}

// toggled returns this page's address with a flag the other way.
func toggled(r *http.Request, name string) string {
	if flag(r, name) {
		return with(r, name, "")
	}
	return with(r, name, "1")
}

// pager leads through a long list. An address is "" where there is no such page.
type pager struct {
	From, To, Total             int
	First, Previous, Next, Last string
}

func pagerOf(r *http.Request, offset, size, total int) pager {
	at := func(offset int) string {
		if offset <= 0 {
			return with(r, "offset", "")
		}
		return with(r, "offset", strconv.Itoa(offset))
	}
	p := pager{From: offset + 1, To: min(offset+size, total), Total: total}
	last := (total - 1) / size * size
	if offset > 0 {
		p.First, p.Previous = at(0), at(min(offset-size, last))
	}
	if offset+size < total {
		p.Next, p.Last = at(offset+size), at(last)
	}
	return p
}

func pageOf[T any](items []T, offset, size int) []T {
	return items[min(offset, len(items)):min(offset+size, len(items))]
}
