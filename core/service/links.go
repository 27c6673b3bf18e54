package service

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/mdimport"
)

// FollowLink returns the node that a link in the text of another means, or nil,
// and the heading that is left to find in that node's own text. A wikilink may
// also be an id. The first link by name in each version costs a pass over the book.
func (s *Service) FollowLink(ctx context.Context, b *book.Book, from book.ID, ref mdimport.Reference) (target *book.Node, heading string) {
	byID, err := b.ResolveID(ref.Path)
	if err == nil && ref.Wiki {
		return byID, ref.Heading
	}
	warm := s.cache.acquire(b.Slug())
	defer s.cache.release(warm)
	resolver := warm.indexes.links.at(b, func() *mdimport.Resolver {
		return mdimport.NewResolver(b, s.FolderOf(ctx, b.Slug()).relativeFiles())
	})
	id, heading := resolver.Find(from, ref)
	return b.Node(id), heading
}

// relativeFiles is Files with paths within the folder. It is nil for a stored book.
func (f Folder) relativeFiles() func(book.ID) string {
	if f.Files == nil {
		return nil
	}
	return func(id book.ID) string {
		within := strings.TrimPrefix(f.Files(id), f.Path)
		return strings.Trim(strings.ReplaceAll(within, `\`, "/"), "/")
	}
}

// warmLinks is the resolver of the version that was last asked about.
type warmLinks struct {
	mu       sync.Mutex
	version  book.Version
	resolver *mdimport.Resolver
	bytes    atomic.Int64
}

func (w *warmLinks) at(b *book.Book, build func() *mdimport.Resolver) *mdimport.Resolver {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.resolver == nil || w.version != b.Version() {
		w.resolver, w.version = build(), b.Version()
		w.bytes.Store(int64(w.resolver.Weight()))
	}
	return w.resolver
}

func (w *warmLinks) Weight() int { return int(w.bytes.Load()) }
