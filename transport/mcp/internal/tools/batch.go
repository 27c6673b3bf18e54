package tools

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/args"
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

// explainItem words an item of a batch that could not be decoded like the batch's other failures.
func explainItem(decoded any, err error) error {
	item, ok := errors.AsType[*args.ItemError](err)
	if !ok {
		return err
	}
	switch a := decoded.(type) {
	case batchCreateArgs:
		return batch{verb: "create", size: len(a.Nodes)}.failedAt(item.Index, *cmp.Or(a.Nodes[item.Index].Title, new("")), err)
	case batchUpdateArgs:
		return batch{verb: "update", size: len(a.Updates)}.failedAt(item.Index, a.Updates[item.Index].NodeID, err)
	case batchMoveArgs:
		return batch{verb: "move", size: len(a.Moves)}.failedAt(item.Index, a.Moves[item.Index].NodeID, err)
	}
	return err
}

func (b batch) complete() string {
	return fmt.Sprintf("Batch %s complete: %d/%d operations succeeded.", b.verb, b.size, b.size)
}
