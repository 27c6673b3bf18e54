package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/secrets"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func snapshotTools() []call.Tool {
	return []call.Tool{
		call.Define("snapshot_create", call.ChangesBook, "Save a copy of the whole book, to compare with or restore later.", createSnapshot),
		call.Define("snapshot_list", call.Reads, "List the book's snapshots, newest first.", listSnapshots),
		call.Define("snapshot_restore", call.ChangesBook, "Bring the book back to a snapshot. undo reverts it.", restoreSnapshot),
		call.Define("snapshot_tag", call.ChangesBook|call.Destructive|call.Idempotent, "Set a snapshot's label.", tagSnapshot),
		call.Define("snapshot_delete", call.ChangesBook|call.Destructive, "Delete a snapshot for good.", deleteSnapshot),
		call.Define("snapshot_diff", call.Reads, "Compare a snapshot with another or with the live book, node by node.", diffSnapshots),
		call.Define("snapshot_dump", writesFiles, "Export a snapshot to output_dir/vNN_TIMESTAMP/.", dumpSnapshot),
		call.Define("snapshot_dump_all", writesFiles, "Export every snapshot, as snapshot_dump does.", dumpAllSnapshots),
	}
}

// snapshotArg names one snapshot.
type snapshotArg struct {
	Timestamp string `arg:"timestamp,required" doc:"Or a unique label"`
}

type snapshotCreateArgs struct {
	call.InBook
	Label string `arg:"label" text:"exact"`
}

func createSnapshot(c *call.Call, a snapshotCreateArgs) error {
	b, err := c.Open(a.Book)
	if err != nil {
		return err
	}
	info, err := c.Service.CreateSnapshot(c.Ctx, b, a.Label)
	if err != nil {
		return err
	}
	c.WarnOfBrokenFiles(b)
	c.Out.Printf("Snapshot created: %d (%d bytes)", int64(info.At), info.Bytes)
	if info.Label != "" {
		c.Out.Printf(" [label: %s]", secrets.Mask(info.Label))
	}
	warnOfSecretIn(c, info.Label)
	c.EndWithVersion(b.Slug(), b.Version().Number)
	return nil
}

type snapshotListArgs struct {
	call.InBook
	call.Paging
}

func listSnapshots(c *call.Call, a snapshotListArgs) error {
	b, err := c.Open(a.Book)
	if err != nil {
		return err
	}
	snapshots, err := c.Service.Snapshots(c.Ctx, b.Slug())
	if err != nil {
		return err
	}
	if len(snapshots) == 0 {
		c.Out.Printf(`No snapshots for "%s".`, book.OneLine(b.Title()))
		return nil
	}
	slices.Reverse(snapshots)
	c.Out.Printf("# Snapshots for \"%s\" (%d snapshots)\n\n", book.OneLine(b.Title()), len(snapshots))
	render.List(c, a.Paging, "snapshots", snapshots, func(place int, info service.SnapshotInfo) string {
		line := fmt.Sprintf("%d. %s — %d (%.1f KB)", place, info.At, int64(info.At), float64(info.Bytes)/1024)
		if info.Label != "" {
			line += " [" + book.OneLine(info.Label) + "]"
		}
		return line + "\n"
	})
	return nil
}

type snapshotRestoreArgs struct {
	call.WriteArgs
	snapshotArg
}

func restoreSnapshot(c *call.Call, a snapshotRestoreArgs) error {
	slug, err := c.Slug(a.Book)
	if err != nil {
		return err
	}
	info, err := c.Service.FindSnapshot(c.Ctx, slug, a.Timestamp)
	if err != nil {
		return err
	}
	written, err := c.Service.RestoreSnapshot(c.Ctx, c.WriteTo(slug, a.By), info.At)
	if err != nil {
		return err
	}
	restored := fmt.Sprintf("Restored from snapshot %d. %d nodes.\n", int64(info.At), written.After.Len())
	c.Out.Print(strings.TrimSpace(restored + report.OverLimit(written.Changes)))
	c.EndWithVersion(slug, written.Version)
	return nil
}

type snapshotTagArgs struct {
	call.InBook
	snapshotArg
	Label *string `arg:"label,required"`
}

func tagSnapshot(c *call.Call, a snapshotTagArgs) error {
	b, err := c.Open(a.Book)
	if err != nil {
		return err
	}
	info, err := c.Service.TagSnapshot(c.Ctx, b.Slug(), a.Timestamp, *a.Label)
	if err != nil {
		return err
	}
	c.Out.Printf("Snapshot %d tagged as '%s'", int64(info.At), secrets.Mask(info.Label))
	warnOfSecretIn(c, info.Label)
	c.EndWithVersion(b.Slug(), b.Version().Number)
	return nil
}

type snapshotDeleteArgs struct {
	call.InBook
	snapshotArg
	Force bool `arg:"force" doc:"Needed if it has a label"`
}

func deleteSnapshot(c *call.Call, a snapshotDeleteArgs) error {
	b, err := c.Open(a.Book)
	if err != nil {
		return err
	}
	info, err := c.Service.DeleteSnapshot(c.Ctx, b.Slug(), a.Timestamp, a.Force)
	if err != nil {
		return err
	}
	c.Out.Printf("Deleted snapshot %s of '%s'.", info, b.Slug())
	c.EndWithVersion(b.Slug(), b.Version().Number)
	return nil
}

func warnOfSecretIn(c *call.Call, label string) {
	if secrets.Mask(label) != label {
		c.Out.Print("\nWarning: the label looks like a secret. Revoke it if it is real; a person removes it for good with `outline-mcp purge`.")
	}
}
