package code

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// Describe gives "a.go#F [changed] moved to b.go#F".
func (f Finding) Describe(target string) string {
	return strings.TrimSpace(fmt.Sprintf("%s [%s] %s", book.OneLine(target), f.State, f.Whereabouts()))
}

// Warning names the Suspect words in a sentence, or is "".
func (e Explanation) Warning() string {
	if len(e.Suspect) == 0 {
		return ""
	}
	var words []string
	for _, word := range e.Suspect {
		words = append(words, strconv.Quote(shorten(word, 60)))
	}
	return "Suspect: the note mentions " + strings.Join(words, ", ") + ", which the change removed or altered."
}

// Totals gives a line for each of the books that were surveyed, but for further ones without anchors.
func (s Survey) Totals(books []*book.Book) (lines []string) {
	for i, b := range books {
		if i > 0 && b.Totals(book.Root).Anchored == 0 {
			continue
		}
		counts, which := s.Counts[b.Slug()], ""
		if s.since != "" {
			which = " whose code differs from " + book.OneLine(s.since)
		}
		line := fmt.Sprintf("Anchors in %s%s: %d drifted, %d fresh", b.Slug(), which, counts[Changed]+counts[Missing], counts[Fresh])
		if counts[Unknown] > 0 {
			line += fmt.Sprintf(", %d unknown (made in another repository or under another scheme, or their file cannot be read or parsed)", counts[Unknown])
		}
		lines = append(lines, line+".")
		if unjudged := s.unjudged[b.Slug()]; unjudged > 0 {
			lines = append(lines, fmt.Sprintf("%s could not be judged, since git does not have the old text. "+
				"If this clone is shallow or partial, fetch all of it.", report.Count(unjudged, "change")))
		}
	}
	return lines
}

// Whereabouts says in a few words where the code went, or why that is not known. It may be "".
func (f Finding) Whereabouts() string {
	switch {
	case f.MovedTo != "":
		return "moved to " + book.OneLine(f.MovedTo)
	case len(f.Candidates) > 0:
		return f.Reason + ": " + book.OneLine(strings.Join(f.Candidates, ", "))
	case f.Reason != "":
		return book.OneLine(f.Reason)
	}
	return ""
}

// Provenance says who changed the code, and what the diff shows if that is not the change itself. It may be "".
func (e Explanation) Provenance() string {
	if e.comparedWith == "" {
		return e.changedIn()
	}
	return strings.TrimSpace(e.changedIn() + " The diff is against " + book.OneLine(e.comparedWith) + ", the one likely candidate.")
}

func (e Explanation) changedIn() string {
	const mostCommits = 3
	switch {
	case e.NoOldText && len(e.lines) > 0:
		return "Git does not have the text that was anchored, so this is today's text."
	case e.NoOldText:
		return "Git does not have the text that was anchored."
	case len(e.Changes) == 0:
		return ""
	}
	// The oldest change is the one that the note missed.
	var named []string
	for i := len(e.Changes) - 1; i >= 0 && len(named) < mostCommits; i-- {
		named = append(named, e.Changes[i].String())
	}
	if more := len(e.Changes) - len(named); more > 0 {
		named = append(named, report.Count(more, "later change"))
	}
	return "Changed in " + strings.Join(named, "; then ") + "."
}

// String gives `1a2b3c4 by Kim on 2026-03-01 "Subject"`.
func (c Commit) String() string {
	if c.ID == WorkingTree {
		return "the working tree, not committed yet"
	}
	return fmt.Sprintf("%.7s by %s on %s %q", c.ID, report.Visible(shorten(c.Author, 60)), c.Time.Format("2006-01-02"), shorten(c.Subject, 72))
}
