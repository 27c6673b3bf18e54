// Package git says which repository a folder belongs to, and reads its history.
package git

import (
	"context"
	"strings"
	"sync"

	"github.com/outlinemcp/outline-mcp/adapters/treesitter/internal/files"
)

// A repository's identity is its first commit: all clones have it, whatever their
// remotes are called. A shallow clone does not, so it can neither name its own
// identity nor rule out another.
const identityPrefix = "git:"

// Repository remembers what the history said, since walking it can take seconds.
// It is safe for concurrent use.
type Repository struct {
	disk       files.Disk
	top        string
	remembered func() *remembered

	mu       sync.Mutex
	identity string
	// foreign is keyed by identity, and holds only answers that will not change.
	foreign map[string]bool
}

// At returns the repository whose top is a folder, which need not be in one.
func At(disk files.Disk, top string) *Repository {
	return &Repository{disk: disk, top: top, remembered: sync.OnceValue(newRemembered), foreign: map[string]bool{}}
}

// Identity returns the repository's identity, or "" if that cannot be known.
func (r *Repository) Identity(ctx context.Context) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.identity != "" {
		return r.identity
	}
	h, err := openHistory(r.disk, r.top)
	if err != nil {
		return ""
	}
	defer h.close()
	r.identify(ctx, h)
	return r.identity
}

func (r *Repository) identify(ctx context.Context, h *history) {
	if first, err := h.firstCommit(ctx); err == nil {
		r.identity = identityPrefix + first
	}
}

// Foreign reports whether an identity is known to be that of another repository.
func (r *Repository) Foreign(ctx context.Context, identity string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if foreign, known := r.foreign[identity]; known || identity == r.identity {
		return foreign
	}
	h, err := openHistory(r.disk, r.top)
	if err != nil {
		// Started outside any repository, the server is not where the code is. But
		// a code root that was named is taken at its word, as is a repository that
		// is shallow or cannot be read.
		_, inRepository := r.disk.RepositoryTop(r.top)
		return !inRepository && r.disk.Root() == ""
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
