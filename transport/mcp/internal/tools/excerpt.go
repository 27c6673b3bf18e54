package tools

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
)

// leadingLines returns at most chars characters of text, ending with a whole
// line unless that would lose most of them.
func leadingLines(text string, chars int) string {
	part := reply.Cut(text, chars)
	if end := strings.LastIndexByte(part, '\n') + 1; part != text && end > len(part)/2 {
		return part[:end]
	}
	return part
}

// shortened returns text, or its leading lines followed by the line mark.
func shortened(text string, chars int, mark string) string {
	part := leadingLines(text, chars)
	if part == text {
		return text
	}
	return strings.TrimSuffix(part, "\n") + "\n" + mark
}

func indentLines(indent, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(indent + line)
	}
	return out.String()
}
