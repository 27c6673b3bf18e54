package memory

import (
	"context"
	"maps"
	"slices"

	"github.com/outlinemcp/outline-mcp/core/access"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

var _ access.Store = (*Store)(nil)

// AccessEntries implements access.Store.
func (s *Store) AccessEntries(ctx context.Context) ([]access.Entry, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Collect(maps.Values(s.access)), ctx.Err()
}

// FindAccess implements access.Store.
func (s *Store) FindAccess(ctx context.Context, keys []string) ([]access.Entry, error) {
	entries, err := s.AccessEntries(ctx)
	return slices.DeleteFunc(entries, func(e access.Entry) bool { return !slices.Contains(keys, e.Key) }), err
}

// HasAccessEntries implements access.Store.
func (s *Store) HasAccessEntries(ctx context.Context) (bool, error) {
	entries, err := s.AccessEntries(ctx)
	return len(entries) > 0, err
}

// PutAccess implements access.Store.
func (s *Store) PutAccess(ctx context.Context, e access.Entry, replace bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, taken := s.access[e.Name]; taken && !replace {
		return fault.Conflict.Errorf("the access entry '%s' already exists", e.Name)
	}
	if s.access == nil {
		s.access = map[string]access.Entry{}
	}
	s.access[e.Name] = e
	return nil
}

// DeleteAccess implements access.Store.
func (s *Store) DeleteAccess(ctx context.Context, name string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.access, name)
	return nil
}
