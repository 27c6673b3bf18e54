package postgres

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/outlinemcp/outline-mcp/core/access"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

var _ access.Store = (*Store)(nil)

type accessRow struct {
	bun.BaseModel `bun:"table:outline_access,alias:a"`

	Name      string `bun:",pk"`
	Role      access.Role
	Key       string
	Books     []string `bun:",array"`
	CreatedAt book.Time
	ExpiresAt book.Time
	RevokedAt book.Time
}

func (s *Store) selectAccess(ctx context.Context, where string, args ...any) ([]access.Entry, error) {
	return read(s, func(db bun.IDB) (entries []access.Entry, err error) {
		var rows []accessRow
		err = db.NewSelect().Model(&rows).Where(where, args...).Scan(ctx)
		for _, r := range rows {
			entries = append(entries, access.Entry{
				Name: r.Name, Role: r.Role, Key: r.Key, Books: r.Books, CreatedAt: r.CreatedAt, ExpiresAt: r.ExpiresAt, RevokedAt: r.RevokedAt,
			})
		}
		return entries, err
	})
}

// AccessEntries implements access.Store.
func (s *Store) AccessEntries(ctx context.Context) ([]access.Entry, error) {
	return s.selectAccess(ctx, "true")
}

// FindAccess implements access.Store.
func (s *Store) FindAccess(ctx context.Context, keys []string) ([]access.Entry, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	return s.selectAccess(ctx, "key IN (?)", bun.List(keys))
}

// HasAccessEntries implements access.Store.
func (s *Store) HasAccessEntries(ctx context.Context) (bool, error) {
	return read(s, func(db bun.IDB) (bool, error) { return db.NewSelect().Model((*accessRow)(nil)).Exists(ctx) })
}

const replaceAccess = `CONFLICT (name) DO UPDATE
SET role = excluded.role, key = excluded.key, books = excluded.books,
	created_at = excluded.created_at, expires_at = excluded.expires_at, revoked_at = excluded.revoked_at`

// PutAccess implements access.Store.
func (s *Store) PutAccess(ctx context.Context, e access.Entry, replace bool) error {
	row := accessRow{Name: e.Name, Role: e.Role, Key: e.Key, Books: e.Books, CreatedAt: e.CreatedAt, ExpiresAt: e.ExpiresAt, RevokedAt: e.RevokedAt}
	onConflict := "CONFLICT DO NOTHING"
	if replace {
		onConflict = replaceAccess
	}
	return s.update(ctx, func(tx bun.IDB) error {
		result, err := tx.NewInsert().Model(&row).On(onConflict).Exec(ctx)
		if err != nil {
			return err
		}
		stored, err := result.RowsAffected()
		if err == nil && stored == 0 {
			return fault.Conflict.Errorf("the access entry '%s' already exists", e.Name)
		}
		return err
	})
}

// DeleteAccess implements access.Store.
func (s *Store) DeleteAccess(ctx context.Context, name string) error {
	return s.update(ctx, func(tx bun.IDB) error {
		_, err := tx.NewDelete().Model(&accessRow{Name: name}).WherePK().Exec(ctx)
		return err
	})
}
