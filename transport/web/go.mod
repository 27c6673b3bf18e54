module github.com/outlinemcp/outline-mcp/transport/web

go 1.26.0

replace (
	github.com/outlinemcp/outline-mcp/adapters/memory => ../../adapters/memory
	github.com/outlinemcp/outline-mcp/core => ../../core
)
