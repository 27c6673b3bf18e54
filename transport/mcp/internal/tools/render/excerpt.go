package render

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/transport/mcp/internal/reply"
)

// LeadingLines returns at most chars characters of text, ending with a whole
// line unless that would lose most of them.
func LeadingLines(text string, chars int) string {
	part := reply.Cut(text, chars)
	if end := strings.LastIndexByte(part, '\n') + 1; part != text && end > len(part)/2 {
		return part[:end]
	}
	return part
}

// Shortened returns text, or its leading lines followed by the line mark.
func Shortened(text string, chars int, mark string) string {
	part := LeadingLines(text, chars)
	if part == text {
		return text
	}
	return strings.TrimSuffix(part, "\n") + "\n" + mark
}

func IndentLines(indent, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(indent + line)
	}
	return out.String()
}
