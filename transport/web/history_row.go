package web

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

type historyRow struct {
	service.Event
	// Item has no URL when the node is no longer in the book, and is empty for
	// a change of settings.
	Item item
	// MovedIn is set for the history of another program, which recorded no author.
	MovedIn bool
	Undo    bool
	// Fields says what changed, in a few words.
	Fields  string
	DiffURL string
	// Diff is nil when there is nothing to compare, or, with Deferred, too much.
	Diff     []diffLine
	Deferred bool
}

func (v *visit) historyRow(b *book.Book, e service.Event) historyRow {
	row := historyRow{Event: e, DiffURL: v.entryURL(b, e.Entry), MovedIn: e.Version == 1, Undo: e.Tool == "undo"}
	if row.MovedIn {
		row.Author = "" // who moved the book in did not make the change
	}
	switch n := b.Node(e.Node); {
	case n != nil:
		row.Item = v.plainItem(b, n)
	case e.Latest() != nil:
		row.Item = item{Title: titleOf(e.Latest()), Number: e.Node.Short()}
	case e.Node != book.Root:
		row.Item = item{Title: "(title not recorded)", Number: e.Node.Short()}
	case e.Action != book.ActionBook:
		row.Item = item{Title: "(node not recorded)"}
	}
	switch {
	case e.SettingsBefore != nil && e.SettingsAfter != nil:
		row.Fields = report.SettingsChange(*e.SettingsBefore, *e.SettingsAfter)
	case e.Action == book.ActionMove && e.Earlier != nil:
		row.Fields = e.Earlier.Number(e.Node) + " → " + e.Later.Number(e.Node)
	case e.Before != nil && e.After != nil && !selfEvident(e.Action):
		row.Fields = changedFields(e.Before, e.After)
	}
	return row
}

func changedFields(before, after *book.Node) string {
	names := (book.Differing(before, after) &^ book.FieldUpdatedAt).Names()
	if at := slices.Index(names, "status"); at >= 0 {
		names[at] = fmt.Sprintf("%s → %s", before.Status, after.Status)
	}
	return strings.Join(names, ", ")
}

// selfEvident reports whether an action's name already says which field it changes.
func selfEvident(action book.Action) bool {
	return action != book.ActionUpdate && action != book.ActionRestore && action != book.ActionApprove
}

func (v *visit) historyURL(b *book.Book, id book.ID) string {
	return v.address(bookPath(b.Slug())+"/history", url.Values{"node": {id.String()}})
}

// entryURL is the page of one entry. Version 1 may hold many for one node, moved
// in from another program, which only their times tell apart.
func (v *visit) entryURL(b *book.Book, e service.Entry) string {
	query := url.Values{}
	if e.Node != book.Root {
		query.Set("node", e.Node.String())
	}
	if e.Node != book.Root && e.Version == 1 && e.At > 0 {
		query.Set("at", e.At.String())
	}
	return v.address(bookPath(b.Slug())+"/history/"+strconv.FormatInt(e.Version, 10), query)
}

// rowsWithDiffs compares as many events as the budget of a list allows, or with all each one.
func (v *visit) rowsWithDiffs(b *book.Book, events []service.Event, all bool) (rows []historyRow) {
	budget, removed := listDiffBytes, v.removedTitles(b, events)
	for _, e := range events {
		row := v.historyRow(b, e)
		row.Deferred = !all && !budget.spend(e.Before, e.After)
		if !row.Deferred {
			comparison := report.Comparison{Book: b, Earlier: e.Earlier, Later: e.Later, Removed: removed, Context: textdiff.DefaultContext}
			row.Diff = diffLines(comparison.Lines(e.Before, e.After))
		}
		rows = append(rows, row)
	}
	return rows
}

type titleFinder func(book.ID) string

func (find titleFinder) Title(id book.ID) string { return find(id) }

// removedTitles finds the titles of nodes that have left the book: among the
// events, and for a few more in the store. It gives "" for the rest.
func (v *visit) removedTitles(b *book.Book, events []service.Event) titleFinder {
	titles, lookups := map[book.ID]string{}, 25
	for _, e := range events {
		if e.Before != nil && e.After == nil {
			titles[e.Node] = e.Before.Title
		}
	}
	return func(id book.ID) string {
		if title, known := titles[id]; known || lookups == 0 {
			return title
		}
		lookups--
		titles[id] = ""
		last, err := v.service.History(v.ctx, b.Slug(), service.HistoryQuery{Node: id, NewestFirst: true, Limit: 1, PlacesOnly: true})
		if err == nil && len(last.Entries) > 0 && last.Entries[0].Latest() != nil {
			titles[id] = last.Entries[0].Latest().Title
		}
		return titles[id]
	}
}
