package tools

import (
	"path/filepath"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/exchange"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/importing"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/args"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/render"
)

func importTool() call.Tool {
	return call.Define("import", call.ChangesBook,
		"Import a Markdown file or folder, which ADDS to the book (again: updates, keeping edits made here), or a JSON export, which REPLACES the book: nodes that it lacks are deleted. Try dry_run first; undo reverts it.", importBook)
}

type importArgs struct {
	call.WriteArgs
	FilePath       string        `arg:"file_path" doc:"On the server"`
	Content        args.Document `arg:"content" doc:"The text, in place of file_path"`
	Format         string        `arg:"format" enum:"json|markdown" doc:"Default: by name"`
	Parent         string        `arg:"parent" doc:"Markdown: add under this node"`
	Source         string        `arg:"source" text:"exact" doc:"Markdown: name for re-import; default: the file's"`
	SkipUnreadable bool          `arg:"skip_unreadable"`
	NewIDs         bool          `arg:"new_ids" doc:"Give every node a fresh id"`
	Force          bool          `arg:"force" doc:"Accept a subtree export; overwrite edits"`
	DryRun         bool          `arg:"dry_run"`
}

// listedKept bounds the notes that a reply names as kept.
const listedKept = 20

func importBook(c *call.Call, a importArgs) error {
	input, err := a.input(c)
	if err != nil {
		return err
	}
	result, err := importing.Import(c.Ctx, c.Service, c.Markdown, importing.Request{
		Input: input, Book: c.Choice(a.Book), Format: exchange.Format(a.Format), Parent: a.Parent, Source: a.Source,
		NewIDs: a.NewIDs, Force: a.Force, DryRun: a.DryRun, By: a.By, SkipUnreadable: a.SkipUnreadable,
	})
	if err != nil {
		return err
	}
	c.EndWrite(result.Written)
	c.Out.Print(result.Text(listedKept))
	if len(result.Top) > 0 && !a.DryRun {
		c.Out.Linef("It starts at %s", render.Identified(result.After, result.After.Node(result.Top[0])))
	}
	return nil
}

func (a importArgs) input(c *call.Call) (importing.Input, error) {
	if (a.FilePath == "") == (a.Content == "") {
		return importing.Input{}, fault.Invalid.Errorf("pass either file_path or content")
	}
	if a.FilePath == "" {
		return importing.Input{Text: strings.NewReader(string(a.Content)), Label: "content"}, nil
	}
	if !service.SeesAll(c.Ctx) {
		return importing.Input{}, fault.Forbidden.Errorf("a caller with a list of books reaches no file on the server: send the text inline, as content")
	}
	fullPath, err := c.Disk().FullPath(a.FilePath)
	name := filepath.Base(fullPath)
	folder, entry := filepath.Split(filepath.Clean(a.FilePath))
	if entry != name {
		folder, entry = a.FilePath, "."
	}
	return importing.Input{
		Files: c.Disk().FS(folder), Path: entry, Name: name, Label: book.Quote(a.FilePath), FullPath: filepath.ToSlash(fullPath),
		Exists: func(name string) bool {
			_, err := c.Disk().Stat(filepath.FromSlash(name))
			return err == nil
		},
	}, err
}
