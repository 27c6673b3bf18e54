module github.com/outlinemcp/outline-mcp/transport/mcp

go 1.26.0

replace (
	github.com/outlinemcp/outline-mcp/adapters/markdown => ../../adapters/markdown
	github.com/outlinemcp/outline-mcp/adapters/memory => ../../adapters/memory
	github.com/outlinemcp/outline-mcp/core => ../../core
)

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/hashicorp/golang-lru/v2 v2.0.7
	github.com/mark3labs/mcp-go v1.6.0
	github.com/outlinemcp/outline-mcp/adapters/memory v0.0.0
	github.com/outlinemcp/outline-mcp/core v0.0.0
	golang.org/x/sync v0.25.0
)

require (
	github.com/bmatcuk/doublestar/v4 v4.10.7 // indirect
	github.com/goccy/go-yaml v1.19.2 // indirect
	github.com/yuin/goldmark/v2 v2.1.16 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

require (
	github.com/blevesearch/snowballstem v0.9.0 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/google/jsonschema-go v0.4.2 // indirect
	github.com/google/uuid v1.6.0 // indirect
	github.com/hexops/gotextdiff v1.0.3 // indirect
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.2 // indirect
	github.com/outlinemcp/outline-mcp/adapters/markdown v0.0.0
	github.com/spf13/cast v1.7.1 // indirect
	github.com/yosida95/uritemplate/v3 v3.0.2 // indirect
	golang.org/x/text v0.44.0 // indirect
)
