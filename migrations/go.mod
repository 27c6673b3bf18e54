module github.com/outlinemcp/outline-mcp/migrations

go 1.26.0
