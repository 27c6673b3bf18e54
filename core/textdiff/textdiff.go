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

// Hunks returns Lines as text.
func Hunks(before, after string, context int) string { return Text(Lines(before, after, context)) }

// Kind says what a line of a comparison is.
type Kind string

// The kinds. Lines gives the first four, and package report adds the others.
const (
	Unchanged Kind = ""
	Added     Kind = "added"
	Removed   Kind = "removed"
	Hunk      Kind = "hunk"
	Changed   Kind = "changed"
	Label     Kind = "label"
	Header    Kind = "header" // --- and +++
)

// Line is one line of a comparison as it is printed, with its mark and without its newline.
type Line struct {
	Kind Kind
	Text string
}

// Text prints lines, each with a newline.
func Text(lines []Line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}

// Lines returns the hunks that turn before into after, laid out as by diff -U,
// or none if the lines are the same. Each non-empty side is first given a final
// newline, so that appending a line does not show the old last one as changed.
func Lines(before, after string, context int) (lines []Line) {
	if before == after {
		return nil
	}
	old, now := splitLines(before), splitLines(after)
	context = max(0, min(context, len(old)))
	for edits := findEdits(old, now); len(edits) > 0; {
		joined := 1
		for joined < len(edits) && edits[joined].old.from-edits[joined-1].old.to <= 2*context {
			joined++
		}
		lines = append(lines, hunkLines(old, now, edits[:joined], context)...)
		edits = edits[joined:]
	}
	return lines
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

func hunkLines(old, now []string, edits []edit, context int) []Line {
	first, last := edits[0], edits[len(edits)-1]
	lead, trail := min(context, first.old.from), min(context, len(old)-last.old.to)
	lines := []Line{{Hunk, fmt.Sprintf("@@ -%s +%s @@",
		lineRange{first.old.from - lead, last.old.to + trail}, lineRange{first.now.from - lead, last.now.to + trail})}}
	add := func(kind Kind, mark string, texts []string) {
		for _, text := range texts {
			lines = append(lines, Line{kind, mark + text})
		}
	}
	at := first.old.from - lead
	for _, e := range edits {
		add(Unchanged, " ", old[at:e.old.from])
		add(Removed, "-", old[e.old.from:e.old.to])
		add(Added, "+", now[e.now.from:e.now.to])
		at = e.old.to
	}
	add(Unchanged, " ", old[at:at+trail])
	return lines
}
