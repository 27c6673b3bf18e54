package call

import (
	"fmt"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/secrets"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// WriteOptions are the terms of one write.
type WriteOptions struct {
	NodeWriteArgs
	dryRun bool
	// refs may tell the book, as in slug.
	refs []string
}

// At gives the terms of a write that concerns the referenced nodes.
func (a NodeWriteArgs) At(refs ...string) WriteOptions {
	return WriteOptions{NodeWriteArgs: a, refs: refs}
}

// Dry makes the write a dry run if dryRun is set.
func (o WriteOptions) Dry(dryRun bool) WriteOptions {
	o.dryRun = dryRun
	return o
}

// WriteTo gives the terms of this call's write to a book. The service adds the caller.
func (c *Call) WriteTo(slug, by string) service.Write {
	return service.Write{Slug: slug, Tool: c.toolName, Actor: book.Actor{Name: by}}
}

// Write edits the book that the call means, and ends the result with the book's
// version. edit may run twice: see service.Service.Write.
func (c *Call) Write(o WriteOptions, edit func(*service.Tx) error) (service.Written, error) {
	slug, err := c.Slug(o.Book, o.refs...)
	if err != nil {
		return service.Written{}, err
	}
	w := c.WriteTo(slug, o.By)
	w.IfVersion, w.DryRun = o.IfVersion, o.dryRun
	written, err := c.Service.Write(c.Ctx, w, edit)
	if err == nil {
		c.Out.SetFooter(c.otherLayerNotice(o, slug) + partialRulesNotice(written) + c.TwinsNotice(written.After) + c.closingLines(written))
	}
	return written, err
}

// EndWrite ends the result of a write that did not go through Write.
func (c *Call) EndWrite(written service.Written) {
	c.Out.SetFooter(c.closingLines(written))
}

// closingLines end the result of every write.
func (c *Call) closingLines(written service.Written) string {
	return c.Service.IgnoredNotesWarning(c.Ctx, written) + c.secretsNotice(written) + versionLine(written.After.Slug(), written.Version)
}

// secretsNotice warns of the secrets that a write brings, and keeps them out of the result.
func (c *Call) secretsNotice(written service.Written) string {
	warning := secrets.Warning(written.After, written.Changes)
	if warning == "" {
		return ""
	}
	c.Out.SetFilter(secrets.Mask)
	return warning + "\n"
}

func (c *Call) EndWithVersion(slug string, version int64) {
	c.Out.SetFooter(versionLine(slug, version))
}

func versionLine(slug string, version int64) string {
	return fmt.Sprintf("(book: %s, version: %d)", slug, version)
}
