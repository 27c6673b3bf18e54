package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

// lines builds a comparison.
type lines []textdiff.Line

func (l *lines) add(kind textdiff.Kind, format string, args ...any) {
	*l = append(*l, textdiff.Line{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

func (l *lines) label(format string, args ...any) { l.add(textdiff.Label, format, args...) }

// body shows two bodies that differ.
func (l *lines) body(beforeName, afterName, before, after string, context int) {
	diff := textdiff.Lines(before, after, context)
	switch {
	case len(diff) == 0:
		l.label("Body: only the final newline differs")
		return
	case after == "":
		l.label("Body: removed")
	default:
		l.label("Body:")
	}
	l.add(textdiff.Header, "--- %s", beforeName)
	l.add(textdiff.Header, "+++ %s", afterName)
	*l = append(*l, diff...)
}

// properties shows two maps that differ: added and changed keys, then removed ones.
func (l *lines) properties(before, after map[string]string) {
	l.label("Properties:")
	for _, key := range slices.Sorted(maps.Keys(after)) {
		switch was, had := before[key]; {
		case !had:
			l.add(textdiff.Added, "  + %s = %q", bare(key), after[key])
		case was != after[key]:
			l.add(textdiff.Changed, "  ~ %s: %q → %q", bare(key), was, after[key])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if _, kept := after[key]; !kept {
			l.add(textdiff.Removed, "  - %s (was %q)", bare(key), before[key])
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
