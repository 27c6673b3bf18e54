package sqlite

import (
	"testing"

	"github.com/outlinemcp/outline-mcp/core/storetest"
)

func TestAccessConformance(t *testing.T) { storetest.RunAccess(t, openAt(t, newPath(t))) }
