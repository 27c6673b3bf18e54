// Package wiring joins a store, source code and the transports into one running
// program. It knows no flag and no subcommand.
package wiring

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/user"

	"github.com/outlinemcp/outline-mcp/adapters/markdown"
	"github.com/outlinemcp/outline-mcp/adapters/treesitter"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/embeddings"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/folders"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/stores"
	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/code"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/transport/mcp"
)

// Settings are what the user chose.
type Settings struct {
	Version string
	// Book is the default book's layer. Without it the nearest .outline-book says.
	Book string
	// Also are further layers to read.
	Also []string
	// Project stands in for the working directory.
	Project string
	// Remote is set for an HTTP server: the files near it say nothing about its callers.
	Remote bool
	// NoSelection keeps select_book and init from changing the default book.
	NoSelection bool
	// CodeRoot confines the reading of code. Without it, NoCode forbids that altogether.
	CodeRoot string
	NoCode   bool
	FilesDir string
	ReadOnly bool
	MaxReply int
}

// Program is what the subcommands and servers work with.
type Program struct {
	Settings
	Logger *slog.Logger
	// Store and Books are nil until OpenStore.
	Store *stores.Opened
	// Router is Store with the folder books beside it.
	Router *folders.Router
	Books  *service.Service
	// Source and Anchors are nil without access to code.
	Source  *treesitter.Source
	Anchors *code.Anchors
	// stopEmbedding is nil until KeepEmbedded.
	stopEmbedding func()
}

// New returns a program with no store yet, which logs from level up.
func New(settings Settings, level slog.Level) (p *Program, err error) {
	p = &Program{Settings: settings, Logger: newLogger(level)}
	switch {
	case p.CodeRoot != "":
		p.Source, err = treesitter.Confined(p.CodeRoot)
	case !p.NoCode:
		p.Source, err = treesitter.UnconfinedIn(p.adoptedTop(), cmp.Or(p.Project, "."))
		if err != nil {
			p.Logger.Warn("going on without access to code", "error", err)
			return p, nil
		}
	}
	if p.Source != nil {
		p.Anchors = code.NewAnchors(p.Source)
	}
	return p, err
}

// OpenStore gives the program its store and service.
func (p *Program) OpenStore(ctx context.Context, location stores.Location) (err error) {
	if p.Store, err = location.Open(ctx); err != nil {
		return err
	}
	p.Router = folders.NewRouter(p.Store.Store, func() []folders.Listed { return p.Folders() })
	p.Books = service.New(p.Router, service.Options{Embeddings: embeddings.Chosen(p.ReadOnly)})
	p.Logger.InfoContext(ctx, "opened the store", "store", p.Store.Description)
	return nil
}

// Close releases the code root and the store.
func (p *Program) Close() (err error) {
	if p.stopEmbedding != nil {
		p.stopEmbedding()
	}
	if p.Source != nil {
		err = p.Source.Close()
	}
	if p.Store != nil {
		err = errors.Join(err, p.Router.Close(), p.Store.Close())
	}
	return err
}

// AsPerson returns the context of what the user does on the command line.
func (s Settings) AsPerson(ctx context.Context) context.Context {
	return service.WithCaller(ctx, service.Caller{Name: UserName(), Person: true, ReadOnly: s.ReadOnly})
}

// ServerOptions are the MCP server's options.
func (p *Program) ServerOptions() mcp.Options {
	o := mcp.Options{
		Service: p.Books, Anchors: p.Anchors, NoParsers: !treesitter.Available, Markdown: markdown.Reader{},
		Logger: p.Logger, Version: p.Version, User: UserName(), DefaultBook: p.DefaultBook,
		AlsoBooks: p.AlsoBooks, NoSelection: p.NoSelection, PlaceFiles: p.Files,
		ReadOnly: p.ReadOnly, FilesDir: p.FilesDir, MaxReply: p.MaxReply,
	}
	if p.Source != nil {
		o.Code = p.Source
	}
	if p.Store != nil {
		o.DescribeStore = p.Store.ExplainEmpty
	}
	return o
}

// UserName is the author of what a person does on the command line.
func UserName() string {
	name := cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"))
	if name == "" {
		if account, err := user.Current(); err == nil {
			name = account.Username
		}
	}
	if book.CheckLine("user", name) != nil {
		return "unknown"
	}
	return name
}
