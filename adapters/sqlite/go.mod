module github.com/outlinemcp/outline-mcp/adapters/sqlite

go 1.26.0

replace (
	github.com/outlinemcp/outline-mcp/core => ../../core
	github.com/outlinemcp/outline-mcp/migrations => ../../migrations
)

require (
	github.com/outlinemcp/outline-mcp/core v0.0.0
	github.com/outlinemcp/outline-mcp/migrations v0.0.0
	modernc.org/sqlite v1.63.0
)

require (
	github.com/blevesearch/snowballstem v0.9.0 // indirect
	github.com/bmatcuk/doublestar/v4 v4.10.7 // indirect
	github.com/dustin/go-humanize v1.1.0 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/google/uuid v1.6.0 // indirect
	github.com/hexops/gotextdiff v1.0.3 // indirect
	github.com/mattn/go-isatty v0.0.24 // indirect
	github.com/ncruces/go-strftime v1.1.0 // indirect
	github.com/remyoudompheng/bigfft v0.0.0-20230129092748-24d4a6f8daec // indirect
	golang.org/x/sys v0.49.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	modernc.org/libc v1.80.1 // indirect
	modernc.org/mathutil v1.7.1 // indirect
	modernc.org/memory v1.12.1 // indirect
)
