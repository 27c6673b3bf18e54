package treesitter

import (
	"context"
	"strings"
	"sync"
)

// A repository's identity is its first commit: all clones have it, whatever their
// remotes are called. A shallow clone does not, so it can neither name its own
// identity nor rule out another.
const identityPrefix = "git:"

// repository remembers what the history said, since walking it can take seconds.
type repository struct {
	mu       sync.Mutex
	identity string
	// foreign is keyed by identity, and holds only answers that will not change.
	foreign map[string]bool
}

// Repository implements code.Source.
func (s *Source) Repository(ctx context.Context) string {
	s.repository.mu.Lock()
	defer s.repository.mu.Unlock()
	if s.repository.identity == "" {
		if h, err := openHistory(s.disk, s.root); err == nil {
			defer h.close()
			s.repository.identify(ctx, h)
		}
	}
	return s.repository.identity
}

func (r *repository) identify(ctx context.Context, h *history) {
	if first, err := h.firstCommit(ctx); err == nil {
		r.identity = identityPrefix + first
	}
}

// Foreign implements code.Source.
func (s *Source) Foreign(ctx context.Context, identity string) bool {
	r := &s.repository
	r.mu.Lock()
	defer r.mu.Unlock()
	if foreign, known := r.foreign[identity]; known || identity == r.identity {
		return foreign
	}
	h, err := openHistory(s.disk, s.root)
	if err != nil {
		// Started outside any repository, the server is not where the code is. But
		// a code root that was named is taken at its word, as is a repository that
		// is shallow or cannot be read.
		_, inRepository := s.disk.repositoryTop(s.root)
		return !inRepository && s.disk.root == nil
	}
	defer h.close()
	foreign := !h.has(strings.TrimPrefix(identity, identityPrefix))
	if foreign && h.unborn() {
		return true
	}
	// Not finding the commit proves something only if the whole history can be read.
	if foreign && r.identity == "" {
		r.identify(ctx, h)
	}
	if ctx.Err() == nil {
		r.foreign[identity] = foreign && r.identity != ""
	}
	return r.foreign[identity]
}
