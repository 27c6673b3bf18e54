package sqlite

import (
	"testing"

	"github.com/outlinemcp/outline-mcp/core/service"
	"github.com/outlinemcp/outline-mcp/core/storetest"
)

func TestRewriterConformance(t *testing.T) {
	storetest.RunRewriter(t, func(t *testing.T) service.Store { return openAt(t, newPath(t)) })
}
