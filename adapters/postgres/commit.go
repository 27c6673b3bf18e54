package postgres

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Commit implements service.Log.
func (s *Store) Commit(ctx context.Context, base book.Version, head service.BookInfo, c service.Commit) error {
	defer s.vacuumAfter(c)
	commit := func(db bun.IDB) error { return logOn{db, s.schema}.Commit(ctx, base, head, c) }
	if len(firstBatch(c.Changes)) == len(c.Changes) {
		return s.db.Write(commit)
	}
	return s.db.Update(ctx, commit)
}

// Exclusively implements service.Locker.
func (s *Store) Exclusively(ctx context.Context, slug string, fn func(service.Log) error) error {
	return s.updateBook(ctx, slug, againstWriters, func(tx bun.IDB, _ int64) error { return fn(logOn{tx, s.schema}) })
}

// Past either bound a commit takes several statements.
const (
	smallCommitChanges = 200
	smallCommitBytes   = 4 << 20
)

// firstBatch returns as many of the changes as one statement takes.
func firstBatch(changes []book.Change) []book.Change {
	bytes := 0
	for i, change := range changes {
		if i == smallCommitChanges || bytes > smallCommitBytes {
			return changes[:i]
		}
		for _, n := range []*book.Node{change.Before, change.After} {
			if n != nil {
				bytes += len(n.Body)
			}
		}
	}
	return changes
}

// Commit stores a small commit in one statement. Every write in it hangs on the
// query named head, which is empty unless the book is at the base version.
func (l logOn) Commit(ctx context.Context, base book.Version, head service.BookInfo, c service.Commit) error {
	advance := l.db.NewUpdate().Model(bookRowOf(head)).ExcludeColumn("id", "slug").
		Value("entry_count", "entry_count + ?", len(c.Changes)).
		Where("slug = ? AND version = ? AND commit_id = ?", head.Slug, base.Number, uuid{base.Commit}).
		Where("("+selectSchema+") <= ?", l.schema).
		Returning("id AS book, entry_count")
	record := l.db.NewRaw("INSERT INTO outline_commits (book, change_count, version, id, at, tool, author) SELECT *, ?, ?, ?, ?, ? FROM head",
		c.Version.Number, uuid{c.Version.Commit}, c.At, c.Tool, c.Author)
	statement := l.db.NewSelect().With("head", advance).With("recorded", record)

	for done := 0; ; {
		batch := firstBatch(c.Changes[done:])
		entries, err := entriesOf(c.Version.Number, done, batch)
		if err != nil {
			return err
		}
		if err := compactRows(ctx, l.db, head.Slug, entries); err != nil {
			return err
		}
		if err := addChanges(l.db, statement, entries, batch); err != nil {
			return err
		}
		var bookIDs []int64
		if err := statement.Table("head").Column("book").Scan(ctx, &bookIDs); err != nil {
			return err
		}
		if len(bookIDs) == 0 {
			return l.whyRefused(ctx, head.Slug)
		}
		done += len(batch)
		if done == len(c.Changes) {
			return nil
		}
		statement = l.db.NewSelect().With("head", l.db.NewRaw("SELECT ?::bigint AS book", bookIDs[0]))
	}
}

func (l logOn) whyRefused(ctx context.Context, slug string) error {
	if err := checkNotNewer(ctx, l.db, l.schema); err != nil {
		return err
	}
	if _, err := findBook(ctx, l.db, slug, unlocked); err != nil {
		return err
	}
	return service.ErrStale
}

const replaceNode = `ON CONFLICT (book, id) DO UPDATE
SET parent = excluded.parent, version = excluded.version, updated_at = excluded.updated_at,
	sort_key = excluded.sort_key, type = excluded.type, status = excluded.status,
	title = excluded.title, body = excluded.body, details = excluded.details`

// deleteNodes looks each node up by its whole key. Given "id = ANY", a planner
// that takes the book to be small reads all of it instead.
const deleteNodes = `DELETE FROM outline_nodes WHERE ctid = ANY (ARRAY(
	SELECT (SELECT ctid FROM outline_nodes WHERE book = head.book AND id = gone) FROM head, unnest(?::uuid[]) gone))`

func entriesOf(version int64, firstOrdinal int, changes []book.Change) (rows []changeRow, err error) {
	rows = make([]changeRow, len(changes))
	for i, change := range changes {
		if rows[i], err = changeRowOf(0, version, firstOrdinal+i, change); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// addChanges makes a statement record the entries of some changes, and apply those to the nodes.
func addChanges(db bun.IDB, statement *bun.SelectQuery, entries []changeRow, changes []book.Change) (err error) {
	written, removed := outcome(changes)
	nodeRows := make([]nodeRow, len(written))
	for i, n := range written {
		if nodeRows[i], err = nodeRowOf(0, n); err != nil {
			return err
		}
	}
	if len(changes) > 0 {
		statement.With("changed", insertForHead(db, entries, ""))
	}
	if len(written) > 0 {
		statement.With("written", insertForHead(db, nodeRows, replaceNode))
	}
	if len(removed) > 0 {
		statement.With("removed", db.NewRaw(deleteNodes, pgdialect.Array(removed)))
	}
	return nil
}

// insertForHead inserts rows into the book that head names, if it names one.
func insertForHead[Row any](db bun.IDB, rows []Row, onConflict string) *bun.RawQuery {
	table := db.Dialect().Tables().Get(reflect.TypeFor[Row]())
	var columns []string
	for _, field := range table.Fields {
		if field.Name != "book" {
			columns = append(columns, field.Name)
		}
	}
	return db.NewRaw("INSERT INTO ? (book, ?) SELECT head.book, given.* FROM head, (?) given "+onConflict,
		table.SQLName, bun.Safe(strings.Join(columns, ", ")), db.NewValues(&rows).Column(columns...))
}

// outcome returns the last state of each node that the changes touch.
func outcome(changes []book.Change) (written []*book.Node, removed []string) {
	seen := make(map[book.ID]bool, len(changes))
	for _, change := range slices.Backward(changes) {
		switch {
		case change.Node == book.Root || seen[change.Node]:
		case change.After == nil:
			removed = append(removed, change.Node.String())
		default:
			written = append(written, change.After)
		}
		seen[change.Node] = true
	}
	return written, removed
}
