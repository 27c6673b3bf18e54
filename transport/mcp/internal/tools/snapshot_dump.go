package tools

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/files"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

type snapshotDumpAllArgs struct {
	exportArgs
	Overwrite bool `arg:"overwrite"`
}

type snapshotDumpArgs struct {
	snapshotDumpAllArgs
	snapshotArg
}

// snapshotDumper exports the snapshots of one book, each known by its index.
type snapshotDumper struct {
	*call.Call
	snapshotDumpAllArgs
	slug      string
	snapshots []service.SnapshotInfo // oldest first
	asReply   bool
}

const lessThanASnapshot = "Write it to a file, or see what differs with snapshot_diff; checklist with subtree_root exports one section of the live book."

func newSnapshotDumper(c *call.Call, a snapshotDumpAllArgs) (d snapshotDumper, err error) {
	d = snapshotDumper{Call: c, snapshotDumpAllArgs: a, asReply: c.AnswersInline(a.Inline)}
	if !d.asReply && a.OutputDir == "" {
		return d, call.ErrNoOutputDir
	}
	if d.slug, err = c.Slug(a.Book); err != nil {
		return d, err
	}
	d.snapshots, err = c.Service.Snapshots(c.Ctx, d.slug)
	return d, err
}

func dumpSnapshot(c *call.Call, a snapshotDumpArgs) error {
	d, err := newSnapshotDumper(c, a.snapshotDumpAllArgs)
	if err != nil {
		return err
	}
	info, err := c.Service.FindSnapshot(c.Ctx, d.slug, a.Timestamp)
	if err != nil {
		return err
	}
	index := slices.IndexFunc(d.snapshots, func(listed service.SnapshotInfo) bool { return listed.At == info.At })
	if index < 0 { // taken between the two questions
		index, d.snapshots = len(d.snapshots), append(d.snapshots, info)
	}
	if d.asReply {
		return c.Inline(lessThanASnapshot, func(w io.Writer) error { return d.writeTo(w, index) })
	}
	path, err := d.save(index)
	if err != nil {
		return err
	}
	c.Out.Print("Snapshot dumped to: " + path)
	return nil
}

func dumpAllSnapshots(c *call.Call, a snapshotDumpAllArgs) error {
	d, err := newSnapshotDumper(c, a)
	switch {
	case err != nil:
		return err
	case len(d.snapshots) == 0:
		c.Out.Print("No snapshots to dump.")
		return nil
	case d.asReply:
		return c.Inline("Ask for one at a time, with snapshot_dump; checklist with subtree_root exports one section of the live book.", d.writeAllTo)
	}
	paths := make([]string, len(d.snapshots))
	for i := range paths {
		if paths[i], err = d.save(i); err != nil {
			return fmt.Errorf("stopped after %d of %d snapshots: %w", i, len(paths), err)
		}
	}
	c.Out.Printf("Dumped %d snapshots to: %s\n\n", len(paths), a.OutputDir)
	for i, path := range paths {
		if !c.Out.Item("- " + path + "\n") {
			c.Out.Linef("… %d more in that folder\n", len(paths)-i)
			break
		}
	}
	return nil
}

// folder names a snapshot's folder by its rank, padded so that names sort.
func (d snapshotDumper) folder(index int) string {
	width := max(2, len(strconv.Itoa(len(d.snapshots))))
	return fmt.Sprintf("v%0*d_%d", width, index+1, int64(d.snapshots[index].At))
}

func snapshotFile(format exchange.Format) string { return "book" + format.Extension() }

func (d snapshotDumper) writeTo(w io.Writer, index int) error {
	b, err := d.Service.OpenSnapshot(d.Ctx, d.slug, d.snapshots[index].At)
	if err != nil {
		return err
	}
	return exchange.Write(w, b, d.format(), exchange.Selection{})
}

func (d snapshotDumper) writeAllTo(w io.Writer) error {
	for i := range d.snapshots {
		if _, err := fmt.Fprintf(w, "==> %s/%s <==\n", d.folder(i), snapshotFile(d.format())); err != nil {
			return err
		}
		if err := d.writeTo(w, i); err != nil {
			return err
		}
		if _, err := io.WriteString(w, "\n"); err != nil {
			return err
		}
	}
	return nil
}

// save writes a snapshot into its folder, and returns the file's path.
func (d snapshotDumper) save(index int) (string, error) {
	disk, folder := d.Disk(), files.Join(d.OutputDir, d.folder(index))
	switch _, err := disk.Stat(folder); {
	case err == nil && !d.Overwrite:
		return "", fault.Conflict.Errorf("%s already exists: pass overwrite: true to replace the dump in it", book.Quote(folder))
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", err
	}
	path := files.Join(folder, snapshotFile(d.format()))
	if err := disk.Write(path, func(w io.Writer) error { return d.writeTo(w, index) }); err != nil {
		return "", err
	}
	other := exchange.JSON
	if d.format() == exchange.JSON {
		other = exchange.Markdown
	}
	return path, disk.Remove(files.Join(folder, snapshotFile(other)))
}
