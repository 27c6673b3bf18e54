package postgres

import (
	"context"
	"database/sql/driver"
	"fmt"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/pool"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// uuid is an id as a column holds it. NULL is read as book.Root.
type uuid struct{ book.ID }

func (u uuid) Value() (driver.Value, error) { return u.String(), nil }

func (u *uuid) Scan(column any) error {
	switch text := column.(type) {
	case nil:
		u.ID = book.Root
		return nil
	case []byte:
		return u.UnmarshalText(text)
	}
	return fmt.Errorf("a %T is not a UUID", column)
}

// optional returns "" for book.Root.
func (u uuid) optional() string {
	if u.ID == book.Root {
		return ""
	}
	return u.String()
}

type bookRow struct {
	bun.BaseModel `bun:"table:outline_books"`

	ID          int64 `bun:",pk,autoincrement"`
	Slug        string
	Title       string
	MaxDepth    int
	Archived    bool
	Version     int64
	CommitID    uuid
	NodeCount   int
	ActiveCount int
	ChangeCount int64
	UpdatedAt   book.Time
}

// bookColumns are named one by one, so that a kept statement outlives a new column.
const bookColumns = `b.id, b.slug, b.title, b.max_depth, b.archived, b.version, b.commit_id,
	b.node_count, b.active_count, b.change_count, b.updated_at`

func bookRowOf(info service.BookInfo) *bookRow {
	return &bookRow{
		Slug: info.Slug, Title: info.Title, MaxDepth: info.MaxDepth, Archived: info.Archived,
		Version: info.Version.Number, CommitID: uuid{info.Version.Commit},
		NodeCount: info.Nodes, ActiveCount: info.Active, UpdatedAt: info.UpdatedAt,
	}
}

func (r *bookRow) head() book.Head {
	return book.Head{
		Slug:     r.Slug,
		Settings: book.Settings{Title: r.Title, MaxDepth: r.MaxDepth, Archived: r.Archived},
		Version:  book.Version{Number: r.Version, Commit: r.CommitID.ID},
	}
}

func (r *bookRow) info() service.BookInfo {
	return service.BookInfo{Head: r.head(), Nodes: r.NodeCount, Active: r.ActiveCount, UpdatedAt: r.UpdatedAt}
}

type commitRow struct {
	bun.BaseModel `bun:"table:outline_commits"`

	Version     int64
	ID          uuid
	At          book.Time
	ChangeCount int64
	Tool        string
	Author      string
}

const (
	commitColumns = "version, id, at, change_count, tool, author"
	commitsTarget = "outline_commits (book, " + commitColumns + ")"
)

func (r commitRow) commit() service.Commit {
	return service.Commit{Version: book.Version{Number: r.Version, Commit: r.ID.ID}, At: r.At, Tool: r.Tool, Author: r.Author}
}

func copyCommit(ctx context.Context, w *pool.Copier, bookID int64, c service.Commit, changeCount int64) error {
	return w.Int(bookID).Int(c.Version.Number).Text(c.Version.Commit.String()).Int(int64(c.At)).Int(changeCount).
		Text(c.Tool).Text(c.Author).EndRow(ctx)
}

type snapshotRow struct {
	bun.BaseModel `bun:"table:outline_snapshots"`

	At    book.Time
	Bytes int64
	Label string
}

func (r snapshotRow) info() service.SnapshotInfo {
	return service.SnapshotInfo{At: r.At, Label: r.Label, Bytes: r.Bytes}
}
