package call

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Choice gathers what says which book the call means. refs are its node references.
func (c *Call) Choice(named string, refs ...string) service.BookChoice {
	return service.BookChoice{Named: named, Refs: refs, Selected: c.Selected(), Default: c.defaultBook, Also: c.alsoBooks}
}

func (c *Call) defaultBook() (string, error) {
	if c.Connection.Book != "" || c.DefaultBook == nil {
		return c.Connection.Book, nil
	}
	name, err := c.DefaultBook()
	if !service.Sees(c.Ctx, strings.TrimPrefix(name, "outline:")) {
		return "", nil // the server's default is no book for this caller
	}
	return name, err
}

// Slug returns the book that the call means.
func (c *Call) Slug(named string, refs ...string) (string, error) {
	return c.Service.ChooseBook(c.Ctx, c.Choice(named, refs...))
}

// ImpliedSlug returns the book of a call that names none, or "".
func (c *Call) ImpliedSlug() (string, error) { return c.Service.ImpliedBook(c.Ctx, c.Choice("")) }

// Selects reports whether this caller can select a book.
func (c *Call) Selects() bool { return c.Connection.Selection != nil && !c.NoSelection }

func (c *Call) Selected() string {
	if !c.Selects() {
		return ""
	}
	return c.Connection.Selection.Get()
}

// Open returns the current version of the book that the call means.
func (c *Call) Open(named string, refs ...string) (*book.Book, error) {
	return c.Service.OpenChosen(c.Ctx, c.Choice(named, refs...))
}

// OpenSubtree returns the book that the call means, and the root of the part that it asks for.
func (c *Call) OpenSubtree(named, ref string) (*book.Book, book.ID, error) {
	b, err := c.Open(named, ref)
	if err != nil {
		return nil, book.Root, err
	}
	root, err := c.ResolveOrRoot(b, ref)
	return b, root, err
}

// WarnOfBrokenFiles begins a reply about a whole book with the files that the book lacks.
func (c *Call) WarnOfBrokenFiles(b *book.Book) {
	c.Out.Warn(c.Service.BrokenFileWarnings(c.Ctx, b))
}

// Resolve finds a node for reading.
func (c *Call) Resolve(b *book.Book, ref string) (*book.Node, error) {
	return c.Service.Resolve(c.Ctx, b, ref)
}

// ResolveOrRoot is resolve for an optional reference.
func (c *Call) ResolveOrRoot(b *book.Book, ref string) (book.ID, error) {
	return OrRoot(ref, func(ref string) (*book.Node, error) { return c.Resolve(b, ref) })
}

// OrRoot resolves an optional reference, whose absence means the top of the book.
func OrRoot(ref string, resolve func(string) (*book.Node, error)) (book.ID, error) {
	if ref == "" {
		return book.Root, nil
	}
	n, err := resolve(ref)
	if err != nil {
		return book.Root, err
	}
	return n.ID, nil
}
