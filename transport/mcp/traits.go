package mcp

import (
	"slices"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/tools/call"
)

// ChangesBook reports whether a tool is one that read-only mode leaves out.
func ChangesBook(tool string) bool {
	return slices.ContainsFunc(tools.Catalogue(), func(t call.Tool) bool { return t.Name == tool && t.Is(call.ChangesBook) })
}
