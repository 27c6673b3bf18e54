package tools

import (
	"cmp"
	"io"
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/files"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

// writesFiles is what the exports are: they change no book, but may replace a file.
const writesFiles = call.Destructive | call.Idempotent

func exportTools() []call.Tool {
	return []call.Tool{
		call.Define("checklist", writesFiles, "Export the book or a subtree as a Markdown checklist (default) or JSON, without archived nodes.", checklist),
		call.Define("dump", writesFiles, "Export the whole book. Use format json for a backup that import reads; the default is Markdown.", dump),
	}
}

// exportArgs are the arguments of every export.
type exportArgs struct {
	call.InBook
	OutputDir string `arg:"output_dir" text:"exact" doc:"On the server"`
	Format    string `arg:"format" enum:"markdown|json"`
	Inline    bool   `arg:"inline" doc:"Reply with the content"`
}

func (a exportArgs) format() exchange.Format {
	return cmp.Or(exchange.Format(a.Format), exchange.Markdown)
}

// exporter returns what writes the selected part of a book in the format asked for.
func (a exportArgs) exporter(b *book.Book, selection exchange.Selection) func(io.Writer) error {
	return func(w io.Writer) error { return exchange.Write(w, b, a.format(), selection) }
}

type dumpArgs struct {
	exportArgs
	Filename string `arg:"filename" text:"exact"`
}

func dump(c *call.Call, a dumpArgs) error {
	b, err := c.Open(a.Book)
	if err != nil {
		return err
	}
	return exportTo(c, "Book dumped to: ", a, b, exchange.Selection{})
}

type checklistArgs struct {
	dumpArgs
	SubtreeRoot         string `arg:"subtree_root"`
	IncludePlaceholders *bool  `arg:"include_placeholders" doc:"Default true"`
	IncludeArchived     bool   `arg:"include_archived"`
}

func checklist(c *call.Call, a checklistArgs) error {
	b, root, err := c.OpenSubtree(a.Book, a.SubtreeRoot)
	if err != nil {
		return err
	}
	a.OutputDir = cmp.Or(a.OutputDir, ".")
	return exportTo(c, "Checklist exported to: ", a.dumpArgs, b, exchange.Selection{
		Root:             root,
		OmitRetired:      !a.IncludeArchived,
		OmitPlaceholders: a.IncludePlaceholders != nil && !*a.IncludePlaceholders,
	})
}

func exportTo(c *call.Call, done string, a dumpArgs, b *book.Book, selection exchange.Selection) error {
	// Markdown under this name could not be imported, and might replace a backup.
	if a.Format == "" && strings.EqualFold(filepath.Ext(a.Filename), exchange.JSON.Extension()) {
		a.Format = string(exchange.JSON)
	}
	if c.AnswersInline(a.Inline) {
		return c.Inline("Export one section, with checklist and subtree_root.", a.exporter(b, selection))
	}
	if a.OutputDir == "" {
		return call.ErrNoOutputDir
	}
	name := cmp.Or(a.Filename, exchange.FileName(b, selection.Root, a.format()))
	if err := files.CheckName(name); err != nil {
		return err
	}
	path := files.Join(a.OutputDir, name)
	if err := c.Disk().Write(path, a.exporter(b, selection)); err != nil {
		return err
	}
	c.WarnOfBrokenFiles(b)
	c.Out.Print(done + path)
	return nil
}
