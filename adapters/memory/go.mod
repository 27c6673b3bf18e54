module github.com/outlinemcp/outline-mcp/adapters/memory

go 1.26.0

require github.com/outlinemcp/outline-mcp/core v0.0.0

require (
	github.com/blevesearch/snowballstem v0.9.0 // indirect
	github.com/bmatcuk/doublestar/v4 v4.10.7 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/google/uuid v1.6.0 // indirect
	github.com/hexops/gotextdiff v1.0.3 // indirect
	golang.org/x/text v0.44.0 // indirect
)

replace github.com/outlinemcp/outline-mcp/core => ../../core
