module github.com/outlinemcp/outline-mcp/adapters/markdown

go 1.26.0

require (
	github.com/goccy/go-yaml v1.19.2
	github.com/outlinemcp/outline-mcp/core v0.0.0
	github.com/yuin/goldmark/v2 v2.1.16
	golang.org/x/text v0.44.0
	pgregory.net/rapid v1.3.0
)

require github.com/google/uuid v1.6.0 // indirect

replace github.com/outlinemcp/outline-mcp/core => ../../core
