package wiring

import (
	"context"
	"sync"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/folders"
)

// UpdateMirrors has a server read its folder layers in the background, once. A hook has too
// little time to build the mirror of a large one, so it would fail at every event until someone did.
func (p *Program) UpdateMirrors(ctx context.Context) (stop func()) {
	if p.Books == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	working.Go(func() {
		for _, folder := range p.Folders() {
			if !folder.Spare && ctx.Err() == nil {
				_ = folders.UpdateMirror(ctx, folder.BookFolderOptions) // the first call for the book tells what is wrong
			}
		}
	})
	return func() {
		cancel()
		working.Wait()
	}
}
