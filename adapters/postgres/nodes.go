package postgres

import (
	"context"
	"database/sql"
	"iter"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/book"
)

const nodeColumns = "id, parent, version, updated_at, sort_key, type, status, title, body, details"

// nodeRow is a row of outline_nodes. A small commit sends it as JSON.
type nodeRow struct {
	ID        string      `json:"id"`
	Parent    string      `json:"parent,omitempty"`
	Version   int64       `json:"version"`
	UpdatedAt book.Time   `json:"updated_at"`
	SortKey   string      `json:"sort_key"`
	Type      book.Type   `json:"type"`
	Status    book.Status `json:"status"`
	Title     string      `json:"title"`
	Body      string      `json:"body"`
	Details   string      `json:"details,omitempty"`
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

func nodeRowOf(n *book.Node) (nodeRow, error) {
	details, err := encode(&nodeDetails{Node: n})
	if details == "{}" {
		details = ""
	}
	return nodeRow{
		ID: n.ID.String(), Parent: uuid{n.Parent}.optional(), Version: n.Version, UpdatedAt: n.UpdatedAt,
		SortKey: n.Order, Type: n.Type, Status: n.Status, Title: n.Title, Body: n.Body, Details: details,
	}, err
}

func copyNodes(ctx context.Context, c *pool.Conn, bookID int64, nodes iter.Seq[*book.Node]) error {
	w := c.Copier("outline_nodes (book, " + nodeColumns + ")")
	for n := range nodes {
		r, err := nodeRowOf(n)
		if err != nil {
			return err
		}
		w.Int(bookID).Text(r.ID).OptionalText(r.Parent).Int(r.Version).Int(int64(r.UpdatedAt)).Text(r.SortKey).
			Text(string(r.Type)).Text(string(r.Status)).Text(r.Title).Text(r.Body).OptionalText(r.Details)
		if err := w.EndRow(ctx); err != nil {
			return err
		}
	}
	return w.Flush(ctx)
}

// loadBook reads a book's row and all its nodes. Its caller's transaction keeps
// the two consistent.
func loadBook(ctx context.Context, c *pool.Conn, slug string) (*bookRow, []*book.Node, error) {
	row, err := findBook(ctx, c, slug, unlocked)
	if err != nil {
		return nil, nil, err
	}
	var (
		nodes        = make([]*book.Node, 0, row.NodeCount)
		scanned      book.Node
		id, parent   uuid
		kind, status string
		details      sql.RawBytes
	)
	// Targets of plain types are scanned without reflection.
	targets := []any{&id, &parent, &scanned.Version, (*int64)(&scanned.UpdatedAt), &scanned.Order, &kind, &status, &scanned.Title, &scanned.Body, &details}
	err = c.Each(ctx, "SELECT "+nodeColumns+" FROM outline_nodes WHERE book = $1", []any{row.ID}, targets, func() error {
		n := scanned
		n.ID, n.Parent, n.Type, n.Status = id.ID, parent.ID, book.Type(kind), book.Status(status)
		nodes = append(nodes, &n)
		if len(details) == 0 {
			return nil
		}
		return decodeInto(details, &n)
	})
	return row, nodes, err
}
