package web

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

const (
	defaultHistoryLimit = 100
	maxHistoryLimit     = 1000
)

type historyPage struct {
	frame
	// Subject is set when the page shows one node's history.
	Subject *item
	Rows    []historyRow
	MoreURL string
	Pager   pager
}

type historyRow struct {
	service.Entry
	// Item has no URL when the node is no longer in the book, and is empty for
	// a change of settings.
	Item item
	// MovedIn is set for the history of another program, which recorded no author.
	MovedIn bool
	// Fields says what changed, in a few words.
	Fields  string
	DiffURL string
	// Diff is nil when there is nothing to compare, or, with Deferred, too much.
	Diff     []diffLine
	Deferred bool
}

func (v *view) history(w http.ResponseWriter, r *http.Request) error {
	q, err := historyQueryOf(r)
	if err != nil {
		return err
	}
	if q.Limit, err = number(r, "limit", defaultHistoryLimit, 1, maxHistoryLimit); err != nil {
		return err
	}
	b, err := v.open(r)
	if err != nil {
		return err
	}
	q.NewestFirst, q.ToVersion = true, b.Version().Number
	past, err := v.service.History(r.Context(), b.Slug(), q)
	if err != nil {
		return err
	}
	page := historyPage{
		frame: frameOf(b, "history", "History of "+book.OneLine(b.Title())),
		Rows:  historyRows(b, past.Entries), Pager: pagerOf(r, q.Offset, q.Limit, past.Total),
	}
	addDiffs(b, page.Rows)
	if n := b.Node(q.Node); n != nil {
		page.Subject = new(plainItem(b, n))
	} else if q.Node != book.Root && len(page.Rows) > 0 {
		page.Subject = &page.Rows[0].Item
	}
	if q.Offset == 0 && q.Limit < min(past.Total, maxHistoryLimit) {
		page.MoreURL = with(r, "limit", strconv.Itoa(min(max(2*q.Limit, defaultHistoryLimit), maxHistoryLimit)))
	}
	return render(w, http.StatusOK, "history", page)
}

func historyQueryOf(r *http.Request) (q service.HistoryQuery, err error) {
	if node := r.URL.Query().Get("node"); node != "" {
		if q.Node, err = book.ParseID(node); err != nil {
			return q, err
		}
	}
	q.Offset, err = offsetOf(r)
	return q, err
}

func historyRows(b *book.Book, entries []service.Entry) []historyRow {
	rows := make([]historyRow, len(entries))
	for i, e := range entries {
		row := historyRow{Entry: e, DiffURL: entryURL(b.Slug(), e)}
		if row.MovedIn = e.Version == 1; row.MovedIn {
			row.Author = "" // who moved the book in did not make the change
		}
		switch n := b.Node(e.Node); {
		case n != nil:
			row.Item = plainItem(b, n)
		case e.Latest() != nil:
			row.Item = item{Title: book.OneLine(e.Latest().Title), Number: e.Node.Short()}
		case e.Node != book.Root:
			row.Item = item{Title: "(title not recorded)", Number: e.Node.Short()}
		case e.Action != book.ActionBook:
			row.Item = item{Title: "(node not recorded)"}
		}
		if e.SettingsBefore != nil && e.SettingsAfter != nil {
			row.Fields = report.SettingsChange(*e.SettingsBefore, *e.SettingsAfter)
		} else if e.Before != nil && e.After != nil && !selfEvident(e.Action) {
			row.Fields = strings.Join((book.Differing(e.Before, e.After) &^ book.FieldUpdatedAt).Names(), ", ")
		}
		rows[i] = row
	}
	return rows
}

// selfEvident reports whether an action's name already says which field it changes.
func selfEvident(action book.Action) bool {
	return action != book.ActionUpdate && action != book.ActionRestore && action != book.ActionApprove
}

// entryURL is the page of one entry. Version 1 may hold many for one node, moved
// in from another program, which only their times tell apart.
func entryURL(slug string, e service.Entry) string {
	address := bookURL(slug) + "/history/" + strconv.FormatInt(e.Version, 10)
	if e.Node == book.Root {
		return address
	}
	query := url.Values{"node": {e.Node.String()}}
	if e.Version == 1 && e.At > 0 {
		query.Set("at", e.At.String())
	}
	return address + "?" + query.Encode()
}

func addDiffs(b *book.Book, rows []historyRow) {
	budget := listDiffBytes
	for i := range rows {
		if row := &rows[i]; budget.spend(row.Before, row.After) {
			row.compare(b)
		} else {
			row.Deferred = true
		}
	}
}

func (row *historyRow) compare(b *book.Book) {
	comparison := report.Comparison{Book: b, Context: textdiff.DefaultContext}
	row.Diff, row.Deferred = diffLines(comparison.Node(row.Before, row.After)), false
}
