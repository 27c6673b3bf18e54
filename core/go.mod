module github.com/outlinemcp/outline-mcp/core

go 1.26.0

require github.com/google/uuid v1.6.0

require github.com/hexops/gotextdiff v1.0.3

require (
	github.com/blevesearch/snowballstem v0.9.0
	github.com/go-json-experiment/json v1.27.2
	golang.org/x/text v0.44.0
	pgregory.net/rapid v1.3.0
)

require github.com/bmatcuk/doublestar/v4 v4.10.7
