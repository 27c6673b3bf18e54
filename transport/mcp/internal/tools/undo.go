package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func undoTool() call.Tool {
	return call.Define("undo", call.ChangesBook|call.Daily,
		"Revert one earlier write of any kind, as a new version. Later edits stay; it is refused if one changed the same field.", undo)
}

type undoArgs struct {
	Version int64 `arg:"version,required" min:"1" doc:"From the write's result"`
	DryRun  bool  `arg:"dry_run"`
	call.NodeWriteArgs
}

func undo(c *call.Call, a undoArgs) error {
	var undone service.Undone
	written, err := c.Write(a.At().Dry(a.DryRun), func(tx *service.Tx) (err error) {
		undone, err = tx.Undo(a.Version)
		return err
	})
	if err != nil {
		return err
	}
	commit := fmt.Sprintf("version %d (%s%s at %s)", a.Version, cmp.Or(undone.Tool, "edit"), report.By(undone.Author), undone.At)
	switch {
	case len(written.Changes) == 0:
		c.Out.Printf("No change: nothing of %s is left to take back.", commit)
		noteLostLinks(c, written.After, undone.LostLinks)
		return nil
	case a.DryRun:
		c.Out.Printf("Dry run: would undo %s with %s:\n", commit, report.Count(len(written.Changes), "change"))
	default:
		c.Out.Printf("Undid %s with %s:\n", commit, report.Count(len(written.Changes), "change"))
	}
	if overLimit := report.OverLimit(written.Changes); overLimit != "" {
		c.Out.Print(overLimit + "\nChanges:\n") // ahead of a list that the reply bound may cut
	}
	render.Confirm(c, written.Changes, func(change book.Change) string { return reversal(written, change) })
	noteLostLinks(c, written.After, undone.LostLinks)
	if a.DryRun {
		c.Out.Linef("Nothing changed.")
	}
	return nil
}

func noteLostLinks(c *call.Call, b *book.Book, lost []service.LostLink) {
	if len(lost) == 0 {
		return
	}
	c.Out.Linef("%s left out, as the target was removed later (undo that removal first to keep them):\n", report.Count(len(lost), "link"))
	render.Confirm(c, lost, func(l service.LostLink) string {
		return fmt.Sprintf("- %s —%s→ %s", report.Endpoint(b, l.From), l.Rel, l.Target)
	})
}

func reversal(written service.Written, change book.Change) string {
	switch {
	case change.Action == book.ActionBook:
		return "- book: " + report.SettingsChange(*change.SettingsBefore, *change.SettingsAfter)
	case change.After == nil:
		return "- remove " + report.Endpoint(written.Before, change.Node)
	case change.Before == nil:
		return "- bring back " + report.Endpoint(written.After, change.Node)
	}
	fields := fieldsOf(written.After, service.Event{Entry: service.Entry{Change: change}, Earlier: written.Before, Later: written.After})
	return "- revert " + report.Endpoint(written.After, change.Node) + "\n" +
		strings.TrimSuffix(render.IndentLines("  ", render.Shortened(fields, briefChars, seeNodeHistory)), "\n")
}
