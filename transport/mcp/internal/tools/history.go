package tools

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/textdiff"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func historyTools() []call.Tool {
	return []call.Tool{
		call.Define("node_history", call.Reads,
			"Show every change to a node, oldest first, with version, author and diff. A removed node needs its id.", nodeHistory),
		call.Define("book_history", call.Reads, "Show a book's changes, newest first, with the versions that undo takes.", bookHistory),
	}
}

// briefChars bounds the fields of one change in a listing of many nodes' changes.
const briefChars = 1200

const seeNodeHistory = "… (cut; see node_history)\n"

type nodeHistoryArgs struct {
	call.InBook
	NodeID string `arg:"node_id,required"`
	call.FinePaging
}

func nodeHistory(c *call.Call, a nodeHistoryArgs) error {
	b, err := c.Open(a.Book, a.NodeID)
	if err != nil {
		return err
	}
	id, err := c.Service.ResolvePast(c.Ctx, b, a.NodeID)
	if err != nil {
		return err
	}
	title, err := lastTitle(c, b, id)
	if err != nil {
		return err
	}
	heading := func(total int) string { return fmt.Sprintf("# History for \"%s\" (%d entries)\n\n", title, total) }
	entries, total, err := historyEntries(c, b, service.HistoryQuery{Node: id, Offset: a.Offset, Limit: a.Limit}, heading(0), func(e service.Event) string {
		return string(e.Action) + provenance(e.Entry) + "\n" + render.IndentLines("   ", fieldsOf(b, e))
	})
	switch {
	case err != nil:
		return err
	case total == 0:
		c.Out.Printf("No history for \"%s\".", title)
	default:
		c.Out.ResumeAt(a.Resume())
		printHistory(c, heading(total), entries, a.Offset, total)
	}
	return nil
}

// lastTitle returns the title that a node has or last had, else its short id.
func lastTitle(c *call.Call, b *book.Book, id book.ID) (string, error) {
	n := b.Node(id)
	if n == nil {
		page, err := c.Service.History(c.Ctx, b.Slug(), service.HistoryQuery{Node: id, NewestFirst: true, Limit: 1})
		if err != nil || len(page.Entries) == 0 || page.Entries[0].Latest() == nil {
			return id.Short(), err
		}
		n = page.Entries[0].Latest()
	}
	return book.OneLine(n.Title), nil
}

type bookHistoryArgs struct {
	call.InBook
	Since  string `arg:"since" doc:"Date or Unix milliseconds"`
	Until  string `arg:"until"`
	Limit  *int   `arg:"limit" doc:"Default 50; 0 for all"`
	Offset int    `arg:"offset"`
}

func bookHistory(c *call.Call, a bookHistoryArgs) error {
	since, sinceErr := historyBound("since", a.Since)
	until, untilErr := historyBound("until", a.Until)
	if err := cmp.Or(sinceErr, untilErr); err != nil {
		return err
	}
	b, err := c.Open(a.Book)
	if err != nil {
		return err
	}
	q := service.HistoryQuery{Since: since, Until: until, NewestFirst: true, Offset: a.Offset, Limit: *cmp.Or(a.Limit, new(50))}
	title := book.OneLine(b.Title())
	entries, total, err := historyEntries(c, b, q, title, func(e service.Event) string { return bookEntry(b, e) })
	if err != nil {
		return err
	}
	count := fmt.Sprintf("showing %d after the newest %d, of %d in range", len(entries), a.Offset, total)
	switch {
	case total == 0:
		c.Out.Printf("No history for \"%s\" in the requested range.", title)
		return nil
	case len(entries) == total:
		count = fmt.Sprintf("%d entries", total)
	case a.Offset == 0:
		count = fmt.Sprintf("showing newest %d of %d in range", len(entries), total)
	}
	printHistory(c, fmt.Sprintf("# History for \"%s\" (%s)\n\n", title, count), entries, a.Offset, total)
	return nil
}

// historyBound reads since or until. Both are inclusive, so a date alone as
// until means the end of that day. Zero is no bound.
func historyBound(name, text string) (book.Time, error) {
	const secondsDigits, dayMillis = 10, 24 * 60 * 60 * 1000
	text = strings.TrimSpace(text)
	millis, err := strconv.ParseUint(cmp.Or(text, "0"), 10, 63)
	if err == nil && len(text) == secondsDigits {
		return 0, fault.Invalid.Errorf("%s %s looks like Unix seconds: give milliseconds (%s000) or a date", name, text, text)
	}
	if err == nil {
		return book.Time(millis), nil
	}
	bound, err := book.ParseTime(text)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	if name == "until" && !strings.Contains(text, ":") {
		bound += dayMillis - 1
	}
	return bound, nil
}

func bookEntry(b *book.Book, e service.Event) string {
	subject, id, fields := "", "", ""
	switch n := b.Node(e.Node); {
	case e.Node == book.Root:
		if e.SettingsBefore != nil && e.SettingsAfter != nil {
			subject = " " + report.SettingsChange(*e.SettingsBefore, *e.SettingsAfter)
		}
	case n != nil:
		subject = fmt.Sprintf(" node=%s title=\"%s\"", b.Number(n.ID), book.OneLine(n.Title))
	default:
		last := cmp.Or(e.Latest(), &book.Node{Title: "(deleted)"})
		subject, id = fmt.Sprintf(" node=%s title=\"%s\"", e.Node.Short(), book.OneLine(last.Title)), fmt.Sprintf(" (id: %s)", e.Node)
	}
	for _, label := range e.Snapshots {
		subject += " [snapshot: " + book.OneLine(label) + "]"
	}
	if e.Before != nil && e.After != nil {
		fields = render.Shortened(fieldsOf(b, e), briefChars, seeNodeHistory)
	}
	return string(e.Action) + subject + provenance(e.Entry) + id + "\n" + render.IndentLines("   ", fields)
}

// provenance gives " (version 5, node_update by kim)".
func provenance(e service.Entry) string {
	if e.Version == 1 {
		return " (moved in)" // that version's tool and author did not make the change
	}
	return fmt.Sprintf(" (version %d, %s%s)", e.Version, cmp.Or(e.Tool, "edit"), report.By(e.Author))
}

func fieldsOf(b *book.Book, e service.Event) string {
	return report.Comparison{Book: b, Earlier: e.Earlier, Later: e.Later, Context: textdiff.DefaultContext}.Node(e.Before, e.After)
}

// historyEntries formats the entries of a query that fit in the reply beside heading. It reads
// them a few at a time, since each may hold two long bodies.
func historyEntries(c *call.Call, b *book.Book, q service.HistoryQuery, heading string, format func(service.Event) string) (entries []string, total int, err error) {
	const atOnce, countsChars = 100, 100
	room, limit := c.Out.Room()-reply.Chars(heading)-countsChars, q.Limit
	q.MaxBytes = service.PageBytes
	for {
		if q.Limit = atOnce; limit > 0 {
			q.Limit = min(atOnce, limit-len(entries))
		}
		var events []service.Event
		if events, total, err = c.Service.Timeline(c.Ctx, b, q); err != nil {
			return nil, 0, err
		}
		for _, e := range events {
			q.Offset++
			entry := fmt.Sprintf("%d. [%s] %s", q.Offset, e.At, format(e))
			if room -= reply.Chars(entry); room < 0 && len(entries) > 0 {
				return entries, total, nil
			}
			entries = append(entries, entry)
		}
		if len(events) == 0 || q.Offset >= total || len(entries) == limit {
			return entries, total, nil
		}
	}
}

func printHistory(c *call.Call, heading string, entries []string, offset, total int) {
	c.Out.Print(heading)
	next := offset
	for _, entry := range entries {
		if !c.Out.Item(entry) {
			break
		}
		next++
	}
	render.EndPage(c, "entries", offset, next, total)
}
