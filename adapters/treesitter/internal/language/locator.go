//go:build cgo

package language

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/outlinemcp/outline-mcp/core/code"
)

// locator turns byte offsets into rows and UTF-16 columns. It counts from the
// place last asked for, so a file of one long line still takes linear time.
type locator struct {
	source     string
	lineStarts []int
	offset     int
	last       code.Position
}

func newLocator(source string) *locator {
	l := &locator{source: source, lineStarts: make([]int, 1, strings.Count(source, "\n")+1)}
	end := 0
	for line := range strings.Lines(source) {
		if end += len(line); strings.HasSuffix(line, "\n") {
			l.lineStarts = append(l.lineStarts, end)
		}
	}
	return l
}

func (l *locator) row(offset int) int {
	row, _ := slices.BinarySearch(l.lineStarts, offset+1)
	return row - 1
}

func (l *locator) at(offset int) code.Position {
	if row := l.row(offset); row != l.last.Row {
		l.offset, l.last = l.lineStarts[row], code.Position{Row: row}
	}
	from, to, sign := l.offset, offset, 1
	if to < from {
		from, to, sign = to, from, -1
	}
	for _, char := range l.source[from:to] {
		l.last.Column += sign * utf16.RuneLen(char)
	}
	l.offset = offset
	return l.last
}

// detach copies a piece of source, so that it does not keep the whole file in memory.
func detach(text string) string { return strings.Clone(strings.ToValidUTF8(text, "\ufffd")) }
