package memory_test

import (
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/storetest"
)

func TestRewriterConformance(t *testing.T) {
	storetest.RunRewriter(t, func(*testing.T) service.Store { return memory.New() })
}
