module github.com/outlinemcp/outline-mcp/adapters/onnx

go 1.26.0

replace github.com/outlinemcp/outline-mcp/core => ../../core

require (
	github.com/outlinemcp/outline-mcp/core v0.0.0
	github.com/yalue/onnxruntime_go v1.26.0
	golang.org/x/sync v0.25.0
	golang.org/x/text v0.45.0
)

require (
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/google/uuid v1.6.0 // indirect
)
