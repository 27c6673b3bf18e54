package code

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

const diffContext = 2

// diffLines compares two excerpts. Its hunks give the lines of their files.
func diffLines(old, now Excerpt) []textdiff.Line {
	lines := textdiff.Lines(dedent(old.Source), dedent(now.Source), diffContext)
	for i, line := range lines {
		if line.Kind == textdiff.Hunk {
			ranges := strings.Fields(line.Text)
			lines[i].Text = fmt.Sprintf("@@ -%s +%s @@", shift(ranges[1][1:], old.FirstLine), shift(ranges[2][1:], now.FirstLine))
		}
	}
	return lines
}

func shift(lineRange string, firstLine int) string {
	digits, _, _ := strings.Cut(lineRange, ",")
	start, _ := strconv.Atoi(digits)
	return strconv.Itoa(start+max(0, firstLine-1)) + lineRange[len(digits):]
}

// plainLines shows an excerpt as the unchanged lines of a diff.
func plainLines(e Excerpt) (lines []textdiff.Line) {
	for line := range strings.Lines(dedent(e.Source)) {
		lines = append(lines, textdiff.Line{Text: " " + strings.TrimSuffix(line, "\n")})
	}
	return lines
}

// dedent removes the first line's indentation from all lines, so that code which
// moved to another depth compares well, and what differs between checkouts.
func dedent(source string) string {
	source = strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n")
	code := strings.TrimLeft(source, " \t")
	return strings.ReplaceAll(code, "\n"+source[:len(source)-len(code)], "\n")
}
