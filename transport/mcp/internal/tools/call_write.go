package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// writeOptions are the terms of one write.
type writeOptions struct {
	nodeWriteArgs
	dryRun bool
	// refs may tell the book, as in slug.
	refs []string
}

// at gives the terms of a write that concerns the referenced nodes.
func (a nodeWriteArgs) at(refs ...string) writeOptions {
	return writeOptions{nodeWriteArgs: a, refs: refs}
}

// whole gives the terms of a write that names no node.
func (a writeArgs) whole() writeOptions { return nodeWriteArgs{writeArgs: a}.at() }

// dry makes the write a dry run if dryRun is set.
func (o writeOptions) dry(dryRun bool) writeOptions {
	o.dryRun = dryRun
	return o
}

func (c *call) actor(by string) book.Actor {
	return book.Actor{Name: cmp.Or(strings.TrimSpace(by), c.caller.Name), Guarded: !c.caller.Person}
}

// write edits the book that the call means, and ends the result with the book's
// version. edit may run twice: see service.Service.Write.
func (c *call) write(o writeOptions, edit func(*service.Tx) error) (service.Written, error) {
	slug, err := c.slug(o.Book, o.refs...)
	if err != nil {
		return service.Written{}, err
	}
	w := service.Write{Slug: slug, Tool: c.tool, Actor: c.actor(o.By), IfVersion: o.IfVersion, DryRun: o.dryRun}
	written, err := c.Service.Write(c.ctx, w, edit)
	if err == nil {
		c.endWithVersion(slug, written.Version)
	}
	return written, err
}

func (c *call) endWithVersion(slug string, version int64) {
	c.out.SetFooter(fmt.Sprintf("(book: %s, version: %d)", slug, version))
}
