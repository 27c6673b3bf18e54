package briefing

import (
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/internal/contents"
)

// TocHeading opens a table of contents.
func TocHeading(b *book.Book) string { return contents.Heading(b) }

// TocLine is one row of a table of contents, with the properties that are "true".
func TocLine(b *book.Book, v book.Visit) string { return contents.Line(b, v) }

// MoreLine counts the rows that a bound left out. It is empty for none.
func MoreLine(count int) string { return contents.MoreLine(count) }

// HiddenLine counts the retired rows that were left out. It is empty for none.
func HiddenLine(count int) string { return contents.HiddenLine(count) }
