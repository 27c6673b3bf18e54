package tools

import (
	"cmp"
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

// failedAt refuses the batch for what one operation says, named by what the caller sent.
func (b batch) failedAt(index int, input string, cause error) error {
	return b.refuse("failed at", index, input, cause)
}

// failedApplying refuses the batch for what one operation would do to the book.
func (b batch) failedApplying(index int, input string, cause error) error {
	return b.refuse("failed:", index, input, cause)
}

func (b batch) refuse(failed string, index int, input string, cause error) error {
	const mostInputChars = 80
	place := fmt.Sprintf("operation %d/%d", index+1, b.size)
	if input != "" {
		place += fmt.Sprintf(" (node %s)", reply.Cut(book.OneLine(input), mostInputChars))
	}
	stop := "."
	if strings.HasSuffix(cause.Error(), ".") {
		stop = ""
	}
	if b.dryRun {
		return fmt.Errorf("Batch %s would fail: %s: %w%s Nothing changed.", b.verb, place, cause, stop)
	}
	return fmt.Errorf("Batch %s %s %s: %w%s No changes saved.", b.verb, failed, place, cause, stop)
}

func (a batchCreateArgs) FailedAt(index int, cause error) error {
	return batch{verb: "create", size: len(a.Nodes)}.failedAt(index, *cmp.Or(a.Nodes[index].Title, new("")), cause)
}

func (a batchUpdateArgs) FailedAt(index int, cause error) error {
	return batch{verb: "update", size: len(a.Updates)}.failedAt(index, a.Updates[index].NodeID, cause)
}

func (a batchMoveArgs) FailedAt(index int, cause error) error {
	return batch{verb: "move", size: len(a.Moves)}.failedAt(index, a.Moves[index].NodeID, cause)
}

func (b batch) complete() string {
	return fmt.Sprintf("Batch %s complete: %d/%d operations succeeded.", b.verb, b.size, b.size)
}
