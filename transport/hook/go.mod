module github.com/outlinemcp/outline-mcp/transport/hook

go 1.26.0

replace github.com/outlinemcp/outline-mcp/core => ../../core

require (
	github.com/gofrs/flock v0.13.2
	github.com/outlinemcp/outline-mcp/core v0.0.0
	github.com/tailscale/hujson v0.0.0-20260727124030-b80ff77dac4f
	mvdan.cc/sh/v3 v3.14.1
)

require (
	github.com/blevesearch/snowballstem v0.9.0 // indirect
	github.com/bmatcuk/doublestar/v4 v4.10.7 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/google/uuid v1.6.0 // indirect
	github.com/hexops/gotextdiff v1.0.3 // indirect
	golang.org/x/sys v0.49.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)
