module github.com/outlinemcp/outline-mcp/adapters/postgres

go 1.26.0

replace (
	github.com/outlinemcp/outline-mcp/core => ../../core
	github.com/outlinemcp/outline-mcp/migrations => ../../migrations
)
