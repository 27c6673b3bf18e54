package sqlite

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/access"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

var _ access.Store = (*Store)(nil)

const (
	accessColumns = "name, role, key, books, created_at, expires_at, revoked_at"
	selectAccess  = "SELECT " + accessColumns + " FROM access"
)

func (s *Store) queryAccess(ctx context.Context, query string, args ...any) (entries []access.Entry, err error) {
	err = s.latest().query(ctx, func(r row) error {
		e := access.Entry{Name: r.text(0), Role: access.Role(r.text(1)), Key: r.text(2), CreatedAt: r.time(4), ExpiresAt: r.time(5), RevokedAt: r.time(6)}
		if r[3] != nil {
			e.Books = strings.Split(r.text(3), ",")
		}
		entries = append(entries, e)
		return nil
	}, query, args...)
	return entries, err
}

// AccessEntries implements access.Store.
func (s *Store) AccessEntries(ctx context.Context) ([]access.Entry, error) {
	return s.queryAccess(ctx, selectAccess)
}

// FindAccess implements access.Store.
func (s *Store) FindAccess(ctx context.Context, keys []string) ([]access.Entry, error) {
	if len(keys) == 1 {
		return s.queryAccess(ctx, selectAccess+" WHERE key = ?", keys[0])
	}
	list, err := json.Marshal(keys)
	if err != nil {
		return nil, err
	}
	return s.queryAccess(ctx, selectAccess+" WHERE key IN (SELECT value FROM json_each(?))", string(list))
}

// HasAccessEntries implements access.Store.
func (s *Store) HasAccessEntries(ctx context.Context) (bool, error) {
	r, err := s.latest().one(ctx, "SELECT 1 FROM access LIMIT 1")
	return r != nil, err
}

// PutAccess implements access.Store.
func (s *Store) PutAccess(ctx context.Context, e access.Entry, replace bool) error {
	var books any
	if e.Books != nil {
		books = strings.Join(e.Books, ",")
	}
	return s.write(ctx, func(c *conn) error {
		taken, err := c.one(ctx, "SELECT 1 FROM access WHERE name = ?", e.Name)
		if err != nil {
			return err
		}
		if taken != nil && !replace {
			return fault.Conflict.Errorf("the access entry '%s' already exists", e.Name)
		}
		return c.exec(ctx, "REPLACE INTO access ("+accessColumns+") VALUES (?, ?, ?, ?, ?, ?, ?)",
			e.Name, string(e.Role), e.Key, books, e.CreatedAt, e.ExpiresAt, e.RevokedAt)
	})
}

// DeleteAccess implements access.Store.
func (s *Store) DeleteAccess(ctx context.Context, name string) error {
	return s.write(ctx, func(c *conn) error { return c.exec(ctx, "DELETE FROM access WHERE name = ?", name) })
}
