module github.com/outlinemcp/outline-mcp/adapters/shelfjson

go 1.26.0

replace github.com/outlinemcp/outline-mcp/core => ../../core
