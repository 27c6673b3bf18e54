package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func undoTool() Tool {
	return define("undo", ChangesBook|Destructive|Daily,
		"Revert one earlier write of any kind, as a new version. Later edits stay; it is refused if one changed the same field.", undo)
}

type undoArgs struct {
	Version int64 `arg:"version,required" min:"1" doc:"From the write's result or book_history"`
	DryRun  bool  `arg:"dry_run"`
	nodeWriteArgs
}

func undo(c *call, a undoArgs) error {
	var undone service.Undone
	written, err := c.write(a.at().dry(a.DryRun), func(tx *service.Tx) (err error) {
		undone, err = tx.Undo(a.Version)
		return err
	})
	if err != nil {
		return err
	}
	commit := fmt.Sprintf("version %d (%s%s at %s)", a.Version, cmp.Or(undone.Tool, "edit"), report.By(undone.Author), undone.At)
	switch {
	case len(written.Changes) == 0:
		c.out.Printf("No change: nothing of %s is left to take back.", commit)
		c.noteLostLinks(written.After, undone.LostLinks)
		return nil
	case a.DryRun:
		c.out.Printf("Dry run: would undo %s with %d change(s):\n", commit, len(written.Changes))
	default:
		c.out.Printf("Undid %s with %d change(s):\n", commit, len(written.Changes))
	}
	if overLimit := report.OverLimit(written.Changes); overLimit != "" {
		c.out.Print(overLimit + "\nChanges:\n") // ahead of a list that the reply bound may cut
	}
	confirm(c, written.Changes, func(change book.Change) string { return reversal(written, change) })
	c.noteLostLinks(written.After, undone.LostLinks)
	if a.DryRun {
		c.out.Linef("Nothing changed.")
	}
	return nil
}

func (c *call) noteLostLinks(b *book.Book, lost []service.LostLink) {
	if len(lost) == 0 {
		return
	}
	c.out.Linef("%s left out, as the target was removed later (undo that removal first to keep them):\n", plural(len(lost), "link"))
	confirm(c, lost, func(l service.LostLink) string {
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
		strings.TrimSuffix(indentLines("  ", shortened(fields, briefChars, seeNodeHistory)), "\n")
}
