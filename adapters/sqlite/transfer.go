package sqlite

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/compact"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Export implements service.Transfer. It holds up no writer.
func (s *Store) Export(ctx context.Context, slug string, fn func(service.Archive) error) error {
	return s.read(ctx, onBook(ctx, slug, func(c *conn, b shelved) error {
		a, err := c.archive(ctx, b)
		if err != nil {
			return err
		}
		return fn(a)
	}))
}

// archive needs a transaction, for as long as its sequences are read.
func (c *conn) archive(ctx context.Context, b shelved) (service.Archive, error) {
	nodes, err := c.nodes(ctx, b)
	if err != nil {
		return service.Archive{}, err
	}
	built, err := book.Build(b.Head, nodes)
	if err != nil {
		return service.Archive{}, errDamaged(c.path, fmt.Errorf("book '%s': %w", b.Slug, err))
	}
	load := func(r row) (service.Snapshot, error) { return c.snapshot(ctx, b.key, snapshotInfoOf(r)) }
	return service.Archive{Book: built, Commits: c.commits(ctx, b.key), Snapshots: stream(ctx, c, selectSnapshots+" ORDER BY at", b.key, load)}, nil
}

// stream yields an item for each row of a query about one book.
func stream[T any](ctx context.Context, c *conn, query string, key int64, load func(row) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := c.query(ctx, func(r row) error {
			item, err := load(r)
			if err == nil && !yield(item, nil) {
				return errEnough
			}
			return err
		}, query, key)
		if err != nil {
			var none T
			yield(none, err)
		}
	}
}

func (c *conn) commits(ctx context.Context, key int64) iter.Seq2[service.Commit, error] {
	return func(yield func(service.Commit, error) bool) {
		var replay compact.Replay
		load := func(r row) (service.Commit, error) { return c.withChanges(ctx, key, commitOf(r), &replay) }
		stream(ctx, c, "SELECT "+commitColumns+" FROM commits k WHERE book = ? ORDER BY version", key, load)(yield)
	}
}

func (c *conn) withChanges(ctx context.Context, key int64, commit service.Commit, replay *compact.Replay) (service.Commit, error) {
	err := c.query(ctx, func(r row) error {
		states, err := replay.Expand(statesOf(r))
		if err != nil {
			return c.explainBroken(err)
		}
		change := changeOf(r)
		err = c.decodeStates(&change, states)
		commit.Changes = append(commit.Changes, change)
		return err
	}, "SELECT "+changeColumns+" FROM changes c WHERE seq IN (SELECT seq FROM changes WHERE book = ? AND version = ?) ORDER BY seq",
		key, commit.Version.Number)
	return commit, err
}

// Install implements service.Transfer.
func (s *Store) Install(ctx context.Context, a service.Archive, replace bool) error {
	return s.write(ctx, func(c *conn) error {
		return c.inBulk(ctx, func() error {
			if err := c.vacate(ctx, a.Book.Slug(), replace); err != nil {
				return err
			}
			return c.install(ctx, a)
		})
	})
}

func (c *conn) vacate(ctx context.Context, slug string, replace bool) error {
	old, err := c.book(ctx, slug)
	switch {
	case errors.Is(err, fault.NotFound):
		return nil
	case err != nil:
		return err
	case !replace:
		return fault.Conflict.Errorf("book '%s' already exists", slug)
	}
	return c.remove(ctx, old)
}

func (c *conn) install(ctx context.Context, a service.Archive) error {
	info := service.InfoOf(a.Book)
	r, err := c.one(ctx, `INSERT INTO books (slug, title, max_depth, archived, review_rules, version, commit_id, nodes, active, entries, updated_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?) RETURNING book`,
		info.Slug, info.Title, info.MaxDepth, info.Archived, info.ReviewRules, info.Version.Number, info.Version.Commit, info.Nodes, info.Active, info.UpdatedAt)
	if err != nil {
		return err
	}
	key, entries := r.int64(0), 0
	for n := range a.Book.Nodes() {
		if err := c.putNode(ctx, key, n); err != nil {
			return err
		}
	}
	for commit, err := range a.Commits {
		if err == nil {
			err = c.record(ctx, key, commit)
		}
		if err != nil {
			return err
		}
		entries += len(commit.Changes)
	}
	for snapshot, err := range a.Snapshots {
		if err == nil {
			err = c.putSnapshot(ctx, key, snapshot)
		}
		if err != nil {
			return err
		}
	}
	return c.exec(ctx, "UPDATE books SET entries = ? WHERE book = ?", entries, key)
}
