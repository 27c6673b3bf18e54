package memory_test

import (
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/storetest"
)

func TestVectorConformance(t *testing.T) {
	storetest.RunVectors(t, func(*testing.T) service.Store { return memory.New() })
}
