package sqlite

import (
	"context"
	"errors"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// bulkChanges is the size from which a commit is written as a bulk.
const bulkChanges = 1000

// Commit implements service.Log.
func (s *Store) Commit(ctx context.Context, base book.Version, head service.BookInfo, commit service.Commit) error {
	return s.write(ctx, func(c *conn) error { return c.commit(ctx, base, head, commit) })
}

func (c *conn) commit(ctx context.Context, base book.Version, head service.BookInfo, commit service.Commit) error {
	r, err := c.one(ctx, "SELECT book, version, commit_id FROM books WHERE slug = ?", head.Slug)
	switch {
	case err != nil:
		return err
	case r == nil:
		return errNoBook(head.Slug)
	case base != book.Version{Number: r.int64(1), Commit: r.id(2)}:
		return service.ErrStale
	case len(commit.Changes) >= bulkChanges:
		return c.inBulk(ctx, func() error { return c.advance(ctx, r.int64(0), head, commit) })
	}
	return c.advance(ctx, r.int64(0), head, commit)
}

func (c *conn) advance(ctx context.Context, key int64, head service.BookInfo, commit service.Commit) error {
	err := c.exec(ctx, `UPDATE books SET title = ?, max_depth = ?, archived = ?, review_rules = ?, version = ?, commit_id = ?,
		nodes = ?, active = ?, updated_at = ?, entries = entries + ? WHERE book = ?`,
		head.Title, head.MaxDepth, head.Archived, head.ReviewRules, head.Version.Number, head.Version.Commit,
		head.Nodes, head.Active, head.UpdatedAt, len(commit.Changes), key)
	if err != nil {
		return err
	}
	for _, change := range commit.Changes {
		if change.After != nil {
			err = c.putNode(ctx, key, change.After)
		} else {
			err = c.exec(ctx, "DELETE FROM nodes WHERE id = ? AND book = ?", change.Node, key)
		}
		if err != nil {
			return err
		}
	}
	return c.record(ctx, key, commit)
}

// record appends a commit to a book's history.
func (c *conn) record(ctx context.Context, key int64, commit service.Commit) error {
	err := c.exec(ctx, "INSERT INTO commits (book, version, id, at, tool, author) VALUES (?, ?, ?, ?, ?, ?)",
		key, commit.Version.Number, commit.Version.Commit, commit.At, commit.Tool, commit.Author)
	if err != nil {
		return err
	}
	for _, change := range commit.Changes {
		if err := c.putChange(ctx, key, commit.Version.Number, change); err != nil {
			return err
		}
	}
	return nil
}

// Exclusively implements service.Locker. SQLite has one write lock, so the
// writers of all books wait.
func (s *Store) Exclusively(ctx context.Context, slug string, fn func(service.Log) error) error {
	return s.write(ctx, onBook(ctx, slug, func(c *conn, _ shelved) error {
		log := &heldLog{c: c}
		if err := fn(log); err != nil {
			return err
		}
		return log.torn
	}))
}

// heldLog is the log as seen from within a write transaction.
type heldLog struct {
	c *conn
	// torn is why a commit stopped halfway. It must not be stored, even if the
	// caller ignores the error.
	torn error
}

func (l *heldLog) CatchUp(ctx context.Context, slug string, have book.Version) (service.Delta, error) {
	delta, err := l.c.changesSince(ctx, slug, have)
	if err != nil || !delta.Whole {
		return delta, err
	}
	return l.c.whole(ctx, slug)
}

func (l *heldLog) Commit(ctx context.Context, base book.Version, head service.BookInfo, commit service.Commit) error {
	if l.torn != nil {
		return l.torn
	}
	if l.c.failed { // SQLite may have ended the transaction, and would commit each statement alone
		return explain(l.c.path, errors.New("an earlier read in this write failed"))
	}
	err := l.c.commit(ctx, base, head, commit)
	if !errors.Is(err, service.ErrStale) {
		l.torn = err
	}
	return err
}

func (l *heldLog) CommitAt(ctx context.Context, slug string, number int64) (service.Commit, error) {
	return l.c.commitAt(ctx, slug, number)
}

func (l *heldLog) History(ctx context.Context, slug string, q service.HistoryQuery) (service.HistoryPage, error) {
	return l.c.history(ctx, slug, q)
}
