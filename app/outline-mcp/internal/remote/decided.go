package remote

import (
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Around returns a later state of the book with the decided nodes as they were
// before the decision and after it, and those nodes.
func (d Decided) Around(later *book.Book) (written service.Written, ids []book.ID, err error) {
	var back []book.Change
	for _, c := range d.Changes {
		ids = append(ids, c.Node)
		back = append(back, book.Change{Node: c.Node, After: c.Before})
	}
	written = service.Written{Changes: d.Changes, Version: d.Version}
	if written.Before, err = later.Advance(later.Head(), back); err == nil {
		written.After, err = later.Advance(later.Head(), d.Changes)
	}
	if err != nil {
		return service.Written{}, nil, fault.Conflict.Errorf("the decision is stored as version %d, but the book has changed too much since to show it: %w", d.Version, err)
	}
	return written, ids, nil
}
