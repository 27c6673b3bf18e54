package postgres

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/movein"
)

// Names implements movein.Source.
func (o *Original) Names(ctx context.Context) (names []string, err error) {
	err = o.pool.View(ctx, func(c *pool.Conn) error {
		names, err = pool.Select[string](ctx, c, "SELECT slug FROM books")
		return err
	})
	return names, err
}

// The column archived came with the original's migration 6.
const selectOriginalBook = `
	SELECT title, max_depth, coalesce((to_jsonb(books) -> 'archived')::boolean, false) AS archived FROM books WHERE slug = $1`

// Read implements movein.Source. It sees the book, its history and its snapshots
// at one moment, even while the original writes to them.
func (o *Original) Read(ctx context.Context, name string, fn func(movein.Original) error) error {
	if err := book.CheckText("the book's name", name); err != nil {
		return err
	}
	return o.pool.View(ctx, func(c *pool.Conn) error {
		rows, err := selectOfBook[bookRow](ctx, c, selectOriginalBook, name)
		if err != nil {
			return err
		}
		nodes, err := originalNodes(ctx, c, name)
		if err != nil {
			return err
		}
		stored := movein.StoredBook{Title: rows[0].Title, MaxDepth: rows[0].MaxDepth, Archived: rows[0].Archived}
		stored.SetRows(nodes)
		return fn(movein.Original{Book: stored, History: originalEvents(ctx, c, name), Snapshots: originalSnapshots(ctx, c, name)})
	})
}

// The columns that may be NULL or hold JSON come as one object, in the shape of a stored node.
const selectOriginalNodes = `
	SELECT id, coalesce(updated_at, 0), coalesce(verified_at, 0), title, coalesce(body, ''), node_type, status,
		json_build_object('parent', parent, 'placeholder', placeholder, 'verified_by', verified_by,
			'properties', properties, 'links', links, 'proposal', proposal)
	FROM nodes WHERE book = $1 ORDER BY position, id`

func originalNodes(ctx context.Context, c *pool.Conn, name string) (nodes []movein.StoredNode, err error) {
	var (
		scanned movein.StoredNode
		id      uuid
		rest    []byte
	)
	targets := []any{&id, &scanned.UpdatedAt, &scanned.VerifiedAt, &scanned.Title, &scanned.Body, &scanned.Type, &scanned.Status, &rest}
	err = c.Each(ctx, selectOriginalNodes, []any{name}, targets, func() error {
		n := scanned
		n.ID = id.ID
		if err := json.Unmarshal(rest, &n); err != nil {
			return fault.Invalid.Errorf("node %s (id: %s) has properties, links or a proposal that cannot be read; mend its row: %w", book.Quote(n.Title), n.ID, err)
		}
		nodes = append(nodes, n)
		return nil
	})
	return nodes, err
}

const selectOriginalEvents = "SELECT node_id IS NOT NULL, node_id, action, at, before, after FROM events WHERE book = $1 ORDER BY id"

func originalEvents(ctx context.Context, c *pool.Conn, name string) iter.Seq2[movein.Event, error] {
	return func(yield func(movein.Event, error) bool) {
		var (
			scanned movein.Event
			hasNode bool
			node    uuid
			wanted  = true
		)
		targets := []any{&hasNode, &node, &scanned.Action, &scanned.At, &scanned.Before, &scanned.After}
		err := c.Each(ctx, selectOriginalEvents, []any{name}, targets, func() error {
			event := scanned
			if hasNode {
				event.Node = new(node.ID)
			}
			wanted = wanted && yield(event, nil)
			return nil
		})
		if err != nil && wanted {
			yield(movein.Event{}, err)
		}
	}
}

// originalSnapshots fetches each tree only when it is asked for.
func originalSnapshots(ctx context.Context, c *pool.Conn, name string) iter.Seq2[movein.StoredSnapshot, error] {
	return func(yield func(movein.StoredSnapshot, error) bool) {
		rows, err := pool.Select[snapshotRow](ctx, c, "SELECT taken_at AS at, label FROM snapshots WHERE book = $1 ORDER BY taken_at", name)
		if err != nil {
			yield(movein.StoredSnapshot{}, err)
			return
		}
		for _, row := range rows {
			snapshot := movein.StoredSnapshot{At: row.At, Label: row.Label}
			err := c.Each(ctx, "SELECT tree FROM snapshots WHERE book = $1 AND taken_at = $2",
				[]any{name, int64(row.At)}, []any{&snapshot.JSON}, func() error { return nil })
			if !yield(snapshot, err) || err != nil {
				return
			}
		}
	}
}
