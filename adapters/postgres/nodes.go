package postgres

import (
	"context"
	"fmt"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/core/book"
)

type nodeRow struct {
	bun.BaseModel `bun:"table:outline_nodes"`

	Book        int64
	ID          uuid `bun:"type:uuid"`
	Parent      uuid `bun:"type:uuid,nullzero"`
	Version     int64
	UpdatedAt   book.Time
	SortKey     string
	Type        book.Type
	Status      book.Status
	Title, Body string
	Details     string `bun:",nullzero"`
}

// nodeDetails hides the fields that have columns, so that all others, future
// ones included, are stored as JSON.
type nodeDetails struct {
	*book.Node
	ID        struct{} `json:"id,omitzero"`
	Parent    struct{} `json:"parent,omitzero"`
	Version   struct{} `json:"version,omitzero"`
	UpdatedAt struct{} `json:"updated_at,omitzero"`
	Order     struct{} `json:"order,omitzero"`
	Type      struct{} `json:"type,omitzero"`
	Status    struct{} `json:"status,omitzero"`
	Title     struct{} `json:"title,omitzero"`
	Body      struct{} `json:"body,omitzero"`
}

func nodeRowOf(bookID int64, n *book.Node) (nodeRow, error) {
	details, err := encode(&nodeDetails{Node: n})
	if details == "{}" {
		details = ""
	}
	return nodeRow{
		Book: bookID, ID: uuid{n.ID}, Parent: uuid{n.Parent}, Version: n.Version, UpdatedAt: n.UpdatedAt,
		SortKey: n.Order, Type: n.Type, Status: n.Status, Title: n.Title, Body: n.Body, Details: details,
	}, err
}

func (r *nodeRow) node() (*book.Node, error) {
	n := &book.Node{
		ID: r.ID.ID, Parent: r.Parent.ID, Version: r.Version, UpdatedAt: r.UpdatedAt,
		Order: r.SortKey, Type: r.Type, Status: r.Status, Title: r.Title, Body: r.Body,
	}
	if r.Details == "" {
		return n, nil
	}
	return n, decodeInto(r.Details, n)
}

// loadBook reads a book's row and all its nodes. Its caller's transaction keeps
// the two consistent.
func loadBook(ctx context.Context, tx bun.IDB, slug string) (*bookRow, []*book.Node, error) {
	row, err := findBook(ctx, tx, slug, unlocked)
	if err != nil {
		return nil, nil, err
	}
	var rows []*nodeRow
	if err := tx.NewSelect().Model(&rows).Where("book = ?", row.ID).Scan(ctx); err != nil {
		return nil, nil, err
	}
	if len(rows) != row.NodeCount {
		return nil, nil, errDamaged(fmt.Errorf("book '%s' has %d of its %d nodes", slug, len(rows), row.NodeCount))
	}
	nodes := make([]*book.Node, len(rows))
	for i := range rows {
		if nodes[i], err = rows[i].node(); err != nil {
			return nil, nil, err
		}
		rows[i] = nil // a large book need not be held twice
	}
	return row, nodes, nil
}
