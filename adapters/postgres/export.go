package postgres

import (
	"context"
	"iter"
	"slices"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Export implements service.Transfer.
func (s *Store) Export(ctx context.Context, slug string, fn func(service.Archive) error) error {
	return s.pool.View(ctx, func(c *pool.Conn) error {
		row, nodes, err := loadBook(ctx, c, slug)
		if err != nil {
			return err
		}
		b, err := book.Build(row.head(), nodes)
		if err != nil {
			return fault.Unavailable.Errorf("book '%s' is damaged in the store; restore the database from a backup: %w", slug, err)
		}
		return fn(service.Archive{Book: b, Commits: exportCommits(ctx, c, row.ID), Snapshots: exportSnapshots(ctx, c, row.ID)})
	})
}

func exportCommits(ctx context.Context, c *pool.Conn, bookID int64) iter.Seq2[service.Commit, error] {
	return func(yield func(service.Commit, error) bool) {
		for after := int64(0); ; {
			commits, err := commitsAfter(ctx, c, bookID, after)
			if err != nil {
				yield(service.Commit{}, err)
				return
			}
			if len(commits) == 0 {
				return
			}
			for _, commit := range commits {
				if after = commit.Version.Number; !yield(commit, nil) {
					return
				}
			}
		}
	}
}

// exportBatch bounds the commits that are read at once, and the changes beyond
// those of the first.
const exportBatch = 1000

const (
	selectCommitsAfter = "SELECT " + commitColumns + " FROM outline_commits WHERE book = $1 AND version > $2 ORDER BY version LIMIT $3"
	selectChanges      = `
		SELECT version, at, coalesce(node::text, ''), action,
			coalesce(before, ''), coalesce(after, ''), coalesce(settings_before, ''), coalesce(settings_after, '')
		FROM outline_changes WHERE book = $1 AND version > $2 AND version <= $3 ORDER BY version, ordinal`
)

func commitsAfter(ctx context.Context, c *pool.Conn, bookID, after int64) ([]service.Commit, error) {
	rows, err := pool.Select[commitRow](ctx, c, selectCommitsAfter, bookID, after, exportBatch)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	if end := slices.IndexFunc(rows, func(r commitRow) bool { return r.ChangeCount-rows[0].ChangeCount > exportBatch }); end > 0 {
		rows = rows[:end]
	}
	var (
		changes = map[int64][]book.Change{}
		version int64
		r       changeRow
	)
	targets := []any{&version, &r.At, &r.Node, &r.Action, &r.Before, &r.After, &r.SettingsBefore, &r.SettingsAfter}
	err = c.Each(ctx, selectChanges, []any{bookID, after, rows[len(rows)-1].Version}, targets, func() error {
		change, err := r.change()
		changes[version] = append(changes[version], change)
		return err
	})
	commits := make([]service.Commit, len(rows))
	for i, row := range rows {
		commits[i] = row.commit()
		commits[i].Changes = changes[row.Version]
	}
	return commits, err
}

func exportSnapshots(ctx context.Context, c *pool.Conn, bookID int64) iter.Seq2[service.Snapshot, error] {
	return func(yield func(service.Snapshot, error) bool) {
		infos, err := listSnapshots(ctx, c, bookID)
		if err != nil {
			yield(service.Snapshot{}, err)
			return
		}
		for _, info := range infos {
			if snapshot, err := loadChunks(ctx, c, bookID, info); !yield(snapshot, err) || err != nil {
				return
			}
		}
	}
}
