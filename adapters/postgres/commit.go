package postgres

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// applyCommit is a whole commit in one statement. Every write hangs on head,
// which is empty unless the book is at the base version. It gives the book's id,
// 0 if the book has moved on, and no row if there is no such book. The server
// sets up every part at every call, so only applyRemovingCommit can delete.
const (
	applyCommit         = commitWrites + commitResult
	applyRemovingCommit = commitWrites + commitRemovals + commitResult
)

const commitWrites = `
	WITH head AS (
		UPDATE outline_books
		SET version = $4, commit_id = $5, title = $6, max_depth = $7, archived = $8,
			node_count = $9, active_count = $10, updated_at = $11, change_count = change_count + $12
		WHERE slug = $1 AND version = $2 AND commit_id = $3
		RETURNING id AS book, change_count
	), recorded AS (
		INSERT INTO ` + commitsTarget + `
		SELECT book, $4, $5, $13, change_count, $14, $15 FROM head
	), changed AS (
		INSERT INTO ` + changesTarget + `
		SELECT head.book, $4, ` + changeColumns + ` FROM head, json_populate_recordset(NULL::outline_changes, $16)
	), written AS (
		INSERT INTO outline_nodes (book, ` + nodeColumns + `)
		SELECT head.book, ` + nodeColumns + ` FROM head, json_populate_recordset(NULL::outline_nodes, $17)
		ON CONFLICT (book, id) DO UPDATE
		SET parent = excluded.parent, version = excluded.version, updated_at = excluded.updated_at,
			sort_key = excluded.sort_key, type = excluded.type, status = excluded.status,
			title = excluded.title, body = excluded.body, details = excluded.details
	)`

const commitRemovals = `, removed AS (
		WITH gone AS (SELECT book, unnest($18::uuid[]) AS id FROM head) ` + deleteGone + `
	)`

const commitResult = `
	SELECT coalesce((SELECT book FROM head), 0) FROM outline_books WHERE slug = $1`

// deleteGone looks each node up by its whole key. Given "id = ANY", a planner
// that takes the book to be small reads all of it instead.
const deleteGone = `
	DELETE FROM outline_nodes WHERE ctid = ANY (ARRAY(
		SELECT (SELECT ctid FROM outline_nodes WHERE book = gone.book AND id = gone.id) FROM gone))`

const deleteNodes = "WITH gone AS (SELECT $1::bigint AS book, unnest($2::uuid[]) AS id)" + deleteGone

// Past either bound a commit is sent with COPY.
const (
	smallCommitChanges = 200
	smallCommitBytes   = 4 << 20
)

func isSmall(c service.Commit) bool {
	if len(c.Changes) > smallCommitChanges {
		return false
	}
	bytes := 0
	for _, change := range c.Changes {
		for _, n := range [...]*book.Node{change.Before, change.After} {
			if n != nil {
				bytes += len(n.Body)
			}
		}
	}
	return bytes <= smallCommitBytes
}

// Commit implements service.Log.
func (s *Store) Commit(ctx context.Context, base book.Version, head service.BookInfo, c service.Commit) error {
	commit := func(conn *pool.Conn) error { return logOn{conn}.Commit(ctx, base, head, c) }
	if isSmall(c) {
		return s.pool.Write(ctx, commit)
	}
	return s.pool.Update(ctx, commit)
}

// Exclusively implements service.Locker.
func (s *Store) Exclusively(ctx context.Context, slug string, fn func(service.Log) error) error {
	return s.pool.Update(ctx, func(c *pool.Conn) error {
		if _, err := findBook(ctx, c, slug, againstWriters); err != nil {
			return err
		}
		return fn(logOn{c})
	})
}

func (l logOn) Commit(ctx context.Context, base book.Version, head service.BookInfo, c service.Commit) error {
	if isSmall(c) {
		_, err := l.apply(ctx, base, head, c, c.Changes)
		return err
	}
	bookID, err := l.apply(ctx, base, head, c, nil)
	if err != nil {
		return err
	}
	written, removed := outcome(c.Changes)
	for _, n := range written {
		removed = append(removed, n.ID)
	}
	for ids := range slices.Chunk(removed, 10_000) {
		if err := l.conn.Exec(ctx, deleteNodes, bookID, uuidArray(ids)); err != nil {
			return err
		}
	}
	if err := copyNodes(ctx, l.conn, bookID, slices.Values(written)); err != nil {
		return err
	}
	changes := l.conn.Copier(changesTarget)
	if err := copyChanges(ctx, changes, bookID, c); err != nil {
		return err
	}
	return changes.Flush(ctx)
}

// apply runs applyCommit with those of the commit's changes that are to go inline.
func (l logOn) apply(ctx context.Context, base book.Version, head service.BookInfo, c service.Commit, inline []book.Change) (bookID int64, err error) {
	written, removed := outcome(inline)
	changes, changesErr := encodeRows(inline, changeRowOf)
	nodes, nodesErr := encodeRows(written, func(_ int, n *book.Node) (nodeRow, error) { return nodeRowOf(n) })
	if err := cmp.Or(changesErr, nodesErr); err != nil {
		return 0, err
	}
	statement, args := applyCommit, []any{
		base.Number, base.Commit.String(),
		head.Version.Number, head.Version.Commit.String(), head.Title, head.MaxDepth, head.Archived,
		head.Nodes, head.Active, int64(head.UpdatedAt), len(c.Changes),
		int64(c.At), c.Tool, c.Author, changes, nodes,
	}
	if len(removed) > 0 {
		statement, args = applyRemovingCommit, append(args, uuidArray(removed))
	}
	ids, err := selectOfBook[int64](ctx, l.conn, statement, head.Slug, args...)
	if err != nil {
		return 0, err
	}
	if ids[0] == 0 {
		return 0, service.ErrStale
	}
	return ids[0], nil
}

// outcome returns the last state of each node that the changes touch.
func outcome(changes []book.Change) (written []*book.Node, removed []book.ID) {
	seen := make(map[book.ID]bool, len(changes))
	for _, change := range slices.Backward(changes) {
		switch {
		case change.Node == book.Root || seen[change.Node]:
		case change.After == nil:
			removed = append(removed, change.Node)
		default:
			written = append(written, change.After)
		}
		seen[change.Node] = true
	}
	return written, removed
}

func encodeRows[T, Row any](items []T, rowOf func(int, T) (Row, error)) (text string, err error) {
	rows := make([]Row, len(items))
	for i, item := range items {
		if rows[i], err = rowOf(i, item); err != nil {
			return "", err
		}
	}
	return encode(&rows)
}

func uuidArray(ids []book.ID) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = id.String()
	}
	return "{" + strings.Join(texts, ",") + "}"
}
