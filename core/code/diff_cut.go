package code

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

// DiffChars is the usual bound on a diff.
const DiffChars = 2400

const longestLine = 200

// Diff returns DiffLines as text.
func (e Explanation) Diff(chars int) string { return textdiff.Text(e.DiffLines(chars)) }

// DiffLines returns about so many characters of the change. If that is not all
// of it, the lines with Suspect words are kept first, and a last line says so.
func (e Explanation) DiffLines(chars int) []textdiff.Line {
	lines := readable(e.lines)
	kept := make([]bool, len(lines))
	for _, i := range slices.Concat(e.suspectLines(), evenly(lines)) {
		if chars > 0 && !kept[i] {
			kept[i] = true
			chars -= utf8.RuneCountInString(lines[i].Text) + 1
		}
	}
	var shown []textdiff.Line
	for i, line := range lines {
		switch {
		case kept[i]:
			shown = append(shown, line)
		case i+1 < len(lines) && kept[i+1]:
			shown = append(shown, textdiff.Line{Kind: textdiff.Label, Text: "…"})
		}
	}
	if left := len(slices.DeleteFunc(kept, func(isKept bool) bool { return isKept })); left > 0 {
		shown = append(shown, textdiff.Line{Kind: textdiff.Label, Text: "… " + report.Count(left, "more line") + " not shown"})
	}
	return shown
}

// readable cuts long lines. One that was edited far from its start loses the start instead.
func readable(lines []textdiff.Line) []textdiff.Line {
	const lead = 60 // bytes kept before the first difference
	cut := slices.Clone(lines)
	for i := 0; i < len(lines); {
		removed := runFrom(lines, i, textdiff.Removed)
		added := runFrom(lines, i+removed, textdiff.Added)
		for j := i; j < i+min(removed, added); j++ {
			old, now := lines[j].Text[1:], lines[j+removed].Text[1:]
			if start := sharedStart(old, now) - lead; start+2*lead > longestLine {
				cut[j].Text = "-…" + strings.ToValidUTF8(old[start:], "")
				cut[j+removed].Text = "+…" + strings.ToValidUTF8(now[start:], "")
			}
		}
		i += max(1, removed+added)
	}
	for i := range cut {
		cut[i].Text = shorten(report.Visible(strings.ToValidUTF8(cut[i].Text, "\ufffd")), longestLine)
	}
	return cut
}

// runFrom counts the lines of one kind that follow each other from start.
func runFrom(lines []textdiff.Line, start int, kind textdiff.Kind) (count int) {
	for start+count < len(lines) && lines[start+count].Kind == kind {
		count++
	}
	return count
}

func sharedStart(a, b string) (bytes int) {
	for bytes < min(len(a), len(b)) && a[bytes] == b[bytes] {
		bytes++
	}
	return bytes
}

// evenly orders the places of lines so that a cut leaves some of each removal and of each addition.
func evenly(lines []textdiff.Line) []int {
	const together = 4
	order, depths := make([]int, len(lines)), make([]int, len(lines))
	for i := range lines {
		order[i] = i
		if i > 0 && lines[i].Kind == lines[i-1].Kind {
			depths[i] = depths[i-1] + 1
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return depths[a]/together - depths[b]/together })
	return order
}

// suspectLines returns, for each suspect word, the first removed line that has it and the line that replaced that.
func (e Explanation) suspectLines() (found []int) {
	for _, word := range e.Suspect {
		at := slices.IndexFunc(e.lines, func(line textdiff.Line) bool {
			return line.Kind == textdiff.Removed && holdsWhole(line.Text[1:], word)
		})
		if at >= 0 {
			found = append(found, at, replacementOf(e.lines, at))
		}
	}
	return found
}

// replacementOf returns the added line that starts most like a removed one, or else that one.
func replacementOf(lines []textdiff.Line, removed int) int {
	text := func(i int) string { return strings.TrimSpace(lines[i].Text[1:]) }
	first := removed + runFrom(lines, removed, textdiff.Removed)
	best, most := removed, -1
	for i := range runFrom(lines, first, textdiff.Added) {
		if shared := sharedStart(text(removed), text(first+i)); shared > most {
			best, most = first+i, shared
		}
	}
	return best
}

func shorten(text string, chars int) string {
	if utf8.RuneCountInString(text) <= chars {
		return text
	}
	return string([]rune(text)[:chars]) + "…"
}
