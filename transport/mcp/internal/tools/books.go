package tools

import (
	"cmp"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

func bookTools() []Tool {
	return []Tool{
		define("init", ChangesBook|Daily, "Create a book and select it. Keep one book per project or subject.", initBook),
		define("book_update", ChangesBook|Idempotent,
			"Change a book's title or depth limit, or archive it. An archived book is hidden from shelf and injects nothing.", updateBook),
		define("book_delete", ChangesBook|Destructive,
			"Delete a book with its history and snapshots. This cannot be undone; archiving with book_update can.", deleteBook),
	}
}

type initArgs struct {
	Slug     string  `arg:"slug,required" doc:"Letters, digits, _ and -"`
	Title    *string `arg:"title,required"`
	MaxDepth int     `arg:"max_depth" min:"1" max:"64" doc:"Default 4"`
	By       string  `arg:"by" text:"exact" doc:"Author"`
}

func initBook(c *call, a initArgs) error {
	b, err := book.New(a.Slug, *a.Title, cmp.Or(a.MaxDepth, book.DefaultDepth))
	if err != nil {
		return err
	}
	if err := c.Service.Create(c.ctx, service.Write{Tool: c.tool, Actor: c.actor(a.By)}, b); err != nil {
		return err
	}
	c.out.Printf("Created book: '%s' (slug: %s, max_depth: %d). ", b.Title(), b.Slug(), b.Head().MaxDepth)
	c.out.Print(cmp.Or(c.selectBook(b.Slug()), "Auto-selected."))
	c.endWithVersion(b.Slug(), b.Version().Number)
	return nil
}

type bookUpdateArgs struct {
	Slug     string  `arg:"slug,required"`
	Title    *string `arg:"title"`
	MaxDepth int     `arg:"max_depth" min:"1" max:"64"`
	Archived *bool   `arg:"archived"`
	By       string  `arg:"by" text:"exact" doc:"Author"`
}

func updateBook(c *call, a bookUpdateArgs) error {
	if a.Title == nil && a.MaxDepth == 0 && a.Archived == nil {
		return fault.Invalid.Errorf("nothing to change: pass title, max_depth or archived")
	}
	w := service.Write{Slug: a.Slug, Tool: c.tool, Actor: c.actor(a.By)}
	written, err := c.Service.Write(c.ctx, w, func(tx *service.Tx) error {
		settings := tx.Book().Head().Settings
		settings.Title = *cmp.Or(a.Title, &settings.Title)
		settings.MaxDepth = cmp.Or(a.MaxDepth, settings.MaxDepth)
		settings.Archived = *cmp.Or(a.Archived, &settings.Archived)
		return tx.Configure(settings)
	})
	if err != nil {
		return err
	}
	if before, after := written.Before.Head().Settings, written.After.Head().Settings; before == after {
		c.out.Printf("No change: title %q, max_depth %d, archived %t.", after.Title, after.MaxDepth, after.Archived)
	} else {
		c.out.Printf("Updated book '%s': %s.", a.Slug, report.SettingsChange(before, after))
	}
	c.endWithVersion(a.Slug, written.Version)
	return nil
}

type bookDeleteArgs struct {
	Slug   string `arg:"slug,required"`
	Force  bool   `arg:"force" doc:"Needed unless the book is empty"`
	DryRun bool   `arg:"dry_run"`
}

func deleteBook(c *call, a bookDeleteArgs) error {
	usage, err := c.Service.Delete(c.ctx, service.Write{Slug: a.Slug, Actor: c.actor(""), DryRun: a.DryRun}, a.Force)
	if err != nil {
		return err
	}
	c.endWithVersion(a.Slug, usage.Version.Number)
	if a.DryRun {
		c.out.Printf("Dry run: would delete '%s': %s. Nothing changed.", a.Slug, usage)
		return nil
	}
	c.out.Printf("Deleted book '%s': %s.", a.Slug, usage)
	if c.selected() == a.Slug {
		c.caller.Selection.Set("")
		c.out.Print(" Your selection was cleared.")
	}
	return nil
}
