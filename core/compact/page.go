package compact

import (
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Page gathers the rows that answer a history query, and honours its MaxBytes and PlacesOnly.
type Page struct {
	Query service.HistoryQuery
	Rows  []Row
	bytes int
}

// Add takes the next row.
func (p *Page) Add(r Row) (err error) {
	if p.Query.PlacesOnly {
		r, err = r.Places()
	}
	p.Rows = append(p.Rows, r)
	p.bytes += r.Size()
	return err
}

// Full reports whether the page ends here.
func (p *Page) Full() bool { return p.Query.MaxBytes > 0 && p.bytes >= p.Query.MaxBytes }

// ExpandAfter is Expand for catching up. It sees to After alone, and leaves out
// the links that a later row of their node makes needless.
func ExpandAfter(rows []Row, load Loader) ([]Row, error) {
	last := make(map[book.ID]int, len(rows))
	for i, r := range rows {
		last[r.Node] = i
	}
	kept := rows[:0]
	for i, r := range rows {
		if !r.isLink() {
			r.Delta = ""
		}
		if !r.isLink() || last[r.Node] == i {
			kept = append(kept, r)
		}
	}
	return kept, Expand(kept, load)
}
