// Package textdiff writes unified line diffs for people to read, at a cost that
// stays bounded however long or different the texts are.
package textdiff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// DefaultContext is the usual number of unchanged lines around a change.
const DefaultContext = 3

// Unified returns Hunks under a "---" and "+++" header, or "" if there are none.
func Unified(beforeName, afterName, before, after string, context int) string {
	hunks := Hunks(before, after, context)
	if hunks == "" {
		return ""
	}
	return "--- " + beforeName + "\n+++ " + afterName + "\n" + hunks
}

// Hunks returns the hunks that turn before into after, laid out as by diff -U,
// or "" if the lines are the same. Each non-empty side is first given a final
// newline, so that appending a line does not show the old last one as changed.
func Hunks(before, after string, context int) string {
	if before == after {
		return ""
	}
	old, now := splitLines(before), splitLines(after)
	context = max(0, min(context, len(old)))
	var out strings.Builder
	for edits := findEdits(old, now); len(edits) > 0; {
		joined := 1
		for joined < len(edits) && edits[joined].old.from-edits[joined-1].old.to <= 2*context {
			joined++
		}
		writeHunk(&out, old, now, edits[:joined], context)
		edits = edits[joined:]
	}
	return out.String()
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// lineRange holds the 0-based lines from and up to, not including, to.
type lineRange struct{ from, to int }

// String follows diff: a count of one is left out, and an empty range is
// named by the line before it.
func (r lineRange) String() string {
	switch count := r.to - r.from; count {
	case 0:
		return fmt.Sprintf("%d,0", r.from)
	case 1:
		return strconv.Itoa(r.to)
	default:
		return fmt.Sprintf("%d,%d", r.from+1, count)
	}
}

// edit replaces one run of lines by another; either may be empty.
type edit struct{ old, now lineRange }

func findEdits(old, now []string) (edits []edit) {
	next := pair{}
	for _, kept := range slices.Concat(commonLines(old, now), []pair{{len(old), len(now)}}) {
		if kept != next {
			edits = append(edits, edit{lineRange{next.old, kept.old}, lineRange{next.now, kept.now}})
		}
		next = pair{kept.old + 1, kept.now + 1}
	}
	return edits
}

func writeHunk(out *strings.Builder, old, now []string, edits []edit, context int) {
	write := func(mark byte, lines []string) {
		for _, line := range lines {
			out.WriteByte(mark)
			out.WriteString(line)
			out.WriteByte('\n')
		}
	}
	first, last := edits[0], edits[len(edits)-1]
	lead, trail := min(context, first.old.from), min(context, len(old)-last.old.to)
	fmt.Fprintf(out, "@@ -%s +%s @@\n",
		lineRange{first.old.from - lead, last.old.to + trail}, lineRange{first.now.from - lead, last.now.to + trail})
	at := first.old.from - lead
	for _, e := range edits {
		write(' ', old[at:e.old.from])
		write('-', old[e.old.from:e.old.to])
		write('+', now[e.now.from:e.now.to])
		at = e.old.to
	}
	write(' ', old[at:at+trail])
}
