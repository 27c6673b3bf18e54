package sqlite

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/compact"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// CatchUp implements service.Log.
func (s *Store) CatchUp(ctx context.Context, slug string, have book.Version) (service.Delta, error) {
	delta, err := s.latest().changesSince(ctx, slug, have)
	if err != nil || !delta.Whole {
		return delta, err
	}
	err = s.read(ctx, func(c *conn) error {
		delta, err = c.whole(ctx, slug)
		return err
	})
	return delta, err
}

// selectChangesSince gives the head and, if the caller's version is in its past,
// the changes since. Being one statement, it needs no transaction.
const selectChangesSince = `SELECT ` + headColumns + `, b.nodes, c.seq, c.node, c.after_state, c.version, c.delta FROM books b
	LEFT JOIN commits k ON b.version > ?2 AND k.book = b.book AND k.version = ?2 AND k.id = ?3
	LEFT JOIN changes c INDEXED BY changes_by_version ON c.book = k.book AND c.version > k.version
	WHERE b.slug = ?1`

// changesSince returns the delta as changes, or only sets Whole where it cannot
// or loading the book is cheaper.
func (c *conn) changesSince(ctx context.Context, slug string, have book.Version) (delta service.Delta, err error) {
	// Decoding a change costs about as much as loading four nodes.
	const alwaysWorthIt, nodesPerChange = 256, 4
	type state struct {
		seq int64
		compact.Row
	}
	var states []state
	err = c.query(ctx, func(r row) error {
		delta.Head = headOf(slug, r)
		if delta.Head.Version == have {
			return errEnough
		}
		if r[7] == nil || len(states) >= max(alwaysWorthIt, r.int(6)/nodesPerChange) {
			delta.Whole = true
			return errEnough
		}
		states = append(states, state{r.int64(7), compact.Row{Node: r.id(8), After: r.text(9), Version: r.int64(10), Delta: r.text(11)}})
		return nil
	}, selectChangesSince, slug, have.Number, have.Commit)
	if err == nil && delta.Head.Slug == "" {
		err = errNoBook(slug)
	}
	if err != nil || delta.Whole || len(states) == 0 {
		return delta, err
	}
	slices.SortFunc(states, func(a, b state) int { return cmp.Compare(a.seq, b.seq) })
	rows := make([]compact.Row, len(states))
	for i, s := range states {
		rows[i] = s.Row
	}
	rows, err = compact.ExpandAfter(rows, c.spansOf(ctx, slug))
	if errors.Is(err, compact.ErrBroken) { // as when the book was replaced just now
		return service.Delta{Whole: true}, nil
	}
	if err != nil {
		return service.Delta{}, err
	}
	for _, r := range rows {
		change := book.Change{Node: r.Node}
		if r.Node != book.Root {
			if change.After, err = decodeJSON[book.Node](c, r.After); err != nil {
				return service.Delta{}, err
			}
		}
		delta.Changes = append(delta.Changes, change)
	}
	return delta, nil
}

// whole loads a book. It needs a transaction.
func (c *conn) whole(ctx context.Context, slug string) (service.Delta, error) {
	b, err := c.book(ctx, slug)
	if err != nil {
		return service.Delta{}, err
	}
	nodes, err := c.nodes(ctx, b)
	return service.Delta{Head: b.Head, Whole: true, Nodes: nodes}, err
}
