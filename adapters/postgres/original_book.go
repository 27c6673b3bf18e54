package postgres

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"iter"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/movein"
)

// Names implements movein.Source.
func (o *Original) Names(ctx context.Context) (names []string, err error) {
	err = o.db.View(ctx, func(tx bun.IDB) error {
		return tx.NewRaw("SELECT slug FROM books").Scan(ctx, &names)
	})
	return names, err
}

// The column archived came with the original's migration 6.
const selectOriginalBook = `
	SELECT title, max_depth, coalesce((to_jsonb(books) -> 'archived')::boolean, false) AS archived FROM books WHERE slug = ?`

// Read implements movein.Source. It sees the book, its history and its snapshots
// at one moment, even while the original writes to them.
func (o *Original) Read(ctx context.Context, name string, fn func(movein.Original) error) error {
	if err := book.CheckText("the book's name", name); err != nil {
		return err
	}
	return o.db.View(ctx, func(tx bun.IDB) error {
		var row bookRow
		err := tx.NewRaw(selectOriginalBook, name).Scan(ctx, &row)
		if errors.Is(err, sql.ErrNoRows) {
			return errNoBook(name)
		}
		if err != nil {
			return err
		}
		nodes, err := originalNodes(ctx, tx, name)
		if err != nil {
			return err
		}
		stored := movein.StoredBook{Title: row.Title, MaxDepth: row.MaxDepth, Archived: row.Archived}
		stored.SetRows(nodes)
		return fn(movein.Original{Book: stored, History: originalEvents(ctx, tx, name), Snapshots: originalSnapshots(ctx, tx, name)})
	})
}

// The columns that may be NULL or hold JSON come as one object, in the shape of a stored node.
const selectOriginalNodes = `
	SELECT id, coalesce(updated_at, 0), coalesce(verified_at, 0), title, coalesce(body, ''), node_type, status,
		json_build_object('parent', parent, 'placeholder', placeholder, 'verified_by', verified_by,
			'properties', properties, 'links', links, 'proposal', proposal)
	FROM nodes WHERE book = ? ORDER BY position, id`

func originalNodes(ctx context.Context, tx bun.IDB, name string) (nodes []movein.StoredNode, err error) {
	var (
		scanned movein.StoredNode
		id      uuid
		rest    []byte
	)
	targets := []any{&id, &scanned.UpdatedAt, &scanned.VerifiedAt, &scanned.Title, &scanned.Body, &scanned.Type, &scanned.Status, &rest}
	err = eachRow(ctx, tx, selectOriginalNodes, name, targets, func() error {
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

const selectOriginalEvents = "SELECT node_id IS NOT NULL, node_id, action, at, before, after FROM events WHERE book = ? ORDER BY id"

func originalEvents(ctx context.Context, tx bun.IDB, name string) iter.Seq2[movein.Event, error] {
	return func(yield func(movein.Event, error) bool) {
		var (
			scanned movein.Event
			hasNode bool
			node    uuid
			wanted  = true
		)
		targets := []any{&hasNode, &node, &scanned.Action, &scanned.At, &scanned.Before, &scanned.After}
		err := eachRow(ctx, tx, selectOriginalEvents, name, targets, func() error {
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
func originalSnapshots(ctx context.Context, tx bun.IDB, name string) iter.Seq2[movein.StoredSnapshot, error] {
	return func(yield func(movein.StoredSnapshot, error) bool) {
		var rows []snapshotRow
		err := tx.NewRaw("SELECT taken_at AS at, label FROM snapshots WHERE book = ? ORDER BY taken_at", name).Scan(ctx, &rows)
		if err != nil {
			yield(movein.StoredSnapshot{}, err)
			return
		}
		for _, row := range rows {
			snapshot := movein.StoredSnapshot{At: row.At, Label: row.Label}
			err := tx.QueryRowContext(ctx, "SELECT tree FROM snapshots WHERE book = ? AND taken_at = ?", name, row.At).Scan(&snapshot.JSON)
			if !yield(snapshot, err) || err != nil {
				return
			}
		}
	}
}

// eachRow scans the rows of a query about one book into the same targets, one after another.
func eachRow(ctx context.Context, tx bun.IDB, query, name string, targets []any, visit func() error) error {
	rows, err := tx.QueryContext(ctx, query, name)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return fault.Unavailable.Errorf("PostgreSQL holds a row that cannot be read: %w", err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}
