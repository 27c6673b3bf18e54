package tools

import (
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/args"
)

func importTool() Tool {
	return define("import", ChangesBook|Destructive,
		"Import a JSON export, which REPLACES the book: nodes that it lacks are deleted. Try dry_run first; undo reverts it.", importBook)
}

type importArgs struct {
	writeArgs
	FilePath string        `arg:"file_path" doc:"On the server"`
	Content  args.Document `arg:"content" doc:"The text, in place of file_path"`
	NewIDs   bool          `arg:"new_ids" doc:"Give every node a fresh id"`
	Force    bool          `arg:"force" doc:"Accept a subtree export"`
	DryRun   bool          `arg:"dry_run"`
}

// importBook picks the importer of the source's format.
func importBook(c *call, a importArgs) error {
	switch {
	case (a.FilePath == "") == (a.Content == ""):
		return fault.Invalid.Errorf("pass either file_path or content")
	case a.FilePath == "" || strings.EqualFold(filepath.Ext(a.FilePath), ".json"):
		return importJSON(c, a)
	}
	return fault.Invalid.Errorf("cannot tell the format of %s: the name of a JSON export must end in .json", book.Quote(a.FilePath))
}
