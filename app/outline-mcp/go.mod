module github.com/outlinemcp/outline-mcp/app/outline-mcp

go 1.26.0

replace (
	github.com/outlinemcp/outline-mcp/adapters/markdown => ../../adapters/markdown
	github.com/outlinemcp/outline-mcp/adapters/memory => ../../adapters/memory
	github.com/outlinemcp/outline-mcp/adapters/postgres => ../../adapters/postgres
	github.com/outlinemcp/outline-mcp/adapters/shelfjson => ../../adapters/shelfjson
	github.com/outlinemcp/outline-mcp/adapters/sqlite => ../../adapters/sqlite
	github.com/outlinemcp/outline-mcp/adapters/treesitter => ../../adapters/treesitter
	github.com/outlinemcp/outline-mcp/core => ../../core
	github.com/outlinemcp/outline-mcp/migrations => ../../migrations
	github.com/outlinemcp/outline-mcp/transport/mcp => ../../transport/mcp
	github.com/outlinemcp/outline-mcp/transport/web => ../../transport/web
)
