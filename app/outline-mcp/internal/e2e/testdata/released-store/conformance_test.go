package memory

import (
	"testing"

	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(*testing.T) service.Store { return New() })
}
