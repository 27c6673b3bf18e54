package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

// lines builds a text whose every line ends in a newline.
type lines struct{ strings.Builder }

func (l *lines) add(format string, args ...any) { fmt.Fprintf(l, format+"\n", args...) }

// body shows two bodies that differ.
func (l *lines) body(beforeName, afterName, before, after string, context int) {
	diff := textdiff.Unified(beforeName, afterName, before, after, context)
	switch {
	case diff == "":
		l.add("Body: only the final newline differs")
	case after == "":
		l.add("Body: removed")
	default:
		l.add("Body:")
	}
	l.WriteString(diff)
}

// properties shows two maps that differ: added and changed keys, then removed ones.
func (l *lines) properties(before, after map[string]string) {
	l.add("Properties:")
	for _, key := range slices.Sorted(maps.Keys(after)) {
		switch was, had := before[key]; {
		case !had:
			l.add("  + %s = %q", bare(key), after[key])
		case was != after[key]:
			l.add("  ~ %s: %q → %q", bare(key), was, after[key])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if _, kept := after[key]; !kept {
			l.add("  - %s (was %q)", bare(key), before[key])
		}
	}
}

// bare quotes a name only if it would otherwise break or hide in its line.
func bare(name string) string {
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}
