package postgres

import (
	"database/sql/driver"
	"fmt"

	"github.com/uptrace/bun"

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

// IsZero makes book.Root NULL in a column that is marked nullzero.
func (u uuid) IsZero() bool { return u.ID == book.Root }

type bookRow struct {
	bun.BaseModel `bun:"table:outline_books,alias:b"`

	ID          int64 `bun:",pk,autoincrement"`
	Slug        string
	Title       string
	MaxDepth    int
	Archived    bool
	ReviewRules bool
	Version     int64
	CommitID    uuid
	NodeCount   int
	ActiveCount int
	EntryCount  int64
	UpdatedAt   book.Time
}

func bookRowOf(info service.BookInfo) *bookRow {
	return &bookRow{
		Slug: info.Slug, Title: info.Title, MaxDepth: info.MaxDepth, Archived: info.Archived, ReviewRules: info.ReviewRules,
		Version: info.Version.Number, CommitID: uuid{info.Version.Commit},
		NodeCount: info.Nodes, ActiveCount: info.Active, UpdatedAt: info.UpdatedAt,
	}
}

func (r *bookRow) head() book.Head {
	return book.Head{
		Slug:     r.Slug,
		Settings: book.Settings{Title: r.Title, MaxDepth: r.MaxDepth, Archived: r.Archived, ReviewRules: r.ReviewRules},
		Version:  book.Version{Number: r.Version, Commit: r.CommitID.ID},
	}
}

func (r *bookRow) info() service.BookInfo {
	return service.BookInfo{Head: r.head(), Nodes: r.NodeCount, Active: r.ActiveCount, UpdatedAt: r.UpdatedAt}
}

type commitRow struct {
	bun.BaseModel `bun:"table:outline_commits"`

	Book, Version int64
	ID            uuid `bun:"type:uuid"`
	At            book.Time
	ChangeCount   int64
	Tool, Author  string
}

func commitRowOf(bookID int64, c service.Commit, changeCount int64) commitRow {
	return commitRow{
		Book: bookID, Version: c.Version.Number, ID: uuid{c.Version.Commit}, At: c.At,
		ChangeCount: changeCount, Tool: c.Tool, Author: c.Author,
	}
}

func (r commitRow) commit() service.Commit {
	return service.Commit{Version: book.Version{Number: r.Version, Commit: r.ID.ID}, At: r.At, Tool: r.Tool, Author: r.Author}
}

type snapshotRow struct {
	bun.BaseModel `bun:"table:outline_snapshots"`

	Book  int64
	At    book.Time
	Bytes int64
	Label string
}

func (r snapshotRow) info() service.SnapshotInfo {
	return service.SnapshotInfo{At: r.At, Label: r.Label, Bytes: r.Bytes}
}

type chunkRow struct {
	bun.BaseModel `bun:"table:outline_snapshot_chunks"`

	Book    int64
	At      book.Time
	Ordinal int
	Content []byte
}
