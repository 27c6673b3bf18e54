module github.com/outlinemcp/outline-mcp/scripts/benchmark

go 1.26.0
