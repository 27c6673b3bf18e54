package exchange

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/fault"
)

func TestAStreamIsRefusedAtTheFirstByteOverTheLimit(t *testing.T) {
	nearlyFull := func(text string) io.Reader {
		return &cappedReader{source: strings.NewReader(text), size: 256<<20 - 2}
	}
	if _, err := io.ReadAll(nearlyFull("ab")); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := io.ReadAll(nearlyFull("abc")); !errors.Is(err, fault.Invalid) || !strings.Contains(err.Error(), "256 MiB") {
		t.Errorf("over the limit: %v", err)
	}
}
