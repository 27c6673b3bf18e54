package stores

import (
	"path/filepath"

	"github.com/adrg/xdg"

	"github.com/outlinemcp/outline-mcp/app/outline-mcp/internal/remote"
)

// Server is the kind of a shared server's books, as read over HTTP.
const Server Kind = "server"

// OnServer returns the location of the books that a client reaches.
func OnServer(client *remote.Client) Location { return Location{Kind: Server, Client: client} }

func (l Location) openServer() *Opened {
	copies := filepath.Join(xdg.CacheHome, "outline-mcp", "server-books")
	return &Opened{Store: l.Client.Store(copies), Location: l, Description: "the server " + l.Client.Server()}
}
