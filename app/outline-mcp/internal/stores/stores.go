// Package stores opens the store that a database URL names.
package stores

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/adapters/postgres"
	"github.com/outlinemcp/outline-mcp/adapters/sqlite"
	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/remote"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// Kind is a kind of store.
type Kind string

// The kinds.
const (
	Embedded Kind = "embedded"
	Postgres Kind = "PostgreSQL"
	Memory   Kind = "memory"
)

// Location says where a store is.
type Location struct {
	Kind Kind
	// Path is the absolute path of an embedded store.
	Path string
	// URL is that of a PostgreSQL store. It may hold a password: never show it.
	URL string
	// Client reaches a server's books.
	Client *remote.Client
}

// Default returns the embedded store in the user's data folder.
func Default() Location {
	return Location{Kind: Embedded, Path: filepath.Join(xdg.DataHome, "outline-mcp", "outline.db")}
}

// Parse reads a database URL. No error repeats it.
func Parse(url string) (Location, error) {
	url = strings.TrimSpace(url)
	scheme, rest, _ := strings.Cut(url, ":")
	switch scheme = strings.ToLower(scheme); {
	case scheme == "postgres" || scheme == "postgresql":
		return Location{Kind: Postgres, URL: scheme + url[len(scheme):]}, nil
	case scheme == "memory" && strings.Trim(rest, "/") == "":
		return Location{Kind: Memory}, nil
	case scheme == "sqlite" && strings.Trim(rest, "/") != "" && rest != ":memory:":
		path, err := ExpandPath(strings.TrimPrefix(rest, "//"))
		return Location{Kind: Embedded, Path: path}, err
	}
	return Location{}, fault.Invalid.Errorf("the database URL is not a Postgres URL or another known form: use postgres://USER:PASSWORD@HOST/DATABASE, sqlite:PATH or memory:")
}

// ExpandPath makes a path absolute and expands a leading ~, which no shell does
// for a value in a client's configuration file.
func ExpandPath(path string) (string, error) {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fault.Invalid.Errorf("cannot expand ~ in %s: %w", path, err)
		}
		path = filepath.Join(home, path[1:])
	}
	return filepath.Abs(path)
}

// Opened is an open store. Store is the adapter's own type.
type Opened struct {
	Store    service.Store
	Location Location
	// Description says where the store is, with no secret.
	Description string
}

// Open opens the store. An embedded one is created and migrated as need be;
// PostgreSQL never is.
func (l Location) Open(ctx context.Context) (*Opened, error) {
	switch l.Kind {
	case Postgres:
		store, err := postgres.Open(ctx, l.URL)
		if err != nil {
			return nil, err
		}
		return &Opened{store, l, store.Describe()}, nil
	case Server:
		return l.openServer(), nil
	case Embedded:
		store, err := sqlite.Open(ctx, l.Path)
		if err != nil {
			return nil, err
		}
		return &Opened{store, l, "embedded store " + l.Path}, nil
	default:
		return &Opened{memory.New(), l, "memory, which is lost at exit"}, nil
	}
}

// Close releases the store.
func (o *Opened) Close() error {
	if closer, ok := o.Store.(interface{ Close() error }); ok {
		return closer.Close()
	}
	return nil
}

// OriginalTablesHint is what to tell a user whose database holds the Rust outline-mcp's books.
const OriginalTablesHint = "This database also holds the tables of the Rust outline-mcp: bring its books in with `outline-mcp import-original`."

// ExplainEmpty tells the user of an empty shelf where it is, and where the books may be instead.
func (o *Opened) ExplainEmpty(ctx context.Context) string {
	text := fmt.Sprintf("Store: %s.", o.Description)
	if old := oldShelf(); old != "" {
		text += "\nBooks of the Rust outline-mcp are in " + old + ": bring them in with `outline-mcp import-shelf --shelf ~/" + oldShelfFolder + "`."
	}
	if store, ok := o.Store.(*postgres.Store); ok {
		if found, err := store.HasOriginalTables(ctx); found && err == nil {
			text += "\n" + OriginalTablesHint
		}
	}
	return text
}

// oldShelfFolder is where the Rust outline-mcp, up to 0.14, kept books by default.
const oldShelfFolder = ".config/outline-mcp/books"

// oldShelf returns that folder's path if it holds any book, else "".
func oldShelf() string {
	path, err := ExpandPath("~/" + oldShelfFolder)
	if err != nil {
		return ""
	}
	if books, _ := fs.Glob(os.DirFS(path), "*.json"); len(books) == 0 {
		return ""
	}
	return path
}
