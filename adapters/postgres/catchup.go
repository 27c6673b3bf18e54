package postgres

import (
	"context"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// selectDelta gives the head with each change after version $2, or once if there
// is none. The caller's copy is usable if its commit $3 is in the book's past,
// and the changes since are not many more than the book has nodes.
const selectDelta = `
	SELECT b.title, b.max_depth, b.archived, b.version, b.commit_id, b.usable, c.version IS NOT NULL, c.node, coalesce(c.after, '')
	FROM (
		SELECT id, title, max_depth, archived, version, commit_id, version = $2 AND commit_id = $3 OR coalesce((
			SELECT past.id = $3 AND head.change_count - past.change_count <= head.node_count + 1000
			FROM outline_commits past WHERE past.book = head.id AND past.version = $2
		), false) AS usable
		FROM outline_books head WHERE slug = $1 OFFSET 0
	) b
	LEFT JOIN LATERAL (
		SELECT version, ordinal, node, after FROM outline_changes
		WHERE b.usable AND b.version > $2 AND book = b.id AND version > $2 OFFSET 0
	) c ON true
	ORDER BY c.version, c.ordinal`

// CatchUp implements service.Log.
func (s *Store) CatchUp(ctx context.Context, slug string, have book.Version) (service.Delta, error) {
	return read(ctx, s, func(c *pool.Conn) (service.Delta, error) { return logOn{c}.CatchUp(ctx, slug, have) })
}

// logOn is the log as seen through one connection.
type logOn struct{ conn *pool.Conn }

func (l logOn) CatchUp(ctx context.Context, slug string, have book.Version) (service.Delta, error) {
	if have.Number > 0 {
		if delta, usable, err := changesSince(ctx, l.conn, slug, have); usable || err != nil {
			return delta, err
		}
	}
	var delta service.Delta
	err := l.conn.View(ctx, func(c *pool.Conn) error {
		row, nodes, err := loadBook(ctx, c, slug)
		if err == nil {
			delta = service.Delta{Head: row.head(), Whole: true, Nodes: nodes}
		}
		return err
	})
	return delta, err
}

func changesSince(ctx context.Context, c *pool.Conn, slug string, have book.Version) (delta service.Delta, usable bool, err error) {
	var (
		row      = bookRow{Slug: slug}
		isChange bool
		node     uuid
		after    string
	)
	targets := []any{&row.Title, &row.MaxDepth, &row.Archived, &row.Version, &row.CommitID, &usable, &isChange, &node, &after}
	err = c.Each(ctx, selectDelta, []any{slug, have.Number, have.Commit.String()}, targets, func() error {
		if !isChange {
			return nil
		}
		state, err := decode[book.Node](after)
		delta.Changes = append(delta.Changes, book.Change{Node: node.ID, After: state})
		return err
	})
	if err == nil && row.Version == 0 {
		err = errNoBook(slug)
	}
	delta.Head = row.head()
	return delta, usable, err
}
