package tools

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// slug decides which book a call means: the one it names, that of an
// outline:SLUG/UUID among refs, the selected one, or a default.
func (c *call) slug(named string, refs ...string) (string, error) {
	for _, ref := range refs {
		if named == "" && strings.Contains(ref, "outline:") {
			named = book.ParseReference(ref).Slug
		}
	}
	if named != "" {
		return c.Service.SlugOf(c.ctx, named)
	}
	slug, err := c.impliedSlug()
	if slug != "" || err != nil {
		return slug, err
	}
	books, err := c.Service.Shelf(c.ctx)
	if err != nil {
		return "", err
	}
	next := "Pass book, or call select_book."
	if c.caller.Selection == nil {
		next = "Pass book with each call."
	}
	return "", fault.Invalid.Errorf("No book selected. %s %s", next, service.ListSlugs(books))
}

// impliedSlug returns the book of a call that names none, or "".
func (c *call) impliedSlug() (slug string, err error) {
	if slug = c.selected(); slug != "" {
		return slug, nil
	}
	if slug = c.caller.Book; slug == "" && c.DefaultBook != nil {
		slug, err = c.DefaultBook()
	}
	if slug == "" || err != nil {
		return "", err
	}
	return c.Service.SlugOf(c.ctx, slug)
}

func (c *call) selected() string {
	if c.caller.Selection == nil {
		return ""
	}
	return c.caller.Selection.Get()
}

// open returns the current version of the book that the call means.
func (c *call) open(named string, refs ...string) (*book.Book, error) {
	slug, err := c.slug(named, refs...)
	if err != nil {
		return nil, err
	}
	return c.Service.Open(c.ctx, slug)
}

// openSubtree returns the book that the call means, and the root of the part that it asks for.
func (c *call) openSubtree(named, ref string) (*book.Book, book.ID, error) {
	b, err := c.open(named, ref)
	if err != nil {
		return nil, book.Root, err
	}
	root, err := c.resolveOrRoot(b, ref)
	return b, root, err
}

// resolve finds a node for reading.
func (c *call) resolve(b *book.Book, ref string) (*book.Node, error) {
	return c.Service.Resolve(c.ctx, b, ref)
}

// resolveOrRoot is resolve for an optional reference.
func (c *call) resolveOrRoot(b *book.Book, ref string) (book.ID, error) {
	return orRoot(ref, func(ref string) (*book.Node, error) { return c.resolve(b, ref) })
}

// orRoot resolves an optional reference, whose absence means the top of the book.
func orRoot(ref string, resolve func(string) (*book.Node, error)) (book.ID, error) {
	if ref == "" {
		return book.Root, nil
	}
	n, err := resolve(ref)
	if err != nil {
		return book.Root, err
	}
	return n.ID, nil
}
