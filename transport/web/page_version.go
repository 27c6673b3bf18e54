package web

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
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
	Undo     commands
}

// version shows what one commit changed.
func (v *visit) version() error {
	version, err := strconv.ParseInt(v.r.PathValue("version"), 10, 64)
	if err != nil || version < 1 {
		return fault.Invalid.Errorf("%s is not a version: versions count from 1.", book.Quote(v.r.PathValue("version")))
	}
	node, badNode := v.id("node")
	offset, badOffset := v.offset()
	at, badTime := v.time("at")
	if err := cmp.Or(badNode, badOffset, badTime); err != nil {
		return err
	}
	b, err := v.open()
	if err != nil {
		return err
	}
	latest := b.Version().Number
	if version > latest {
		return fault.NotFound.Errorf("Book '%s' has no version %d: it is at version %d.", b.Slug(), version, latest)
	}
	q := service.HistoryQuery{
		Node: node, FromVersion: version, ToVersion: version, Since: at, Until: at,
		Offset: offset, Limit: changesPerPage, MaxBytes: service.PageBytes,
	}
	events, total, err := v.service.Timeline(v.ctx, b, q)
	if err != nil {
		return err
	}
	page := versionPage{
		frame:  v.bookFrame(b, "history", fmt.Sprintf("Version %d of %s", version, book.OneLine(b.Title()))),
		Number: version, Older: version - 1, Narrowed: node != book.Root, Pager: v.eventPager(q, len(events), total),
	}
	// Deferred rows link to the narrowed page, so that one cannot defer again.
	page.Rows = v.rowsWithDiffs(b, events, page.Narrowed)
	if version < latest {
		page.Newer = version + 1
	}
	if version > 1 {
		if page.Undo, err = v.undoCommand(b, version); err != nil {
			return err
		}
	}
	return render(v.w, http.StatusOK, "version", page)
}
