package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func snapshotTools() []Tool {
	return []Tool{
		define("snapshot_create", ChangesBook, "Save a copy of the whole book, to compare with or restore later.", createSnapshot),
		define("snapshot_list", reads, "List the book's snapshots, newest first.", listSnapshots),
		define("snapshot_restore", ChangesBook|Destructive, "Bring the book back to a snapshot. undo reverts it.", restoreSnapshot),
		define("snapshot_tag", ChangesBook|Idempotent, "Set a snapshot's label.", tagSnapshot),
		define("snapshot_delete", ChangesBook|Destructive, "Delete a snapshot for good.", deleteSnapshot),
		define("snapshot_diff", reads, "Compare a snapshot with another or with the live book, node by node.", diffSnapshots),
		define("snapshot_dump", writesFiles, "Export a snapshot to output_dir/vNN_TIMESTAMP/.", dumpSnapshot),
		define("snapshot_dump_all", writesFiles, "Export every snapshot, as snapshot_dump does.", dumpAllSnapshots),
	}
}

// snapshotArg names one snapshot.
type snapshotArg struct {
	Timestamp string `arg:"timestamp,required" doc:"Or a unique label"`
}

type snapshotCreateArgs struct {
	inBook
	Label string `arg:"label" text:"exact"`
}

func createSnapshot(c *call, a snapshotCreateArgs) error {
	b, err := c.open(a.Book)
	if err != nil {
		return err
	}
	info, err := c.Service.CreateSnapshot(c.ctx, b, a.Label)
	if err != nil {
		return err
	}
	c.out.Printf("Snapshot created: %d (%d bytes)", int64(info.At), info.Bytes)
	if info.Label != "" {
		c.out.Printf(" [label: %s]", info.Label)
	}
	c.endWithVersion(b.Slug(), b.Version().Number)
	return nil
}

type snapshotListArgs struct {
	inBook
	paging
}

func listSnapshots(c *call, a snapshotListArgs) error {
	b, err := c.open(a.Book)
	if err != nil {
		return err
	}
	snapshots, err := c.Service.Snapshots(c.ctx, b.Slug())
	if err != nil {
		return err
	}
	if len(snapshots) == 0 {
		c.out.Printf(`No snapshots for "%s".`, book.OneLine(b.Title()))
		return nil
	}
	slices.Reverse(snapshots)
	c.out.Printf("# Snapshots for \"%s\" (%d snapshots)\n\n", book.OneLine(b.Title()), len(snapshots))
	list(c, a.paging, "snapshots", snapshots, func(place int, info service.SnapshotInfo) string {
		line := fmt.Sprintf("%d. %s — %d (%.1f KB)", place, info.At, int64(info.At), float64(info.Bytes)/1024)
		if info.Label != "" {
			line += " [" + book.OneLine(info.Label) + "]"
		}
		return line + "\n"
	})
	return nil
}

type snapshotRestoreArgs struct {
	writeArgs
	snapshotArg
}

func restoreSnapshot(c *call, a snapshotRestoreArgs) error {
	slug, err := c.slug(a.Book)
	if err != nil {
		return err
	}
	info, err := c.Service.FindSnapshot(c.ctx, slug, a.Timestamp)
	if err != nil {
		return err
	}
	written, err := c.Service.RestoreSnapshot(c.ctx, service.Write{Slug: slug, Tool: c.tool, Actor: c.actor(a.By)}, info.At)
	if err != nil {
		return err
	}
	restored := fmt.Sprintf("Restored from snapshot %d. %d nodes.\n", int64(info.At), written.After.Len())
	c.out.Print(strings.TrimSpace(restored + report.OverLimit(written.Changes)))
	c.endWithVersion(slug, written.Version)
	return nil
}

type snapshotTagArgs struct {
	inBook
	snapshotArg
	Label *string `arg:"label,required"`
}

func tagSnapshot(c *call, a snapshotTagArgs) error {
	b, err := c.open(a.Book)
	if err != nil {
		return err
	}
	info, err := c.Service.TagSnapshot(c.ctx, b.Slug(), a.Timestamp, *a.Label)
	if err != nil {
		return err
	}
	c.out.Printf("Snapshot %d tagged as '%s'", int64(info.At), info.Label)
	c.endWithVersion(b.Slug(), b.Version().Number)
	return nil
}

type snapshotDeleteArgs struct {
	inBook
	snapshotArg
	Force bool `arg:"force" doc:"Needed if it has a label"`
}

func deleteSnapshot(c *call, a snapshotDeleteArgs) error {
	b, err := c.open(a.Book)
	if err != nil {
		return err
	}
	info, err := c.Service.DeleteSnapshot(c.ctx, b.Slug(), a.Timestamp, a.Force)
	if err != nil {
		return err
	}
	c.out.Printf("Deleted snapshot %s of '%s'.", info, b.Slug())
	c.endWithVersion(b.Slug(), b.Version().Number)
	return nil
}
