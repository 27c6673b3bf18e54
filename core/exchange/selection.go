// Package exchange reads and writes the formats in which a book travels: the
// JSON export, the checklist Markdown and the routing table. It needs no store.
package exchange

import (
	"io"
	"iter"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Format is a format that a book is exported in.
type Format string

// The formats.
const (
	Markdown Format = "markdown"
	JSON     Format = "json"
)

// ParseFormat reads a format in any letter case. The default is Markdown.
func ParseFormat(text string) (Format, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "", "markdown", "md":
		return Markdown, nil
	case "json":
		return JSON, nil
	}
	return "", fault.Invalid.Errorf("unknown format %s: use markdown or json", book.Quote(text))
}

// Extension returns ".md" or ".json".
func (f Format) Extension() string {
	if f == JSON {
		return ".json"
	}
	return ".md"
}

// Selection says what to export. The zero value is a dump: the whole book.
type Selection struct {
	// Root is the node whose subtree is exported, or book.Root.
	Root book.ID
	// OmitRetired leaves out retired nodes and the links to them, unless Root is retired.
	OmitRetired bool
	// OmitPlaceholders applies to Markdown only.
	OmitPlaceholders bool
	// MarkStatus, for Markdown, says after a title that it is a draft, superseded or archived.
	// A protected draft is marked in any case.
	MarkStatus bool
}

// Write streams the selected part of a book to w.
func Write(w io.Writer, b *book.Book, format Format, s Selection) error {
	if s.Root != book.Root && b.Node(s.Root) == nil {
		return fault.SeeContents.After(fault.NotFound.Errorf("No node found matching id %s in book '%s'.", s.Root, b.Slug()))
	}
	s.OmitRetired = s.OmitRetired && !b.Retired(s.Root)
	if format == JSON {
		return writeJSON(w, part{b, s})
	}
	return writeChecklist(w, part{b, s})
}

// part is the selected part of a book.
type part struct {
	book *book.Book
	Selection
}

func (p part) title() string {
	if root := p.book.Node(p.Root); root != nil {
		return root.Title
	}
	return p.book.Title()
}

func (p part) children(parent book.ID) iter.Seq[*book.Node] {
	return func(yield func(*book.Node) bool) {
		for n := range p.book.Children(parent, 0) {
			if (!p.OmitRetired || n.Status != book.Archived) && !yield(n) {
				return
			}
		}
	}
}
