package treesitter

import (
	"context"
	"crypto/sha256"
	"maps"
	"path"
	"slices"

	"github.com/outlinemcp/outline-mcp/adapters/treesitter/internal/git"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

var _ code.Historian = (*Source)(nil)

// history is the code.History of a git repository.
type history struct {
	*git.Log
	source *Source
	// uncommitted is what Replaced found for the working tree, by commit and extension.
	uncommitted map[[2]string][]string
}

// OpenHistory implements code.Historian.
func (s *Source) OpenHistory() (code.History, error) {
	log, err := s.repository.OpenLog()
	if err != nil {
		return nil, err
	}
	return &history{Log: log, source: s, uncommitted: map[[2]string][]string{}}, nil
}

func (h *history) Replaced(ctx context.Context, before, after, like string) []string {
	key := [2]string{before, path.Ext(like)}
	if known, found := h.uncommitted[key]; found && after == code.WorkingTree {
		return known
	}
	contents := h.Differing(ctx, before, after)
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(contents)), func(other string) bool {
		return !h.source.SameLanguage(other, like) && path.Ext(other) != path.Ext(like)
	})
	if after != code.WorkingTree {
		return paths
	}
	var replaced []string
	for i, sketch := range h.source.Sketches(ctx, paths) {
		if sketch == nil || sketch.Content != contents[paths[i]] {
			replaced = append(replaced, paths[i])
		}
	}
	h.uncommitted[key] = replaced
	return replaced
}

func (h *history) FingerprintsAt(ctx context.Context, commit, file string) (*code.Fingerprints, error) {
	return loadAt(ctx, h, commit, file, fingerprintsView, fingerprintsOf)
}

func (h *history) DissectAt(ctx context.Context, commit, file string) (*code.Dissection, error) {
	return loadAt(ctx, h, commit, file, dissectionView, dissectionOf)
}

// loadAt is load for a file in a commit.
func loadAt[V any](ctx context.Context, h *history, commit, file string, view code.Detail, derive func(context.Context, string, content) (V, int)) (value V, err error) {
	id := h.ContentAt(commit, file)
	if id == "" {
		return value, fault.NotFound.Errorf("no file %s in commit %s", book.Quote(file), commit)
	}
	// The path of a file on disk is absolute, so it is never such a key.
	key := cacheKey{id + path.Ext(file), view}
	if known, found := h.source.cache.get(key); found {
		return known.value.(V), nil
	}
	text, err := h.Content(id, maxParsedBytes)
	if err != nil {
		return value, err
	}
	c := content{text: string(text), size: int64(len(text)), sum: sha256.Sum256(text)}
	if err := h.source.parsing.Acquire(ctx, c.size); err != nil {
		return value, err
	}
	defer h.source.parsing.Release(c.size)
	value, weight := derive(ctx, file, c)
	if ctx.Err() == nil {
		h.source.cache.put(key, cached{value: value, weight: weight})
	}
	return value, ctx.Err()
}
