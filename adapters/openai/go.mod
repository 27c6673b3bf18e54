module github.com/outlinemcp/outline-mcp/adapters/openai

go 1.26.0

replace github.com/outlinemcp/outline-mcp/core => ../../core

require github.com/outlinemcp/outline-mcp/core v0.0.0

require (
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/google/uuid v1.6.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)
