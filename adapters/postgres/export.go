package postgres

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/compact"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Export implements service.Transfer.
func (s *Store) Export(ctx context.Context, slug string, fn func(service.Archive) error) error {
	return s.db.View(ctx, func(tx bun.IDB) error {
		a, err := archiveOf(ctx, tx, slug)
		if err != nil {
			return err
		}
		return fn(a)
	})
}

func archiveOf(ctx context.Context, tx bun.IDB, slug string) (service.Archive, error) {
	row, nodes, err := loadBook(ctx, tx, slug)
	if err != nil {
		return service.Archive{}, err
	}
	b, err := book.Build(row.head(), nodes)
	if err != nil {
		return service.Archive{}, errDamaged(fmt.Errorf("book '%s': %w", slug, err))
	}
	return service.Archive{Book: b, Commits: exportCommits(ctx, tx, row.ID), Snapshots: exportSnapshots(ctx, tx, row.ID)}, nil
}

func exportCommits(ctx context.Context, tx bun.IDB, bookID int64) iter.Seq2[service.Commit, error] {
	return func(yield func(service.Commit, error) bool) {
		var replay compact.Replay
		for after := int64(0); ; {
			commits, entries, err := commitsAfter(ctx, tx, bookID, after)
			if err != nil {
				yield(service.Commit{}, err)
				return
			}
			if len(commits) == 0 {
				return
			}
			for _, row := range commits {
				after = row.Version
				commit := row.commit()
				commit.Changes, err = replayed(&replay, entries[row.Version])
				if !yield(commit, err) || err != nil {
					return
				}
			}
		}
	}
}

func replayed(replay *compact.Replay, rows []changeRow) (changes []book.Change, err error) {
	for _, row := range rows {
		states, err := replay.Expand(row.states())
		if err != nil {
			return nil, explainBroken(err)
		}
		row.setStates(states)
		change, err := row.change()
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// exportBatch bounds the commits that are read at once, and the changes beyond
// those of the first. An entry of format 1 may take several MiB.
const exportBatch = 100

// commitsAfter returns the next commits, and their entries by version.
func commitsAfter(ctx context.Context, tx bun.IDB, bookID, after int64) ([]commitRow, map[int64][]changeRow, error) {
	var commits []commitRow
	err := tx.NewSelect().Model(&commits).Where("book = ? AND version > ?", bookID, after).Order("version").Limit(exportBatch).Scan(ctx)
	if err != nil || len(commits) == 0 {
		return nil, nil, err
	}
	end := slices.IndexFunc(commits, func(r commitRow) bool { return r.ChangeCount-commits[0].ChangeCount > exportBatch })
	if end > 0 {
		commits = commits[:end]
	}
	var rows []changeRow
	err = tx.NewSelect().Model(&rows).
		Where("book = ? AND version > ? AND version <= ?", bookID, after, commits[len(commits)-1].Version).
		Order("version", "ordinal").Scan(ctx)
	entries := map[int64][]changeRow{}
	for _, row := range rows {
		entries[row.Version] = append(entries[row.Version], row)
	}
	return commits, entries, err
}

func exportSnapshots(ctx context.Context, tx bun.IDB, bookID int64) iter.Seq2[service.Snapshot, error] {
	return func(yield func(service.Snapshot, error) bool) {
		infos, err := listSnapshots(ctx, tx, bookID)
		if err != nil {
			yield(service.Snapshot{}, err)
			return
		}
		for _, info := range infos {
			if snapshot, err := loadChunks(ctx, tx, bookID, info); !yield(snapshot, err) || err != nil {
				return
			}
		}
	}
}
