package mcp

import (
	"slices"
	"strings"
	"testing"
)

// Codex shows the model only the first line until it looks for tools.
func TestTheFirstLineOfTheInstructionsSaysWhenToUseTheTools(t *testing.T) {
	first, _, _ := strings.Cut(newStdioServer(t, Options{}).instructions(), "\n")
	if !strings.Contains(first, "call recall before a task") || len(first) > 250 {
		t.Errorf("the first line is %q", first)
	}
}

// Claude Code's plan mode refuses any other tool.
func TestTheToolsThatDeliverAreReadOnly(t *testing.T) {
	listed, _ := listTools(t, Options{})
	readers := namesOf(slices.DeleteFunc(listed, func(tool listedTool) bool { return !tool.Annotations["readOnlyHint"] }))
	for _, name := range []string{"select_book", "recall"} {
		if !slices.Contains(readers, name) {
			t.Errorf("%s lacks readOnlyHint", name)
		}
	}
}
