module github.com/outlinemcp/outline-mcp/scripts/clientcheck

go 1.26.0
