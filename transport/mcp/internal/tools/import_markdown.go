package tools

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/core/service"
)

const listedKept = 20

func importMarkdown(c *call, a importArgs) error {
	switch {
	case c.Markdown == nil:
		return fault.Invalid.Errorf("this server was built without a Markdown reader: import JSON")
	case a.NewIDs:
		return fault.Invalid.Errorf("new_ids is for JSON; to import Markdown a second time as new nodes, pass another source name")
	}
	b, err := c.open(a.Book, a.Parent)
	if err != nil {
		return err
	}
	a.Book = b.Slug() // a shelf number or the selection may name another book once the files are read
	refuse := func(err error) error { return fmt.Errorf("The import failed, and nothing changed: %w", err) }
	source, err := c.readMarkdown(a)
	if err != nil {
		return refuse(err)
	}
	var report mdimport.Report
	written, err := c.write(a.whole().dry(a.DryRun), func(tx *service.Tx) error {
		parent, err := orRoot(a.Parent, tx.Resolve)
		if err != nil {
			return err
		}
		if report, err = mdimport.Merge(tx.Editor, source, mdimport.Options{Parent: parent, Force: a.Force}); err != nil {
			return refuse(err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.out.Print(report.Text(written.After, written.Changes, a.DryRun, listedKept))
	if len(report.Top) > 0 && !a.DryRun {
		first := written.After.Node(report.Top[0])
		c.out.Linef("It starts at %s. %s (id: %s)", written.After.Number(first.ID), book.OneLine(first.Title), first.ID)
	}
	return nil
}

func (c *call) readMarkdown(a importArgs) (*mdimport.Source, error) {
	if a.FilePath == "" {
		return c.Markdown.ReadText(a.Source, string(a.Content))
	}
	name, err := c.files().Name(a.FilePath)
	if err != nil {
		return nil, err
	}
	folder, entry := filepath.Split(filepath.Clean(a.FilePath))
	if entry != name {
		folder, entry = a.FilePath, "."
	}
	return c.Markdown.ReadPath(c.ctx, c.files().FS(folder), entry, mdimport.ReadOptions{Name: cmp.Or(a.Source, name), MaxBytes: exchange.MaxFileBytes})
}
