package web

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

const changesPerPage = 100

type versionPage struct {
	frame
	// Older and Newer are 0 where there is no such version.
	Number, Older, Newer int64
	// Narrowed is set when the page shows one node's part of the version.
	Narrowed bool
	Rows     []historyRow
	Pager    pager
}

// version shows what one commit changed.
func (v *view) version(w http.ResponseWriter, r *http.Request) error {
	version, err := strconv.ParseInt(r.PathValue("version"), 10, 64)
	if err != nil || version < 1 {
		return fault.Invalid.Errorf("%s is not a version: versions count from 1.", book.Quote(r.PathValue("version")))
	}
	q, err := historyQueryOf(r)
	if err != nil {
		return err
	}
	if at := r.URL.Query().Get("at"); at != "" {
		if q.Since, err = book.ParseTime(at); err != nil {
			return err
		}
	}
	b, err := v.open(r)
	if err != nil {
		return err
	}
	latest := b.Version().Number
	if version > latest {
		return fault.NotFound.Errorf("Book '%s' has no version %d: it is at version %d.", b.Slug(), version, latest)
	}
	q.FromVersion, q.ToVersion, q.Until, q.Limit = version, version, q.Since, changesPerPage
	past, err := v.service.History(r.Context(), b.Slug(), q)
	if err != nil {
		return err
	}
	page := versionPage{
		frame:  frameOf(b, "history", fmt.Sprintf("Version %d of %s", version, book.OneLine(b.Title()))),
		Number: version, Older: version - 1, Narrowed: q.Node != book.Root,
		Rows: historyRows(b, past.Entries), Pager: pagerOf(r, q.Offset, changesPerPage, past.Total),
	}
	if version < latest {
		page.Newer = version + 1
	}
	addDiffs(b, page.Rows)
	for i := range page.Rows {
		// Deferred rows link to the narrowed page, so that one cannot defer again.
		if row := &page.Rows[i]; row.Deferred && page.Narrowed {
			row.compare(b)
		}
	}
	return render(w, http.StatusOK, "version", page)
}
