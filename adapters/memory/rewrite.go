package memory

import (
	"context"

	"github.com/outlinemcp/outline-mcp/core/service"
)

var _ service.Rewriter = (*Store)(nil)

// Rewrite implements service.Rewriter.
func (s *Store) Rewrite(ctx context.Context, slug string, r service.Rewrite) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.Export(ctx, slug, func(old service.Archive) error {
		a, err := r.Apply(old)
		if err != nil {
			return err
		}
		rewritten, err := shelve(a)
		if err != nil {
			return err
		}
		return s.with(ctx, &s.mu, slug, func(b *shelved) error {
			rewritten.vectors = b.vectors
			*b = *rewritten
			return nil
		})
	})
}

// Scrub implements service.Rewriter. There are no files.
func (s *Store) Scrub(ctx context.Context) error { return ctx.Err() }
