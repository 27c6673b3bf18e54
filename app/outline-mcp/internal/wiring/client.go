package wiring

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/bookfile"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/delivery"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// ClientBooks are a project's layers as one run of a hook sees them.
type ClientBooks struct {
	program *Program
	layers  service.Layers
	folders map[*book.Book]service.Folder
	// onServer says that the client's tools are those of a shared server.
	onServer bool
}

// OpenForClient opens the layers, and the store that locate names only if one of them is in it.
func (p *Program) OpenForClient(ctx context.Context, locate func() (stores.Location, error)) (*ClientBooks, error) {
	layers, err := p.openClientLayers(ctx, locate)
	if err != nil {
		return nil, err
	}
	location, _ := locate() // where it matters, opening the layers has reported the error
	books := &ClientBooks{program: p, layers: layers, folders: map[*book.Book]service.Folder{}, onServer: location.Kind == stores.Server}
	for _, b := range layers.Books {
		books.folders[b] = p.Books.FolderOf(ctx, b.Slug())
	}
	return books, nil
}

// Deliver answers a request, less the notes of the files that the client has loaded by itself.
func (c *ClientBooks) Deliver(ctx context.Context, r delivery.Request, loaded func(file string) bool) (delivery.Result, error) {
	r.Anchors = c.program.Anchors
	if c.onServer {
		r.Opening = c.openingOnServer()
	}
	r.Skip = func(b *book.Book, n *book.Node) bool {
		file := c.folders[b].FileOf(b, n.ID)
		return file != "" && loaded(file)
	}
	return c.program.Books.DeliverFrom(ctx, c.layers, r), ctx.Err()
}

// openingOnServer promises only what a shared server's tools can do. They may
// know none of the project's layers, and never reach its files.
func (c *ClientBooks) openingOnServer() string {
	var lines, onServer, inFiles []string
	for i, b := range c.layers.Books {
		if i == 0 && !c.layers.NoDefault {
			lines = append(lines, "Book: "+delivery.Name(b))
		}
		if c.folders[b].Path == "" {
			onServer = append(onServer, strconv.Quote(b.Slug()))
		} else {
			inFiles = append(inFiles, strconv.Quote(b.Slug()))
		}
	}
	if len(onServer) > 0 {
		lines = append(lines, "Pass book: "+strings.Join(onServer, " or ")+" to the outline-mcp tools to search, read and update it.")
	}
	if len(inFiles) > 0 {
		lines = append(lines, "The server's tools cannot reach book "+strings.Join(inFiles, " or ")+
			", which is in this project's files. For that, run a tool in the shell: outline-mcp call TOOL 'JSON' --as-model")
	}
	return strings.Join(lines, "\n")
}

// storeTimeLimit leaves a hook the time to give the folders' notes when the store does not answer.
const storeTimeLimit = 2 * time.Second

func (p *Program) openClientLayers(ctx context.Context, locate func() (stores.Location, error)) (service.Layers, error) {
	listed, err := p.Layers()
	if err != nil {
		return service.Layers{}, err
	}
	inFolders := slices.DeleteFunc(slices.Clone(listed.All), func(l bookfile.Layer) bool { return l.Path == "" })
	switch {
	case len(inFolders) == len(listed.All):
		return p.openFolderLayers(ctx, listed)
	case len(inFolders) == 0:
		return p.openAllLayers(ctx, locate)
	}
	limited, cancel := context.WithTimeoutCause(ctx, storeTimeLimit, fmt.Errorf("no answer within %v", storeTimeLimit))
	defer cancel()
	layers, storeErr := p.openAllLayers(limited, locate)
	if storeErr == nil {
		return layers, nil
	}
	if p.Store != nil {
		_ = errors.Join(p.Router.Close(), p.Store.Close()) // it has failed already
	}
	layers, err = p.openFolderLayers(ctx, listed)
	warning := fmt.Sprintf("Warning: the rules of the books in the store are missing, because outline-mcp could not read them (%.400s). Tell the user.", book.OneLine(storeErr.Error()))
	layers.Warnings = append(layers.Warnings, warning)
	return layers, err
}

func (p *Program) openAllLayers(ctx context.Context, locate func() (stores.Location, error)) (service.Layers, error) {
	location, err := locate()
	if err != nil {
		return service.Layers{}, err
	}
	if err := p.OpenStore(ctx, location); err != nil {
		return service.Layers{}, err
	}
	return p.Books.OpenLayers(ctx, p.Choice())
}

// openFolderLayers opens those of the layers that are folders, beside an empty store.
func (p *Program) openFolderLayers(ctx context.Context, listed Layers) (service.Layers, error) {
	if err := p.OpenStore(ctx, stores.Location{Kind: stores.Memory}); err != nil {
		return service.Layers{}, err
	}
	var first string
	var others []string
	for i, layer := range listed.All {
		switch {
		case layer.Path == "":
		case i == 0 && listed.HasDefault:
			first = layer.Slug
		default:
			others = append(others, layer.Slug)
		}
	}
	return p.Books.OpenLayers(ctx, service.BookChoice{
		Default: func() (string, error) { return first, nil },
		Also:    func() ([]string, error) { return others, nil },
	})
}
