package web

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
)

// diffLine is one line of a comparison. Kind is "added", "removed", "changed",
// "hunk", "label" or "" for context.
type diffLine struct{ Kind, Text string }

// diffLines sorts the lines of a comparison from package report, so that the view
// words changes as the tools do and only adds colour.
func diffLines(comparison string) (lines []diffLine) {
	inBody := false
	for line := range strings.Lines(comparison) {
		line = strings.TrimRight(line, "\r\n")
		kind := ""
		switch {
		case strings.HasPrefix(line, "@@"):
			kind, inBody = "hunk", true
		case !inBody && (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")):
			continue
		case strings.HasPrefix(line, "+"), !inBody && strings.HasPrefix(line, "  + "):
			kind = "added"
		case strings.HasPrefix(line, "-"), !inBody && strings.HasPrefix(line, "  - "):
			kind = "removed"
		case !inBody && strings.HasPrefix(line, "  ~ "):
			kind = "changed"
		case line != "" && line[0] != ' ':
			kind, inBody = "label", false
		}
		lines = append(lines, diffLine{kind, line})
	}
	return lines
}

// diffBudget bounds the text that one page of a list compares. What does not fit
// gets a link to a page of its own.
type diffBudget int

const listDiffBytes diffBudget = 1 << 20

// spend reports whether comparing the states of a node fits.
func (left *diffBudget) spend(states ...*book.Node) bool {
	cost := diffBudget(0)
	for _, n := range states {
		if n == nil {
			continue
		}
		cost += textCost(n)
		if n.Proposal != nil {
			cost += textCost(n.Proposal.AppliedTo(n))
		}
	}
	if cost > *left {
		return false
	}
	*left -= cost
	return true
}

func textCost(n *book.Node) diffBudget {
	const markupPerLine = 16
	cost := len(n.Body) + len(n.Placeholder) + markupPerLine*(strings.Count(n.Body, "\n")+len(n.Links))
	for key, value := range n.Properties {
		cost += len(key) + len(value)
	}
	return diffBudget(cost)
}

// revision is a pending revision as the node and review pages show it.
type revision struct {
	Summary, Note string
	Stale         bool
	// Diff is nil when it is left to the node's own page.
	Diff []diffLine
}

func revisionOf(n *book.Node, now book.Time, withDiff bool) *revision {
	shown := &revision{Summary: report.ProposalLine(n, now), Note: n.Proposal.Note, Stale: n.ProposalStale()}
	if withDiff {
		shown.Diff = diffLines(report.RevisionDiff(n))
	}
	return shown
}
