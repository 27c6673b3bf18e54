package web

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const (
	defaultHistoryLimit = 100
	maxHistoryLimit     = 1000
)

type historyPage struct {
	frame
	// Subject is set when the page shows one node's history.
	Subject *item
	Filter  historyFilter
	// Searched is how many entries were looked through for the author, if not all.
	Searched int
	Rows     []historyRow
	MoreURL  string
	Pager    pager
}

// historyFilter fills the form above the list.
type historyFilter struct {
	Node, Since, Until, Author string
	// ClearURL is "" while nothing is filtered out.
	ClearURL string
}

func (v *visit) history() error {
	q, author, err := v.historyQuery()
	if err != nil {
		return err
	}
	b, err := v.open()
	if err != nil {
		return err
	}
	page := historyPage{frame: v.bookFrame(b, "history", "History of "+book.OneLine(b.Title())), Filter: v.historyFilter(b, q, author)}
	var events []service.Event
	var total int
	var cut bool
	if author == "" {
		events, total, err = v.service.Timeline(v.ctx, b, q)
	} else {
		events, total, cut, err = v.service.TimelineBy(v.ctx, b, q, author)
	}
	if err != nil {
		return err
	}
	if cut {
		page.Searched = service.MostSearchedByAuthor
	}
	page.Rows, page.Pager = v.rowsWithDiffs(b, events, false), v.eventPager(q, len(events), total)
	if n := b.Node(q.Node); n != nil {
		page.Subject = new(v.plainItem(b, n))
	} else if q.Node != book.Root && len(page.Rows) > 0 {
		page.Subject = &page.Rows[0].Item
	}
	if q.Offset == 0 && len(events) == q.Limit && q.Limit < min(total, maxHistoryLimit) {
		limit := min(max(2*q.Limit, defaultHistoryLimit), maxHistoryLimit)
		page.MoreURL = v.with("limit", strconv.Itoa(limit)) + "#ui:row-" + strconv.Itoa(q.Limit-1)
	}
	return render(v.w, http.StatusOK, "history", page)
}

func (v *visit) historyQuery() (q service.HistoryQuery, author string, err error) {
	var problems [6]error
	q.Node, problems[0] = v.id("node")
	q.Offset, problems[1] = v.offset()
	q.Limit, problems[2] = v.number("limit", defaultHistoryLimit, 1, maxHistoryLimit)
	q.Since, problems[3] = v.time("since")
	q.Until, problems[4] = v.time("until")
	author, problems[5] = v.text("author", "author")
	if until := v.query.Get("until"); strings.ContainsAny(until, "-/") && !strings.Contains(until, ":") {
		q.Until += book.Time(24*time.Hour/time.Millisecond) - 1 // a day counts whole
	}
	q.NewestFirst, q.MaxBytes = true, service.PageBytes
	return q, author, cmp.Or(problems[:]...)
}

func (v *visit) historyFilter(b *book.Book, q service.HistoryQuery, author string) historyFilter {
	day := func(t book.Time) string {
		if t == 0 {
			return ""
		}
		return t.UTC().Format(time.DateOnly)
	}
	f := historyFilter{Node: v.query.Get("node"), Since: day(q.Since), Until: day(q.Until), Author: author}
	switch {
	case f.Since+f.Until+author == "":
	case q.Node != book.Root:
		f.ClearURL = v.historyURL(b, q.Node)
	default:
		f.ClearURL = v.address(bookPath(b.Slug())+"/history", nil)
	}
	return f
}

// eventPager allows for a page that ended early because its entries are large.
func (v *visit) eventPager(q service.HistoryQuery, shown, total int) pager {
	if shown > 0 && q.Offset+shown < total {
		return v.pager(q.Offset, shown, total)
	}
	return v.pager(q.Offset, q.Limit, total)
}
