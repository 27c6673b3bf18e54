package call

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// HasTool reports whether a reply may name a tool.
func (c *Call) HasTool(name string) bool { return c.Offers == nil || c.Offers(name) }

// Deliver answers a request with this server's code and tools.
func (c *Call) Deliver(layers service.Layers, r delivery.Request) delivery.Result {
	r.Anchors, r.Offers = c.Anchors, c.Offers
	return c.Service.DeliverFrom(c.Ctx, layers, r)
}

// ProjectFiles places a caller's paths in the project.
func (c *Call) ProjectFiles(paths []string) (files []delivery.File) {
	if c.PlaceFiles != nil && c.Connection.Local {
		return c.PlaceFiles(paths...)
	}
	for _, given := range paths {
		files = append(files, delivery.File{Path: path.Clean(strings.ReplaceAll(given, `\`, "/"))})
	}
	return files
}

func (c *Call) alsoBooks() (slugs []string, err error) {
	if c.AlsoBooks != nil {
		slugs, err = c.AlsoBooks()
	}
	// The server's own layers do not exist for a caller without the right to them.
	slugs = slices.DeleteFunc(slices.Clone(slugs), func(slug string) bool { return !service.Sees(c.Ctx, slug) })
	return append(slugs, c.Connection.Also...), err
}

// partialRulesNotice has a line for each rule whose descendants a write leaves out of injection.
func partialRulesNotice(written service.Written) (lines string) {
	const most, mostTitleChars = 2, 60
	partial := delivery.PartialRules(written.After, written.Changes)
	for _, rule := range partial[:min(most, len(partial))] {
		lines += fmt.Sprintf("Only the own text of %s. %.*s is injected, without %s under it. Set inject=all on it to inject everything.\n",
			written.After.Number(rule.Node.ID), mostTitleChars, book.OneLine(rule.Node.Title), report.Count(rule.LeftOut, "node"))
	}
	if len(partial) > most {
		lines += fmt.Sprintf("The same goes for %s.\n", report.Count(len(partial)-most, "other rule"))
	}
	return lines
}

// otherLayerNotice speaks when an id led a write to a further layer, whose versions are not the default book's.
func (c *Call) otherLayerNotice(o WriteOptions, slug string) string {
	choice := c.Choice(o.Book, o.refs...)
	if name, _ := choice.Name(); name == slug || o.Book != "" { // the usual case, which needs no query
		return ""
	}
	if implied, err := c.Service.ImpliedBook(c.Ctx, choice); implied == slug || err != nil {
		return ""
	}
	return fmt.Sprintf("That node is not in the default book: to undo this, pass book: %q.\n", slug)
}
