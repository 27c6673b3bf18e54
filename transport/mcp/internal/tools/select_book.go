package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

func selectBookTool() call.Tool {
	return call.Define("select_book", call.Reads|call.Daily,
		"Selects a book and returns its table of contents and its injected rules. Follow those rules. Not needed if they were given to you at the start.", selectBook)
}

type selectBookArgs struct {
	Book   string `arg:"book" doc:"Slug or shelf number; default: the project's book"`
	Quiet  bool   `arg:"quiet" doc:"Leave out the table of contents"`
	Budget int    `arg:"budget" min:"1" doc:"Most characters to return"`
}

func selectBook(c *call.Call, a selectBookArgs) error {
	layers, err := layersToSelect(c, a.Book)
	if err != nil {
		return err
	}
	request := delivery.Request{
		Moment: delivery.Start, Layout: delivery.Full, Budget: min(cmp.Or(a.Budget, c.Out.Bound()), c.Out.Bound()), Characters: true,
	}
	if a.Quiet {
		request.Layout = delivery.RulesOnly
	}
	if !layers.NoDefault {
		request.Opening = selectionLines(c, layers.Books[0])
	}
	c.Out.Print(c.Deliver(layers, request).Text)
	return nil
}

// layersToSelect returns the layers as they are once the named book is selected.
func layersToSelect(c *call.Call, named string) (service.Layers, error) {
	if named == "" || c.Connection.Browsing {
		return c.Service.NeedLayers(c.Ctx, c.Choice(named))
	}
	b, err := c.Open(named)
	if err != nil {
		return service.Layers{}, err
	}
	choice := c.Choice("")
	choice.Selected = b.Slug()
	return c.Service.NeedLayers(c.Ctx, choice)
}

func selectionLines(c *call.Call, b *book.Book) string {
	if c.Connection.Browsing {
		return "Book: " + delivery.Name(b)
	}
	label := "Selected: "
	if c.NoSelection {
		label = "Book: "
	}
	return strings.TrimSuffix(label+delivery.Name(b)+"\n"+selectOrAdvise(c, b.Slug()), "\n")
}

// selectOrAdvise selects a book, or returns what a caller that cannot select must do instead.
func selectOrAdvise(c *call.Call, slug string) (advice string) {
	if c.Selects() {
		c.Connection.Selection.Set(slug)
		return ""
	}
	if current, _ := c.ImpliedSlug(); c.NoSelection && current == slug { // with a broken default, too, the book must be passed
		return "It is the default book."
	}
	return fmt.Sprintf("This connection keeps no selection: pass book: %q with each call.", slug)
}
