package tools

import (
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
)

// batch words the outcome of an all-or-nothing series of operations.
type batch struct {
	verb   string
	size   int
	dryRun bool
}

// failedAt refuses the batch for one operation, named by what the caller sent.
func (b batch) failedAt(index int, input string, cause error) error {
	const mostInputChars = 80
	place := fmt.Sprintf("operation %d/%d (node %s)", index+1, b.size, reply.Cut(book.OneLine(input), mostInputChars))
	stop := "."
	if strings.HasSuffix(cause.Error(), ".") {
		stop = ""
	}
	if b.dryRun {
		return fmt.Errorf("Batch %s would fail: %s: %w%s Nothing changed.", b.verb, place, cause, stop)
	}
	return fmt.Errorf("Batch %s failed at %s: %w%s No changes saved.", b.verb, place, cause, stop)
}

func (b batch) complete() string {
	return fmt.Sprintf("Batch %s complete: %d/%d operations succeeded.", b.verb, b.size, b.size)
}
