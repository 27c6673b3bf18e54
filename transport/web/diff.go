package web

import (
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/report"
	"github.com/outlinemcp/outline-mcp/core/textdiff"
)

// diffLine is one line of a comparison. Its Kind is its style.
type diffLine struct {
	Kind textdiff.Kind
	// Pieces has the words marked by which a changed line differs from its counterpart.
	Pieces []piece
}

// mostSeparateLines bounds the lines of a diff that each get an element of their own.
const mostSeparateLines = 20_000

// diffLines makes a comparison fit to show, with nothing in it hidden.
func diffLines(comparison []textdiff.Line) (lines []diffLine) {
	huge := len(comparison) > mostSeparateLines
	var text strings.Builder
	for i, line := range comparison {
		if line.Kind == textdiff.Header {
			continue
		}
		text.WriteString(report.Visible(strings.TrimSuffix(line.Text, "\r")))
		if huge && i+1 < len(comparison) && comparison[i+1].Kind == line.Kind {
			text.WriteByte('\n')
			continue
		}
		lines = append(lines, diffLine{line.Kind, []piece{{Text: text.String()}}})
		text.Reset()
	}
	if !huge {
		markChangedWords(lines)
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
