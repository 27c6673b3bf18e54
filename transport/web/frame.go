package web

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// frame is what surrounds every page.
type frame struct {
	Title string
	// Book is nil on the pages of the whole shelf.
	Book *bookBar
	// Tab names the link to mark as the current page.
	Tab string
	// Query and Archived fill the search form.
	Query    string
	Archived bool
	// Keep follows a path, to pass Archived on.
	Keep string
	// Account is who is logged in, if the server knows, and Role what they may do here.
	Account, Role string
}

// bookBar is the navigation within one book.
type bookBar struct {
	book.Head
	Path, ContentsURL string
	Pending           int
}

func (v *visit) frame(tab, title string) frame {
	return frame{Title: title, Tab: tab, Archived: v.archived, Keep: v.address("", nil), Account: v.caller.Account, Role: v.roleIn("")}
}

func (v *visit) bookFrame(b *book.Book, tab, title string) frame {
	f, path := v.frame(tab, title), bookPath(b.Slug())
	f.Book, f.Role = &bookBar{b.Head(), path, v.address(path, nil), len(b.ReviewQueue().Nodes)}, v.roleIn(b.Slug())
	return f
}

// roleIn names the reader's role in a book. For "" it is that in all books, or "" if it differs among them.
func (v *visit) roleIn(slug string) string {
	switch c := v.caller; {
	case c.ReadOnly:
		return "read"
	case slug == "" && (c.Writable != nil || len(c.PersonIn) > 0):
		return ""
	case c.Writable != nil && !slices.Contains(c.Writable, slug):
		return "read"
	case c.Person || slices.Contains(c.PersonIn, slug):
		return "review"
	}
	return "write"
}
