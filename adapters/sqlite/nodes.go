package sqlite

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// orNull stores the root as NULL.
func orNull(id book.ID) any {
	if id == book.Root {
		return nil
	}
	return id
}

func textOrNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// encodeJSON returns the JSON text of a value, or "" for nil.
func encodeJSON[T any](value *T) (string, error) {
	if value == nil {
		return "", nil
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "", fmt.Errorf("encode %T: %w", value, err)
	}
	return strings.TrimSuffix(text.String(), "\n"), nil
}

// decodeJSON reads JSON text, or nil from NULL.
func decodeJSON[T any](c *conn, text string) (value *T, err error) {
	if text != "" {
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			return nil, errDamaged(c.path, err)
		}
	}
	return value, nil
}

// extra is a node's JSON without the fields that have columns. They are hidden
// rather than the others listed, so that a new field is stored without a word here.
type extra struct {
	*book.Node
	ID        *struct{} `json:"id,omitempty"`
	Parent    *struct{} `json:"parent,omitempty"`
	Order     *struct{} `json:"order,omitempty"`
	Type      *struct{} `json:"type,omitempty"`
	Status    *struct{} `json:"status,omitempty"`
	UpdatedAt *struct{} `json:"updated_at,omitempty"`
	Version   *struct{} `json:"version,omitempty"`
	Title     *struct{} `json:"title,omitempty"`
	Body      *struct{} `json:"body,omitempty"`
}

const nodeColumns = "id, parent, order_key, type, status, updated_at, version, title, extra, body"

func (c *conn) putNode(ctx context.Context, key int64, n *book.Node) error {
	others, err := encodeJSON(&extra{Node: n})
	if err != nil {
		return err
	}
	if others == "{}" {
		others = ""
	}
	return c.exec(ctx, `INSERT INTO nodes (book, `+nodeColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id, book) DO UPDATE SET parent = excluded.parent, order_key = excluded.order_key,
			type = excluded.type, status = excluded.status, updated_at = excluded.updated_at,
			version = excluded.version, title = excluded.title, extra = excluded.extra, body = excluded.body`,
		key, n.ID, orNull(n.Parent), n.Order, string(n.Type), string(n.Status), n.UpdatedAt, n.Version, n.Title, textOrNull(others), n.Body)
}

func (c *conn) nodes(ctx context.Context, b shelved) ([]*book.Node, error) {
	nodes := make([]*book.Node, 0, min(max(b.Nodes, 0), book.MaxNodes))
	err := c.query(ctx, func(r row) error {
		n := &book.Node{
			ID: r.id(0), Parent: r.id(1), Order: r.text(2),
			Type: book.Type(r.text(3)), Status: book.Status(r.text(4)),
			UpdatedAt: r.time(5), Version: r.int64(6), Title: r.text(7), Body: r.text(9),
		}
		nodes = append(nodes, n)
		if others := r.text(8); others != "" {
			if err := json.Unmarshal([]byte(others), n); err != nil {
				return errDamaged(c.path, fmt.Errorf("node %s: %w", n.ID, err))
			}
		}
		return nil
	}, "SELECT "+nodeColumns+" FROM nodes WHERE book = ?", b.key)
	if err == nil && len(nodes) != b.Nodes {
		err = errDamaged(c.path, fmt.Errorf("book '%s' has %d of its %d nodes", b.Slug, len(nodes), b.Nodes))
	}
	return nodes, err
}
