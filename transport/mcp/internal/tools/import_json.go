package tools

import (
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func importJSON(c *call, a importArgs) error {
	b, err := c.open(a.Book)
	if err != nil {
		return err
	}
	a.Book = b.Slug() // a shelf number or the selection may name another book once the file is read
	refuse := func(err error) error {
		source := "content"
		if a.FilePath != "" {
			source = book.Quote(a.FilePath)
		}
		return fmt.Errorf("Import of %s failed, and nothing changed: %w", source, err)
	}
	document, err := c.readExport(a, exchange.ReadOptions{NewIDs: a.NewIDs, Nodes: b.Len()})
	if err != nil {
		return refuse(err)
	}
	var report exchange.Report
	written, err := c.write(a.whole().dry(a.DryRun), func(tx *service.Tx) (err error) {
		if report, err = document.Apply(tx.Editor, a.Force); err != nil {
			return refuse(err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.out.Print(report.Text(written.Changes, a.DryRun))
	return nil
}

func (c *call) readExport(a importArgs, options exchange.ReadOptions) (*exchange.Document, error) {
	if a.FilePath == "" {
		return exchange.ReadJSON(strings.NewReader(string(a.Content)), options)
	}
	file, err := c.files().Open(a.FilePath)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, fault.Invalid.Errorf("it is a folder, and a JSON export is one file")
	}
	if err := exchange.CheckFileSize(info.Size()); err != nil {
		return nil, err
	}
	return exchange.ReadJSON(file, options)
}
