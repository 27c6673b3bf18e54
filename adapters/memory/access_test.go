package memory_test

import (
	"testing"

	"github.com/outlinemcp/outline-mcp/adapters/memory"
	"github.com/outlinemcp/outline-mcp/core/storetest"
)

func TestAccessConformance(t *testing.T) { storetest.RunAccess(t, memory.New()) }
