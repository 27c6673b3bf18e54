package tools

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/args"
)

func importTool() Tool {
	return define("import", ChangesBook|Destructive,
		"Import a Markdown file or folder, which ADDS to the book (again: updates, keeping edits made here), or a JSON export, which REPLACES the book: nodes that it lacks are deleted. Try dry_run first; undo reverts it.", importBook)
}

type importArgs struct {
	writeArgs
	FilePath string        `arg:"file_path" doc:"On the server"`
	Content  args.Document `arg:"content" doc:"The text, in place of file_path"`
	Format   string        `arg:"format" enum:"json|markdown" doc:"Default: by name"`
	Parent   string        `arg:"parent" doc:"Markdown: add under this node"`
	Source   string        `arg:"source" text:"exact" doc:"Markdown: name for re-import; default: the file's"`
	NewIDs   bool          `arg:"new_ids" doc:"Give every node a fresh id"`
	Force    bool          `arg:"force" doc:"Accept a subtree export; overwrite edits"`
	DryRun   bool          `arg:"dry_run"`
}

// importBook picks the importer of the source's format.
func importBook(c *call, a importArgs) error {
	if (a.FilePath == "") == (a.Content == "") {
		return fault.Invalid.Errorf("pass either file_path or content")
	}
	format, err := c.importFormat(a)
	switch {
	case err != nil:
		return err
	case format == exchange.Markdown:
		return importMarkdown(c, a)
	case a.Parent != "" || a.Source != "":
		return fault.Invalid.Errorf("parent and source are for format markdown; a JSON import replaces the whole book")
	}
	return importJSON(c, a)
}

func (c *call) importFormat(a importArgs) (exchange.Format, error) {
	switch {
	case a.Format != "":
		return exchange.Format(a.Format), nil
	case mdimport.IsMarkdown(cmp.Or(a.FilePath, a.Source)):
		return exchange.Markdown, nil
	case a.FilePath == "" && !strings.HasPrefix(strings.TrimLeft(string(a.Content), "\ufeff \t\r\n"), "{"):
		return "", fault.Invalid.Errorf(`content is no JSON export, which starts with "{": for Markdown, pass format: "markdown"`)
	case a.FilePath == "" || strings.EqualFold(filepath.Ext(a.FilePath), ".json"):
		return exchange.JSON, nil
	}
	if info, err := c.files().Stat(a.FilePath); err != nil || info.IsDir() {
		return exchange.Markdown, err
	}
	return "", fault.Invalid.Errorf("cannot tell the format of %s: pass format, or end its name in .json, .md or .mdc", book.Quote(a.FilePath))
}
