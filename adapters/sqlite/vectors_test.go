package sqlite

import (
	"testing"

	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/storetest"
)

func TestVectorConformance(t *testing.T) {
	storetest.RunVectors(t, func(t *testing.T) service.Store { return openAt(t, newPath(t)) })
}
