package wiring

import (
	"context"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/embeddings"
)

// KeepEmbedded has a server embed its books in the background until Close.
// Without a store or a model it does nothing.
func (p *Program) KeepEmbedded(ctx context.Context) {
	if p.Books == nil {
		return
	}
	warn := func(err error) { p.Logger.WarnContext(ctx, "notes are not being embedded", "error", err) }
	p.stopEmbedding = p.Books.KeepEmbedded(ctx, func(ctx context.Context) []string {
		embeddings.DownloadUnattended(ctx, warn)
		return p.servedBooks(ctx)
	}, warn)
}

// servedBooks names a project's layers, or all of a shared server's books. Any
// other is embedded once it is read, and that read tells what is wrong here.
func (p *Program) servedBooks(ctx context.Context) (slugs []string) {
	if !p.Remote {
		layers, _ := p.Books.OpenLayers(ctx, p.Choice())
		return layers.Slugs()
	}
	shelf, _ := p.Books.Shelf(ctx)
	for _, info := range shelf {
		if !info.Archived {
			slugs = append(slugs, info.Slug)
		}
	}
	return slugs
}
