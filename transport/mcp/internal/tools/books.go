package tools

import (
	"cmp"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

func bookTools() []call.Tool {
	return []call.Tool{
		call.Define("init", call.ChangesBook|call.Daily, "Create a book and select it. Keep one book per project or subject.", initBook),
		call.Define("book_update", call.ChangesBook|call.Idempotent,
			"Change a book's title or depth limit, or archive it. An archived book is hidden from shelf and injects nothing.", updateBook),
		call.Define("book_delete", call.ChangesBook|call.Destructive,
			"Delete a book with its history and snapshots. This cannot be undone; archiving with book_update can.", deleteBook),
	}
}

type initArgs struct {
	Slug     string  `arg:"slug,required" doc:"Letters, digits, _ and -"`
	Title    *string `arg:"title,required"`
	MaxDepth int     `arg:"max_depth" min:"1" max:"64" doc:"Default 4"`
	By       string  `arg:"by" text:"exact" doc:"Author"`
}

func initBook(c *call.Call, a initArgs) error {
	b, err := book.New(a.Slug, *a.Title, cmp.Or(a.MaxDepth, book.DefaultDepth))
	if err != nil {
		return err
	}
	if err := c.Service.Create(c.Ctx, c.WriteTo(b.Slug(), a.By), b); err != nil {
		return err
	}
	c.Out.Printf("Created book: '%s' (slug: %s, max_depth: %d). ", b.Title(), b.Slug(), b.Head().MaxDepth)
	c.Out.Print(cmp.Or(selectOrAdvise(c, b.Slug()), "Auto-selected."))
	titled := book.Change{SettingsAfter: new(b.Head().Settings)}
	c.EndWrite(service.Written{After: b, Changes: []book.Change{titled}, Version: b.Version().Number})
	return nil
}

type bookUpdateArgs struct {
	Slug        string  `arg:"slug,required"`
	Title       *string `arg:"title"`
	MaxDepth    int     `arg:"max_depth" min:"1" max:"64"`
	Archived    *bool   `arg:"archived"`
	ReviewRules *bool   `arg:"review_rules" doc:"A model's changes to rules wait for a person, who alone can turn this off"`
	By          string  `arg:"by" text:"exact" doc:"Author"`
}

func updateBook(c *call.Call, a bookUpdateArgs) error {
	if a.Title == nil && a.MaxDepth == 0 && a.Archived == nil && a.ReviewRules == nil {
		return fault.Invalid.Errorf("nothing to change: pass title, max_depth, archived or review_rules")
	}
	written, err := c.Service.Write(c.Ctx, c.WriteTo(a.Slug, a.By), func(tx *service.Tx) error {
		settings := tx.Book().Head().Settings
		settings.Title = *cmp.Or(a.Title, &settings.Title)
		settings.MaxDepth = cmp.Or(a.MaxDepth, settings.MaxDepth)
		settings.Archived = *cmp.Or(a.Archived, &settings.Archived)
		settings.ReviewRules = *cmp.Or(a.ReviewRules, &settings.ReviewRules)
		return tx.Configure(settings)
	})
	if err != nil {
		return err
	}
	if before, after := written.Before.Head().Settings, written.After.Head().Settings; before == after {
		c.Out.Printf("No change: title %q, max_depth %d, archived %t, review_rules %t.", after.Title, after.MaxDepth, after.Archived, after.ReviewRules)
	} else {
		c.Out.Printf("Updated book '%s': %s.", a.Slug, report.SettingsChange(before, after))
	}
	c.EndWrite(written)
	return nil
}

type bookDeleteArgs struct {
	Slug   string `arg:"slug,required"`
	Force  bool   `arg:"force" doc:"Needed unless the book is empty"`
	DryRun bool   `arg:"dry_run"`
}

func deleteBook(c *call.Call, a bookDeleteArgs) error {
	usage, err := c.Service.Delete(c.Ctx, service.Write{Slug: a.Slug, DryRun: a.DryRun}, a.Force)
	if err != nil {
		return err
	}
	c.EndWithVersion(a.Slug, usage.Version.Number)
	if a.DryRun {
		c.Out.Printf("Dry run: would delete '%s': %s. Nothing changed.", a.Slug, usage)
		return nil
	}
	c.Out.Printf("Deleted book '%s': %s.", a.Slug, usage)
	if c.Selected() == a.Slug {
		c.Connection.Selection.Set("")
		c.Out.Print(" Your selection was cleared.")
	}
	return nil
}
