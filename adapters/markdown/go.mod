module github.com/outlinemcp/outline-mcp/adapters/markdown

go 1.26.0

replace github.com/outlinemcp/outline-mcp/core => ../../core
